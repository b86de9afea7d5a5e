"""Distances and spans on the board, as the HCE and the endings' rules count them."""

from engine.board._bitboards cimport advance, east, west
from engine.board.types cimport WHITE, Bitboard, file_of, rank_of


cdef inline int king_distance(int one, int other) noexcept nogil:
    return max(abs(file_of(one) - file_of(other)), abs(rank_of(one) - rank_of(other)))


cdef inline int centre_distance(int square) noexcept nogil:
    """From 1 in the centre to 7 in a corner."""
    return (abs(2 * file_of(square) - 7) + abs(2 * rank_of(square) - 7)) // 2


cdef inline Bitboard ahead_of(int colour, Bitboard squares) noexcept nogil:
    """All squares in front of these, on their files."""
    squares = advance(colour, squares)
    squares |= squares << 8 if colour == WHITE else squares >> 8
    squares |= squares << 16 if colour == WHITE else squares >> 16
    return squares | (squares << 32 if colour == WHITE else squares >> 32)


cdef inline Bitboard beside(Bitboard squares) noexcept nogil:
    return west(squares) | east(squares)


cdef inline int turning(int colour, int pawn) noexcept nogil:
    """XOR a square with this to see the board as if that pawn were White's, on the files a to d."""
    return 56 * colour ^ (7 if file_of(pawn) > 3 else 0)
