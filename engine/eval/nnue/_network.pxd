from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t

from engine.native.kernels cimport Head, Kernels
from engine.eval.nnue.features cimport KING_SQUARES


cdef struct Weights:
    Kernels kernels
    int width
    int threat_width
    int weight_step  # as `NetworkFile` has it
    int king_bucket_count
    int score_scale
    uint8_t king_buckets[KING_SQUARES]
    const char* inputs
    const int16_t* input_biases
    const int16_t* threats
    const int8_t* first_hidden  # for each output bucket, as are the heads
    const Head* heads  # NULL in a network of version 1, which has these two in place of hidden layers:
    const int16_t* outputs
    const int32_t* output_biases


cdef class Network:
    cdef Weights weights
    cdef void* memory
    cdef readonly str credit
    cdef readonly str kernel
