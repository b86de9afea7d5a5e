from libc.stdint cimport int8_t

from engine.board._position cimport Position


cdef struct Taper:  # the share of the middlegame and of the endgame weights in one position's score
    float middlegame
    float endgame


cdef int hce_score(const Position* position) noexcept nogil
cdef Taper trace_terms(const Position* position, int8_t* counts) noexcept nogil
