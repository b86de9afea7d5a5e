"""Counting material, and the scale factor by which the HCE shrinks a lead in a drawish ending."""

from engine.board._bitboards cimport dark_squares
from engine.board._position cimport Position, non_pawns, pieces_of
from engine.board.types cimport BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Bitboard
from engine.native.system cimport popcount


cdef enum:
    MINOR_UNITS = 3  # in pawns
    ROOK_UNITS = 5
    QUEEN_UNITS = 9
    FULL_SCALE = 16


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
