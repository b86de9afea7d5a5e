"""Endings that material alone misjudges: those that are drawn in spite of it, and mating a bare king."""

from engine.board._bitboards cimport dark_squares, several
from engine.board._position cimport Position, king_square, non_pawns, pieces_of, straight_sliders
from engine.board.types cimport BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Bitboard, file_of, rank_of
from engine.native.system cimport lowest_bit, popcount


cdef enum:
    MINOR_UNITS = 3  # in pawns
    ROOK_UNITS = 5
    QUEEN_UNITS = 9
    FULL_SCALE = 16
    BARE_KING_WIN = 4000  # above what either evaluation gives for the same pieces with a defender's pawn left
    PER_PAWN_UNIT = 150
    PER_EDGE_STEP = 40
    PER_CORNER_STEP = 150
    PER_KING_STEP = 30
    PER_KNIGHT_STEP = 10


cdef inline int king_distance(int one, int other) noexcept nogil:
    return max(abs(file_of(one) - file_of(other)), abs(rank_of(one) - rank_of(other)))


cdef inline int non_pawn_units(const Position* position, int colour) noexcept nogil:
    return (
        MINOR_UNITS * popcount(pieces_of(position, KNIGHT, colour) | pieces_of(position, BISHOP, colour))
        + ROOK_UNITS * popcount(pieces_of(position, ROOK, colour))
        + QUEEN_UNITS * popcount(pieces_of(position, QUEEN, colour))
    )


cdef inline int material_units(const Position* position, int colour) noexcept nogil:
    return non_pawn_units(position, colour) + popcount(pieces_of(position, PAWN, colour))


cdef inline bint on_both_colours(Bitboard squares) noexcept nogil:
    return squares & dark_squares() != 0 and squares & ~dark_squares() != 0


cdef inline int winning_scale(const Position* position) noexcept nogil:
    """How much of an endgame advantage is real, out of FULL_SCALE."""
    cdef int lead = material_units(position, WHITE) - material_units(position, BLACK)
    cdef int strong = WHITE if lead > 0 else BLACK
    cdef Bitboard all_non_pawns = non_pawns(position, WHITE) | non_pawns(position, BLACK)
    if lead and not pieces_of(position, PAWN, strong):
        if non_pawn_units(position, strong) <= MINOR_UNITS or not non_pawns(position, strong) & ~position.kinds[KNIGHT]:
            return 1
        if non_pawn_units(position, strong) - non_pawn_units(position, strong ^ 1) <= MINOR_UNITS:
            return FULL_SCALE // 4
    if (
        all_non_pawns == position.kinds[BISHOP]
        and popcount(non_pawns(position, WHITE)) == popcount(non_pawns(position, BLACK)) == 1
        and on_both_colours(all_non_pawns)
    ):
        return FULL_SCALE // 2
    return FULL_SCALE


cdef inline bint hunts_bare_king(const Position* position, int colour) noexcept nogil:
    """Whether this side has the non-pawn pieces to force mate, and the other has only a king."""
    if several(position.colours[colour ^ 1]):
        return False
    cdef Bitboard bishops = position.kinds[BISHOP]
    return straight_sliders(position) != 0 or on_both_colours(bishops) or (bishops != 0 and position.kinds[KNIGHT] != 0)


cdef inline int hunt_score(const Position* position, int colour) noexcept nogil:
    """A slope toward mate: the bare king at the edge, or in the bishop's corner, and the kings close together."""
    cdef int prey = king_square(position, colour ^ 1), file = file_of(prey), rank = rank_of(prey)
    cdef int score = BARE_KING_WIN + PER_PAWN_UNIT * material_units(position, colour)
    score -= PER_KING_STEP * king_distance(king_square(position, colour), prey)
    if straight_sliders(position) or on_both_colours(position.kinds[BISHOP]):
        return score + PER_EDGE_STEP * (abs(2 * file - 7) + abs(2 * rank - 7)) // 2
    score -= PER_KNIGHT_STEP * king_distance(lowest_bit(position.kinds[KNIGHT]), prey)
    return score + PER_CORNER_STEP * abs(file + rank - 7 if position.kinds[BISHOP] & dark_squares() else file - rank)
