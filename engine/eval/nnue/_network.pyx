"""A network in memory, with the vector kernels that will run it. It never changes, so searches may share one."""

from libc.string cimport memcpy

from engine.native.kernels cimport FIRST_HIDDEN, INSTRUCTION_SETS, kernels_for, processor_has
from engine.native.system cimport allocate_aligned, free_aligned
from engine.eval.nnue.features cimport OUTPUT_BUCKETS

import os

from engine.errors import InputError
from engine.eval.nnue.file import SCORE_SCALE

KERNELS = ("baseline", "avx2", "avx512", "vnni", "neon")  # in the order of processor.h
# Asked once: in a virtual machine each question to the processor is slow.
cdef tuple available_here = tuple([KERNELS[index] for index in range(INSTRUCTION_SETS) if processor_has(index)])


def available_kernels():
    """The kernels that this processor can run, slowest first."""
    return list(available_here)


def choose_kernel(name=None):
    """The kernel asked for, or else the one that ZERMELO_KERNEL names, or else the fastest."""
    available = available_kernels()
    name = (name or os.environ.get("ZERMELO_KERNEL") or available[len(available) - 1]).lower()
    if name not in available:
        raise InputError(f"ZERMELO_KERNEL is {name!r}, but this processor runs only {', '.join(available)}")
    return name


cdef class Network:
    def __cinit__(self, file, kernel=None):
        cdef bytes numbers = file.weights
        if len(numbers) != file.weights_size():
            raise ValueError("the weights do not fit the width")
        self.kernel = choose_kernel(kernel)
        self.credit = file.credit
        self.memory = allocate_aligned(len(numbers))
        if not self.memory:
            raise MemoryError
        memcpy(self.memory, <const char*>numbers, len(numbers))

        cdef Weights* weights = &self.weights
        weights.kernels = kernels_for(KERNELS.index(self.kernel))
        weights.width, weights.threat_width, weights.score_scale = file.width, file.threat_width, SCORE_SCALE
        weights.king_buckets = list(file.king_buckets)
        weights.king_bucket_count = max(file.king_buckets) + 1
        weights.inputs, weights.weight_step = <const char*>self.memory, file.weight_step
        weights.input_biases = <const int16_t*>(weights.inputs + <Py_ssize_t>file.inputs_size())
        if file.version == 1:
            weights.outputs = weights.input_biases + weights.width
            weights.output_biases = <const int32_t*>(weights.outputs + OUTPUT_BUCKETS * 2 * weights.width)
        else:
            weights.first_hidden = <const int8_t*>(weights.input_biases + weights.width)
            weights.heads = <const Head*>(weights.first_hidden + OUTPUT_BUCKETS * FIRST_HIDDEN * weights.width)
            weights.threats = <const int16_t*>(weights.heads + OUTPUT_BUCKETS)

    def __dealloc__(self):
        free_aligned(self.memory)

    @property
    def width(self):
        return self.weights.width
