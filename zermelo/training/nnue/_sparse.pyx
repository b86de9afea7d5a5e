"""The network's wide end, forward and backward: inputs to accumulators, their pairwise products, the first hidden sums.

Only about 50 inputs are set, so the first layer is sums of rows, not a matrix product. They are 16-bit sums in both
directions, which halves the memory that bounds them, and forward they are the very integers that the engine will have.
The loops are plain ones of fixed length, which the compiler vectorises for each instruction set.
"""

cimport cython
from libc.math cimport rintf, sqrtf
from libc.stdint cimport int16_t, uint8_t, uint16_t
from libc.string cimport memset

from engine.eval.nnue.features cimport INPUTS, KING_SQUARES
from engine.eval.nnue.threats cimport THREAT_INPUTS
from engine.native.kernels cimport FIRST_HIDDEN, PAIRED_ONE
from engine.native.system cimport prefetch
from zermelo.training.datagen.records cimport Record
from zermelo.training.nnue.halves cimport BLOCK, HIDDEN_SETS, MOST_ROWS, Half, decode, sort_halves
from zermelo.training.tiles cimport PAIRS, TILE

import numpy as np

from engine.errors import InputError
from engine.eval.nnue._network import KERNELS, choose_kernel


cdef extern from "products.h" nogil:
    """
    WIDEN(forward_loops)
    WIDEN(backward_loops)
    """
    enum:
        BLOCK_COLUMNS
    void forward_loops_with(int instruction_set, void* job) noexcept
    void backward_loops_with(int instruction_set, void* job) noexcept
    void multiply_block(
        int instruction_set, float* sums, const float* left, int by_row, int by_depth, const float* right, int, int
    ) noexcept

cdef enum:
    LARGEST_SUM = 32000
    TERMS_IN_A_SUM = 256  # gradients of the batch's mean length that a 16-bit sum holds
    FLUSHES_FOR_A_HALF = 2 * MOST_ROWS // TERMS_IN_A_SUM + 2  # at most
    ROWS_AHEAD = 48

cpdef enum:  # a pairwise product is shifted by this much, and then this is 1.0
    PRODUCT_SHIFT = 9
    PRODUCT_ONE = 128

TILE_PAIRS = PAIRS


cdef struct Flush:  # before this half, this row's 16-bit sum moves into the gradient, lest it overflow
    int half
    int row

cdef struct Scratch:  # what the backward pass through one tile keeps at hand
    float hidden[HIDDEN_SETS][PAIRS][FIRST_HIDDEN]  # their gradient, in the batch's unit
    float transposed[HIDDEN_SETS][FIRST_HIDDEN][PAIRS]  # the hidden weights, each pair's divided by its length
    float units[TILE]  # what 1 stands for in each column's 16-bit sums

cdef struct Pass:  # a batch's way through one tile
    int instruction_set
    int count
    int row_count
    bint has_threats
    const Half* halves
    const uint16_t* rows
    uint8_t* activations  # [count][TILE]
    const float* hidden  # [HIDDEN_SETS][PAIRS][FIRST_HIDDEN]
    # Forward
    const int16_t* inputs
    const int16_t* biases
    float* sums  # [count][FIRST_HIDDEN]
    # Backward
    const Flush* flushes
    float unit
    const float* gradients  # of the loss by those sums, in that unit
    int16_t* pending  # [row_count][TILE]: the part of the next that is not yet flushed
    float* input_gradient
    float* hidden_gradient
    Scratch* scratch


cdef inline Py_ssize_t rows_of(const Pass* job, const Half* half) noexcept nogil:
    return half.count if job.has_threats else half.count_without_threats


cdef inline void prefetch_row(const int16_t* table, const uint16_t* row) noexcept nogil:
    """Fetch the row that will be needed a little after this one. The threats' rows do not all fit in the cache."""
    prefetch(table + row[ROWS_AHEAD] * <Py_ssize_t>TILE)
    prefetch(table + row[ROWS_AHEAD] * <Py_ssize_t>TILE + PAIRS)


cdef inline void multiply_pairs(const int16_t* active, float* products) noexcept nogil:
    """For a block of halves."""
    cdef uint16_t product
    cdef Py_ssize_t member, pair
    for member in range(BLOCK):
        for pair in range(PAIRS):
            product = <uint16_t>(active[member * TILE + pair] * active[member * TILE + PAIRS + pair])
            products[member * PAIRS + pair] = <float>(product >> PRODUCT_SHIFT) / PRODUCT_ONE


