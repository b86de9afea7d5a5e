"""Results that need no search: draws by the rules, and positions in the tablebases."""

from engine.board._bitboards cimport attacks_of
from engine.board._movegen cimport count_moves
from engine.board._position cimport Position, is_insufficient_material, occupancy
from engine.board.types cimport (
    BISHOP,
    BLACK,
    FIFTY_MOVES,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Key,
    bit,
    kind_of,
)
from engine.native.system cimport lowest_bit, popcount
from engine.search.scores cimport DRAW, NO_SCORE, TABLEBASE_WIN
from engine.search.state cimport GAME_KEYS, State


cdef enum:
    # Fathom's answers. Next to the draw lie the results that the fifty-move rule makes draws.
    FATHOM_LOSS = 0
    FATHOM_DRAW = 2
    FATHOM_WIN = 4


cdef inline bint is_repetition(const State* state, const Position* position, int ply) noexcept nogil:
    """A repetition within the tree could be made again, so it is as good as a draw. One of the game needs a third."""
    cdef const Key* keys = &state.keys[GAME_KEYS + ply]
    cdef bint seen = False
    cdef int back
    for back in range(4, position.reversible + 1, 2):
        if (keys - back)[0] == position.key:
            if seen or back < ply:
                return True
            seen = True
    return False


cdef inline bint game_has_repeated(const State* state) noexcept nogil:
    """Whether some position has occurred twice since the game's last capture or pawn's move."""
    cdef int first = GAME_KEYS - state.positions[0].reversible, later, earlier
    for later in range(first + 4, GAME_KEYS + 1):
        for earlier in range(later - 4, first - 1, -2):
            if state.keys[earlier] == state.keys[later]:
                return True
    return False


cdef inline bint is_draw(const State* state, const Position* position, int ply) noexcept nogil:
    if position.halfmove_clock >= FIFTY_MOVES:
        return not position.checkers or count_moves(position) != 0  # mate comes first
    return is_insufficient_material(position) or is_repetition(state, position, ply)


cdef inline bint has_upcoming_repetition(const Position* position, int ply) noexcept nogil:
    """Whether one move of ours would bring back an earlier position of this line, so that we have at least a draw."""
    cdef int us = position.turn, back, origin, target
    cdef const Position* earlier
    cdef Bitboard moved
    for back in range(3, min(position.reversible, ply - 1) + 1, 2):
        earlier = position - back
        moved = earlier.colours[us] ^ position.colours[us]
        if earlier.colours[us ^ 1] == position.colours[us ^ 1] and popcount(moved) == 2:
            origin, target = lowest_bit(moved & position.colours[us]), lowest_bit(moved & earlier.colours[us])
            if only_piece_moved(earlier, position, origin, target):
                return True
    return False


cdef inline bint only_piece_moved(const Position* earlier, const Position* now, int origin, int target) noexcept nogil:
    cdef int mover = kind_of(now.squares[origin]), kind
    for kind in range(KNIGHT, KING + 1):
        if earlier.kinds[kind] ^ now.kinds[kind] != (bit(origin) | bit(target) if kind == mover else 0):
            return False
    return earlier.castling_rooks == now.castling_rooks and attacks_of(mover, origin, occupancy(now)) & bit(target) != 0


cdef inline int tablebase_score(State* state, const Position* position, int ply) noexcept nogil:
    """The tables' verdict, or NO_SCORE. They hold only just after a capture or a pawn's move, and without castling."""
    if position.halfmove_clock or position.castling_rooks or popcount(occupancy(position)) > state.tablebase_pieces:
        return NO_SCORE
    cdef unsigned verdict = state.probe_tablebase(
        position.colours[WHITE],
        position.colours[BLACK],
        position.kinds[KING],
        position.kinds[QUEEN],
        position.kinds[ROOK],
        position.kinds[BISHOP],
        position.kinds[KNIGHT],
        position.kinds[PAWN],
        position.en_passant % NO_SQUARE,
        position.turn == WHITE,
    )
    if verdict > FATHOM_WIN:
        return NO_SCORE
    state.tablebase_hits += 1
    if verdict == FATHOM_DRAW or (FATHOM_LOSS < verdict < FATHOM_WIN and not state.ignores_fifty_move_rule):
        return DRAW
    return TABLEBASE_WIN - ply if verdict > FATHOM_DRAW else ply - TABLEBASE_WIN
