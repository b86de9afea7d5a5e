"""Against a bare king the score rises as mate nears (mop-up), which neither the network nor the HCE does well."""

from engine.board._bitboards cimport dark_squares, pop_square
from engine.board._position cimport Position, king_square, straight_sliders
from engine.board.types cimport BISHOP, KNIGHT, PAWN, Bitboard, file_of, rank_of
from engine.eval.endgames._bitbases cimport moves_to_queen
from engine.eval.material cimport material_units, on_both_colours
from engine.eval.squares cimport ahead_of, centre_distance, king_distance
from engine.native.system cimport lowest_bit


cdef enum:
    BARE_KING_WIN = 4000  # above what either evaluation gives for the same pieces with a defender's pawn left
    PAWN_WIN = 1500
    PER_PAWN_UNIT = 150
    PER_MOVE_TO_QUEEN = 30
    PER_EDGE_STEP = 40
    PER_CORNER_STEP = 150
    PER_KING_STEP = 30
    PER_KNIGHT_STEP = 10


cdef inline int mop_up(const Position* position, int us) noexcept nogil:
    """Their king at the edge, and ours close to it."""
    cdef int weak_king = king_square(position, us ^ 1)
    cdef int between_kings = king_distance(king_square(position, us), weak_king)
    return PER_EDGE_STEP * centre_distance(weak_king) - PER_KING_STEP * between_kings


cdef inline int bishop_and_knight_mop_up(const Position* position, int us) noexcept nogil:
    """The mate is only in a corner of the bishop's colour."""
    cdef int weak_king = king_square(position, us ^ 1), file = file_of(weak_king), rank = rank_of(weak_king)
    return (
        PER_CORNER_STEP * abs(file + rank - 7 if position.kinds[BISHOP] & dark_squares() else file - rank)
        - PER_KING_STEP * king_distance(king_square(position, us), weak_king)
        - PER_KNIGHT_STEP * king_distance(lowest_bit(position.kinds[KNIGHT]), weak_king)
    )


cdef inline int bare_king_score(const Position* position, int us) noexcept nogil:
    """With the pieces to force mate, or a pawn that would win by itself. Otherwise 0."""
    cdef int material = PER_PAWN_UNIT * material_units(position, us), best = 0, moves
    if straight_sliders(position) or on_both_colours(position.kinds[BISHOP]):
        return BARE_KING_WIN + material + mop_up(position, us)
    if position.kinds[BISHOP] and position.kinds[KNIGHT]:
        return BARE_KING_WIN + material + bishop_and_knight_mop_up(position, us)
    cdef Bitboard leaders = position.kinds[PAWN] & ~ahead_of(us ^ 1, position.kinds[PAWN])
    while leaders:
        if moves := moves_to_queen(position, us, pop_square(&leaders)):
            best = max(best, PAWN_WIN + material - PER_MOVE_TO_QUEEN * moves)
    return best