cdef inline void activate(const Pass* job, const Half* half, int16_t* active) noexcept nogil:
    cdef int16_t sums[TILE]
    cdef int16_t low = 0, high = PAIRED_ONE
    cdef const uint16_t* rows = job.rows + half.first_row
    cdef const int16_t* row
    cdef Py_ssize_t at, column
    for column in range(TILE):
        sums[column] = job.biases[column]
    for at in range(1, rows_of(job, half)):
        if job.has_threats:
            prefetch_row(job.inputs, rows + at)
        row = job.inputs + rows[at] * <Py_ssize_t>TILE
        for column in range(TILE):
            sums[column] += row[column]
    for column in range(TILE):
        active[column] = min(max(sums[column], low), high)


cdef void forward_loops "forward_loops"(void* given) noexcept nogil:
    cdef Pass job = (<Pass*>given)[0]
    cdef int16_t active[BLOCK * TILE]
    cdef float products[BLOCK * PAIRS]
    cdef const float* hidden
    cdef float* sums
    cdef Py_ssize_t block, first, member, at
    for block in range(job.count // BLOCK):
        first = block * BLOCK
        for member in range(BLOCK):
            activate(&job, &job.halves[first + member], &active[member * TILE])
        for at in range(BLOCK * TILE):
            job.activations[first * TILE + at] = <uint8_t>active[at]
        multiply_pairs(active, products)
        hidden, sums = job.hidden + job.halves[first].hidden_set * PAIRS * FIRST_HIDDEN, job.sums + first * FIRST_HIDDEN
        multiply_block(job.instruction_set, sums, products, PAIRS, 1, hidden, FIRST_HIDDEN, PAIRS)


cdef inline void transpose(const float* hidden, float unit, Scratch* scratch) noexcept nogil:
    """With no pair's weights longer than 1, no gradient exceeds the length of its half's."""
    cdef float longest, length, weight
    cdef Py_ssize_t pair, which, out
    for pair in range(PAIRS):
        longest = 1e-12
        for which in range(HIDDEN_SETS):
            length = 0
            for out in range(FIRST_HIDDEN):
                weight = hidden[(which * PAIRS + pair) * FIRST_HIDDEN + out]
                length += weight * weight
            longest = max(longest, length)
        length = sqrtf(longest)
        scratch.units[pair] = unit * length * PAIRED_ONE * 256 / (PRODUCT_ONE << PRODUCT_SHIFT)
        scratch.units[PAIRS + pair] = scratch.units[pair]
        for which in range(HIDDEN_SETS):
            for out in range(FIRST_HIDDEN):
                scratch.transposed[which][out][pair] = hidden[(which * PAIRS + pair) * FIRST_HIDDEN + out] / length


cdef inline void learn_hidden(const Pass* job, Py_ssize_t first, const int16_t* active) noexcept nogil:
    cdef float products[BLOCK * PAIRS]
    cdef const float* by_sums = job.gradients + first * FIRST_HIDDEN
    cdef float* gradient
    cdef Py_ssize_t block
    multiply_pairs(active, products)
    for block in range(PAIRS // BLOCK):
        gradient = job.scratch.hidden[job.halves[first].hidden_set][block * BLOCK]
        multiply_block(job.instruction_set, gradient, &products[block * BLOCK], 1, PAIRS, by_sums, FIRST_HIDDEN, BLOCK)


cdef inline int16_t by_first(int16_t by_product, int16_t first, int16_t second) noexcept nogil:
    """The gradient by one factor, with the other in 256ths. A factor that was clipped passes none back."""
    cdef int16_t share = second * 128
    cdef int16_t gradient = <int16_t>(((by_product * share >> 14) + 1) >> 1), nothing = 0
    return gradient if <uint16_t>(first - 1) < <uint16_t>(PAIRED_ONE - 1) else nothing


cdef inline void flush(const Pass* job, Py_ssize_t row) noexcept nogil:
    cdef float change[TILE]
    cdef Py_ssize_t column
    for column in range(TILE):
        change[column] = job.pending[row * TILE + column] * job.scratch.units[column]
    for column in range(TILE):
        job.input_gradient[row * TILE + column] += change[column]
    for column in range(TILE):
        job.pending[row * TILE + column] = 0


cdef inline void learn_inputs(Pass* job, Py_ssize_t first, const int16_t* active) noexcept nogil:
    cdef float by_products[BLOCK * PAIRS]
    cdef int16_t by_product[BLOCK * PAIRS]
    cdef int16_t by_sum[TILE]
    cdef const Half* half = &job.halves[first]
    cdef const float* by_sums = job.gradients + first * FIRST_HIDDEN
    cdef const float* hidden
    cdef const uint16_t* rows
    cdef int16_t* row
    cdef Py_ssize_t member, pair, at, column
    memset(by_products, 0, sizeof(by_products))
    for at in range(PAIRS // BLOCK_COLUMNS):
        pair = at * BLOCK_COLUMNS
        hidden = &job.scratch.transposed[half.hidden_set][0][pair]
        multiply_block(job.instruction_set, &by_products[pair], by_sums, FIRST_HIDDEN, 1, hidden, PAIRS, FIRST_HIDDEN)
    for at in range(BLOCK * PAIRS):
        by_product[at] = <int16_t><int>rintf(by_products[at])
    for member in range(BLOCK):
        for pair in range(PAIRS):
            at = member * TILE + pair
            by_sum[pair] = by_first(by_product[member * PAIRS + pair], active[at], active[at + PAIRS])
            by_sum[PAIRS + pair] = by_first(by_product[member * PAIRS + pair], active[at + PAIRS], active[at])
        while job.flushes.half == first + member:
            if job.flushes.row < job.row_count:
                flush(job, job.flushes.row)
            job.flushes += 1
        rows = job.rows + half[member].first_row
        for at in range(rows_of(job, &half[member])):
            if job.has_threats:
                prefetch_row(job.pending, rows + at)
            row = job.pending + rows[at] * <Py_ssize_t>TILE
            for column in range(TILE):
                row[column] += by_sum[column]


cdef void backward_loops "backward_loops"(void* given) noexcept nogil:
    cdef Pass job = (<Pass*>given)[0]
    cdef int16_t active[BLOCK * TILE]
    cdef float* hidden = &job.scratch.hidden[0][0][0]
    cdef Py_ssize_t block, at
    transpose(job.hidden, job.unit, job.scratch)
    for block in range(job.count // BLOCK):
        for at in range(BLOCK * TILE):
            active[at] = job.activations[block * BLOCK * TILE + at]
        learn_hidden(&job, block * BLOCK, active)
        learn_inputs(&job, block * BLOCK, active)
    for at in range(job.row_count):
        flush(&job, at)
    for at in range(HIDDEN_SETS * PAIRS * FIRST_HIDDEN):
        job.hidden_gradient[at] += hidden[at] * job.unit
        hidden[at] = 0


def aligned_zeros(kind, *shape):
    """An array that starts on a cache line."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    start = -spare.ctypes.data % 64
    return spare[start:start + size].view(kind).reshape(shape)


@cython.final
cdef class Batch:
    """Up to `size` positions on their way through the layer. Threads may each take other tiles, as their `part`."""

    cdef uint8_t[:, ::1] memory  # the halves in the order of the records, and sorted
    cdef uint16_t[:, ::1] rows  # the rows of each of those
    cdef uint8_t[:, :, ::1] activations
    cdef float[:, :, ::1] sums
    cdef float[:, ::1] gradients, scratch
    cdef int16_t[:, ::1] pending
    cdef int[:, ::1] flushes
    cdef Half* halves
    cdef bytes king_buckets
    cdef float unit
    cdef int size, positions, count, first_threat, threat_tiles, instruction_set

    def __cinit__(self, bytes king_buckets, int tiles, int threat_tiles, int size, int parts):
        cdef Py_ssize_t most = 2 * size + KING_SQUARES * HIDDEN_SETS * BLOCK
        if len(king_buckets) != KING_SQUARES or max(king_buckets) >= KING_SQUARES:
            raise ValueError("these are not king buckets")
        self.king_buckets, self.size, self.threat_tiles = king_buckets, size, threat_tiles
        self.first_threat = (max(king_buckets) + 1) * INPUTS + 1
        self.memory = aligned_zeros(np.uint8, 2, most * sizeof(Half))
        self.halves = <Half*>&self.memory[1, 0]
        self.rows = np.zeros((2, 4 * MOST_ROWS), np.uint16)
        self.flushes = np.empty((most * FLUSHES_FOR_A_HALF, 2), np.intc)
        self.activations = aligned_zeros(np.uint8, tiles, most, TILE)
        self.sums = aligned_zeros(np.float32, parts, most, FIRST_HIDDEN)
        self.gradients = aligned_zeros(np.float32, most, FIRST_HIDDEN)
        self.scratch = aligned_zeros(np.float32, parts, sizeof(Scratch) // sizeof(float))
        self.pending = aligned_zeros(np.int16, parts, (self.first_threat + THREAT_INPUTS) * TILE)
        self.instruction_set = KERNELS.index(choose_kernel())

    def load(self, const uint8_t[::1] data):
        """Take in new positions, and return the output bucket of each."""
        cdef Half* decoded = <Half*>&self.memory[0, 0]
        cdef const Record* records = <const Record*>&data[0]
        cdef int positions = data.shape[0] // sizeof(Record), threats = self.threat_tiles, index
        cdef Py_ssize_t used = 0
        if positions > self.size:
            raise ValueError("too many records for this batch")
        cdef uint8_t[::1] buckets = np.empty(positions, np.uint8)
        for index in range(positions):
            if used + 2 * MOST_ROWS + ROWS_AHEAD > self.rows.shape[1]:
                self.rows = np.hstack([self.rows, self.rows])
            decoded[2 * index].position, decoded[2 * index].first_row = index, used
            if not decode(
                &records[index], self.king_buckets, self.first_threat, threats, &decoded[2 * index], &self.rows[0, 0]
            ):
                raise InputError("a record of the training data is no position")
            used += 2 * decoded[2 * index].count
            buckets[index] = decoded[2 * index].hidden_set // 2
        self.positions = positions
        self.count = sort_halves(decoded, &self.rows[0, 0], 2 * positions, self.halves, &self.rows[1, 0])
        return np.asarray(buckets)

    cdef Pass pass_through(self, int tile, Py_ssize_t rows, const float[:, :, ::1] hidden) except *:
        cdef Pass job
        job.has_threats = tile < self.threat_tiles
        job.row_count = self.first_threat + THREAT_INPUTS * job.has_threats
        if rows < job.row_count or hidden.size != HIDDEN_SETS * PAIRS * FIRST_HIDDEN:
            raise ValueError("the weights do not fit the batch")
        job.count, job.halves, job.rows = self.count, self.halves, &self.rows[1, 0]
        job.activations = &self.activations[tile, 0, 0]
        job.instruction_set, job.hidden = self.instruction_set, &hidden[0, 0, 0]
        return job

    def forward(self, int part, int tile, const int16_t[:, ::1] inputs, const float[:, :, ::1] hidden):
        """Add one tile's share to the first hidden sums."""
        cdef Pass job = self.pass_through(tile, inputs.shape[0], hidden)
        job.inputs, job.biases, job.sums = &inputs[0, 0], &inputs[self.first_threat - 1, 0], &self.sums[part, 0, 0]
        with nogil:
            forward_loops_with(self.instruction_set, &job)

    def take_sums(self):
        """Each position's first hidden sums, without their biases, once all tiles have gone forward."""
        cdef float[:, ::1] totals = np.zeros((self.positions, FIRST_HIDDEN), np.float32)
        cdef Py_ssize_t part, index, out
        for part in range(self.sums.shape[0]):
            for index in range(self.count):
                for out in range(FIRST_HIDDEN if self.halves[index].count else 0):
                    totals[self.halves[index].position, out] += self.sums[part, index, out]
            memset(&self.sums[part, 0, 0], 0, self.count * FIRST_HIDDEN * sizeof(float))
        return np.asarray(totals)

    def activations_by_tile(self):
        return np.asarray(self.activations)[:, :self.count]

    def give_gradients(self, const float[:, ::1] gradients):
        """Take the loss's gradient by each of those sums, and plan the flushes that keep 16-bit sums in range."""
        if (gradients.shape[0], gradients.shape[1]) != (self.positions, FIRST_HIDDEN):
            raise ValueError("one gradient is needed for each sum")
        cdef const float[::1] lengths = np.sqrt(np.einsum("ij,ij->i", gradients, gradients))
        cdef int[::1] bounds = np.zeros(self.first_threat + THREAT_INPUTS, np.intc)  # of each row's pending sums
        cdef Flush* flushes = <Flush*>&self.flushes[0, 0]
        cdef const Half* half
        cdef int index, out, at, row, bound
        self.unit = max(np.mean(lengths) * TERMS_IN_A_SUM, np.max(lengths), 1e-12) / LARGEST_SUM
        for index in range(self.count):
            half = &self.halves[index]
            for out in range(FIRST_HIDDEN):
                self.gradients[index, out] = gradients[half.position, out] / self.unit if half.count else 0
            bound = <int>(lengths[half.position] / self.unit) + 2
            for at in range(half.count):
                row = self.rows[1, half.first_row + at]
                bounds[row] += bound
                if bounds[row] > LARGEST_SUM:
                    flushes[0], bounds[row] = Flush(index, row), bound
                    flushes += 1
        flushes.half = -1

    def backward(
        self, int part, int tile, const float[:, :, ::1] hidden, float[:, ::1] by_input, float[:, :, ::1] by_hidden
    ):
        """Add the loss's gradient by one tile's weights to `by_input` and `by_hidden`."""
        cdef Pass job = self.pass_through(tile, by_input.shape[0], hidden)
        job.flushes, job.unit, job.gradients = <Flush*>&self.flushes[0, 0], self.unit, &self.gradients[0, 0]
        job.input_gradient, job.hidden_gradient = &by_input[0, 0], &by_hidden[0, 0, 0]
        job.scratch, job.pending = <Scratch*>&self.scratch[part, 0], &self.pending[part, 0]
        with nogil:
            backward_loops_with(self.instruction_set, &job)
