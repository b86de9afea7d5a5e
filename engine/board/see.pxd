"""Static exchange evaluation (SEE): what a move wins or loses if both sides keep capturing on its square."""

from engine.board._bitboards cimport bishop_attacks, geometry, rook_attacks
from engine.board._position cimport (
    Position,
    attackers,
    captured_kind,
    diagonal_sliders,
    king_square,
    moved_piece,
    occupancy,
    straight_sliders,
)
from engine.board.types cimport (
    CASTLING,
    EN_PASSANT,
    KING,
    PAWN,
    Bitboard,
    Move,
    bit,
    flag_of,
    is_promotion,
    kind_of,
    origin_of,
    promoted_kind,
    target_of,
)


cdef inline int see_value(int kind) noexcept nogil:
    """100, 300, 300, 500 and 900 from pawn to queen, a hex digit each; a king and an empty square are 0."""
    return (0x95331 >> 4 * kind & 15) * 100


cdef inline bint see_reaches(const Position* position, Move move, int threshold) noexcept nogil:
    """Whether the move nets at least `threshold`, each side capturing with its cheapest piece and free to stop."""
    if flag_of(move) == CASTLING:
        return threshold <= 0
    cdef int target = target_of(move), us = position.turn, side = us ^ 1
    cdef int exposed = kind_of(moved_piece(position, move))
    cdef int balance = see_value(captured_kind(position, move)) - threshold
    if is_promotion(move):
        exposed = promoted_kind(move)
        balance += see_value(exposed) - see_value(PAWN)
    if balance < 0:
        return False
    balance -= see_value(exposed)
    if balance >= 0:
        return True

    cdef Bitboard occupied = occupancy(position) ^ bit(origin_of(move))
    if flag_of(move) == EN_PASSANT:
        occupied ^= bit(target ^ 8)
    cdef Bitboard able = ~(position.pinned & ~geometry.line[king_square(position, us)][target])
    cdef Bitboard waiting = attackers(position, target, occupied) & occupied & able, own
    # `side` is the one that falls short unless it captures, so whoever cannot is the loser.
    while True:
        own = waiting & position.colours[side]
        if not own:
            return side != us
        exposed = PAWN
        while not own & position.kinds[exposed]:
            exposed += 1
        if exposed == KING:
            return (side == us) == (waiting == own)
        balance = -balance - 1 - see_value(exposed)
        if balance >= 0:
            return side == us
        own &= position.kinds[exposed]
        occupied ^= own & (0 - own)
        waiting |= bishop_attacks(target, occupied) & diagonal_sliders(position)
        waiting |= rook_attacks(target, occupied) & straight_sliders(position)
        waiting &= occupied & able
        side ^= 1
