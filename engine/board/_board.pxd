from libc.stdint cimport uint64_t

from engine.board._position cimport Position
from engine.board.types cimport Move


cdef class Board:
    cdef Position* positions  # the game so far; the last is the present one
    cdef int length
    cdef int capacity
    cdef int first_ply
    cdef int first_passed  # the en passant square that the game was set up with, legal or not
    cdef readonly bint chess960
    cdef readonly list warnings

    cdef Position* now(self) noexcept nogil
    cdef void reserve(self, int capacity) except *
    cdef void play(self, Move move) except *
    cdef Move checked(self, long move) except? 0


cdef void set_up(
    Position* position, const uint64_t* boards, bint white_to_move, uint64_t castling_rooks, int en_passant
) except *
