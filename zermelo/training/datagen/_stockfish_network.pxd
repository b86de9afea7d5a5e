from libc.stdint cimport int16_t, int32_t

from engine.board._position cimport Position
from engine.eval.nnue._network cimport Weights
from engine.eval.nnue.accumulators cimport Accumulators


cdef class StockfishNetwork:
    cdef Weights weights
    cdef Accumulators accumulators
    cdef void* memory
    cdef readonly str name
    cdef const int32_t[:, ::1] material, first_biases, second_biases, output_weights
    cdef const int16_t[:, :, ::1] second_weights
    cdef const int32_t[::1] output_biases

    cdef (int, int) run(self, const Position* position) noexcept
    cdef int label(self, const Position* position) noexcept
