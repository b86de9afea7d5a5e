from libc.stdint cimport int8_t, int16_t, int32_t, uint16_t


cdef extern from "kernels.h" nogil:
    enum:
        FIRST_HIDDEN
        SECOND_HIDDEN
        PAIRED_ONE
        FIRST_SUM_BITS
        INSTRUCTION_SETS

    ctypedef struct Head:
        pass

    ctypedef struct Kernels:
        void (*update_pieces)(int16_t*, const int16_t*, const void**, int, const void**, int, int, int) noexcept nogil
        void (*update_threats)(int16_t*, int, const int16_t*, int, const uint16_t*, int, int) noexcept nogil
        int32_t (*screlu_output)(const int16_t*, const int16_t*, const int16_t*, int) noexcept nogil
        void (*first_hidden)(const int16_t*, const int16_t*, const int8_t*, int, int32_t*) noexcept nogil
        int32_t (*head_output)(const Head*, const int32_t*) noexcept nogil

    bint processor_has(int instruction_set) noexcept
    Kernels kernels_for(int instruction_set) noexcept
