"""What the side to move can do in one move: win material, give check, or mate."""

from engine.board._bitboards cimport attacks_of, geometry
from engine.board._movegen cimport count_moves, legal_moves
from engine.board._position cimport (
    Position,
    is_noisy,
    king_square,
    make_null_move,
    make_unhashed_move,
    moved_piece,
    occupancy,
)
from engine.board.see cimport see_reaches
from engine.board.types cimport (
    KING,
    MAX_MOVES,
    NO_MOVE,
    PAWN,
    Bitboard,
    Move,
    bit,
    is_promotion,
    kind_of,
    promoted_kind,
    target_of,
)


cdef enum:
    EVEN_EXCHANGE = 4  # the bucket of SEE that wins and loses nothing
    SEE_BUCKETS = 9
    GAINS = 6  # no sound capture, an even one, or one that nets 1, 2, 3 or 5 pawns

cdef struct Tactics:
    Move capture  # the one that nets most, or NO_MOVE if all lose
    int gain
    Bitboard hanging  # the squares on which a capture wins material
    int safe_checks
    bint mates
    int mobility


cdef inline int see_bucket(const Position* position, Move move) noexcept nogil:
    """Static exchange evaluation (SEE) in buckets: -5, -3, -2, -1, 0, 1, 2, 3 and 5 pawns."""
    if not see_reaches(position, move, 0):
        if see_reaches(position, move, -200):
            return 2 + see_reaches(position, move, -100)
        return see_reaches(position, move, -400)
    if not see_reaches(position, move, 100):
        return EVEN_EXCHANGE
    if see_reaches(position, move, 300):
        return 7 + see_reaches(position, move, 500)
    return 5 + see_reaches(position, move, 200)


cdef inline Bitboard piece_attacks(int kind, int colour, int square, Bitboard occupied) noexcept nogil:
    return geometry.pawn[colour][square] if kind == PAWN else attacks_of(kind, square, occupied)


cdef inline void find_checking_squares(const Position* position, Bitboard* squares) noexcept nogil:
    """For each kind of piece, the squares from which it would check the side that is not to move."""
    cdef int them = position.turn ^ 1, kind
    for kind in range(KING):
        squares[kind] = piece_attacks(kind, them, king_square(position, them), occupancy(position))
    squares[KING] = 0


cdef inline bint checks_directly(const Position* position, Move move, const Bitboard* squares) noexcept nogil:
    cdef int kind = promoted_kind(move) if is_promotion(move) else kind_of(moved_piece(position, move))
    return squares[kind] & bit(target_of(move)) != 0


cdef inline Tactics tactics_of(const Position* position) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Bitboard checking[6]
    cdef Position after
    cdef Tactics found = Tactics(NO_MOVE, 0, 0, 0, False, legal_moves(position, moves))
    cdef int index, gain
    cdef Move move
    find_checking_squares(position, checking)
    for index in range(found.mobility):
        move = moves[index]
        if is_noisy(position, move):
            gain = see_bucket(position, move) - EVEN_EXCHANGE + 1
            if gain > 1:
                found.hanging |= bit(target_of(move))
            if gain > found.gain:
                found.capture, found.gain = move, gain
        if checks_directly(position, move, checking) and see_reaches(position, move, 0):
            found.safe_checks += 1
            make_unhashed_move(position, move, &after)
            found.mates |= after.checkers != 0 and not count_moves(&after)
    return found


cdef inline Tactics threats_of(const Position* position) noexcept nogil:
    """The tactics of the side that is not to move, were the other to pass. A side in check cannot."""
    cdef Position passed
    if not position.checkers:
        make_null_move(position, &passed)
        return tactics_of(&passed)
    cdef Tactics found = Tactics(NO_MOVE, 0, 0, 0, False, 0)
    return found
