from engine.board._position cimport Position
from engine.eval.nnue._network cimport Network
from engine.eval.nnue.accumulators cimport Accumulators


cdef class Evaluator:
    cdef Accumulators accumulators
    cdef readonly Network network


cdef int evaluate(Accumulators* accumulators, const Position* position, int ply) noexcept nogil
