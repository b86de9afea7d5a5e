from libc.stdint cimport int8_t

from engine.board._position cimport Position
from engine.eval.nnue._network cimport Network
from engine.eval.nnue.accumulators cimport Accumulators


cdef enum:
    MAX_EVALUATION = 20000  # below every proven result
    FULL_PHASE = 24

cdef struct Blend:  # the share of the middlegame and of the endgame weights in one position's score
    float middlegame
    float endgame


cdef class Evaluator:
    cdef Accumulators accumulators
    cdef readonly Network network


cdef int evaluate(Accumulators* accumulators, const Position* position, int ply) noexcept nogil
cdef int within_known(const Position* position, int score) noexcept nogil
cdef Blend count_terms(const Position* position, int8_t* counts) noexcept nogil
