"""The network's wide end, forward and backward: inputs to accumulators, their pairwise products, the first hidden sums.

Only about 25 inputs are set, so the first layer is sums of rows, not a matrix product. They are 16-bit sums in both
directions, which halves the memory that bounds them, and forward they are the very integers that the engine will have.
A batch is sorted by king bucket, side and number of pieces, so that neighbours share weights and loops end when they
are expected to. The loops are plain ones of fixed length, which the compiler vectorises for each instruction set.
"""

cimport cython
from libc.math cimport rintf, sqrtf
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from engine.board._bitboards cimport pop_square
from engine.board.types cimport KING, kind_of
from engine.native.kernels cimport FIRST_HIDDEN, PAIRED_ONE
from engine.eval.nnue.features cimport (
    INPUTS,
    KING_SQUARES,
    MOST_PIECES,
    OUTPUT_BUCKETS,
    View,
    input_of,
    output_bucket,
    view_from,
)
from zermelo.training.datagen.records cimport Record, recorded_piece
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
        BLOCK "BLOCK_ROWS"  # halves that go through the hidden layer's weights together
        BLOCK_COLUMNS
    void forward_loops_with(int instruction_set, void* job) noexcept
    void backward_loops_with(int instruction_set, void* job) noexcept
    void multiply_block(
        int instruction_set, float* sums, const float* left, int by_row, int by_depth, const float* right, int, int
    ) noexcept

cdef enum:
    RUN = 512  # halves whose gradients are added up in 16 bits
    LARGEST_SUM = 32000
    HIDDEN_SETS = 2 * OUTPUT_BUCKETS  # by output bucket and side
    COUNTS = MOST_PIECES // OUTPUT_BUCKETS  # numbers of pieces in one output bucket
    SORT_KEYS = KING_SQUARES * HIDDEN_SETS * COUNTS
    PRODUCT_SHIFT = 9
    PRODUCT_ONE = 128

TILE_PAIRS = PAIRS


cdef struct Half:  # one side's view of one position; with no rows, it only fills a block
    int32_t position
    uint8_t king_bucket
    uint8_t hidden_set
    uint8_t count
    uint16_t rows[MOST_PIECES]  # within the king bucket

cdef struct Run:
    int start
    int end
    float unit  # what 1 stands for in its 16-bit gradients

cdef struct Scratch:  # what the backward pass through one tile keeps at hand
    int16_t inputs[INPUTS][TILE]  # the run's gradient, as are the next
    float hidden[HIDDEN_SETS][PAIRS][FIRST_HIDDEN]
    float transposed[HIDDEN_SETS][FIRST_HIDDEN][PAIRS]  # the hidden weights, each pair's divided by its length
    float lengths[TILE]

cdef struct Pass:  # a batch's way through one tile
    int instruction_set
    int count
    const Half* halves
    uint8_t* activations  # [count][TILE]
    const float* hidden  # [HIDDEN_SETS][PAIRS][FIRST_HIDDEN]
    # Forward
    const int16_t* inputs
    const int16_t* biases
    float* sums  # [count][FIRST_HIDDEN]
    # Backward
    int run_count
    const Run* runs
    const float* slopes  # of the loss by those sums, in their run's units
    float* input_gradient
    float* hidden_gradient
    Scratch* scratch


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
    cdef const int16_t* inputs = job.inputs + half.king_bucket * INPUTS * TILE
    cdef const int16_t* row
    cdef Py_ssize_t at, column
    for column in range(TILE):
        sums[column] = job.biases[column]
    for at in range(half.count):
        row = inputs + half.rows[at] * <Py_ssize_t>TILE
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


cdef inline void transpose(const float* hidden, Scratch* scratch) noexcept nogil:
    """With no pair's weights longer than 1, no gradient exceeds the length of its half's slopes."""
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
        scratch.lengths[pair] = scratch.lengths[PAIRS + pair] = length = sqrtf(longest)
        for which in range(HIDDEN_SETS):
            for out in range(FIRST_HIDDEN):
                scratch.transposed[which][out][pair] = hidden[(which * PAIRS + pair) * FIRST_HIDDEN + out] / length


cdef inline void learn_hidden(const Pass* job, Py_ssize_t first, const int16_t* active) noexcept nogil:
    cdef float products[BLOCK * PAIRS]
    cdef const float* slopes = job.slopes + first * FIRST_HIDDEN
    cdef float* gradient
    cdef Py_ssize_t block
    multiply_pairs(active, products)
    for block in range(PAIRS // BLOCK):
        gradient = job.scratch.hidden[job.halves[first].hidden_set][block * BLOCK]
        multiply_block(job.instruction_set, gradient, &products[block * BLOCK], 1, PAIRS, slopes, FIRST_HIDDEN, BLOCK)


cdef inline int16_t by_first(int16_t by_product, int16_t first, int16_t second) noexcept nogil:
    """The slope by one factor, with the other in 256ths. A factor that was clipped passes no slope back."""
    cdef int16_t share = second * 128, slope = <int16_t>(((by_product * share >> 14) + 1) >> 1), nothing = 0
    return slope if <uint16_t>(first - 1) < <uint16_t>(PAIRED_ONE - 1) else nothing


cdef inline void learn_inputs(const Pass* job, Py_ssize_t first, const int16_t* active) noexcept nogil:
    cdef float by_products[BLOCK * PAIRS]
    cdef int16_t by_product[BLOCK * PAIRS]
    cdef int16_t by_sum[TILE]
    cdef const Half* half = &job.halves[first]
    cdef const float* slopes = job.slopes + first * FIRST_HIDDEN
    cdef const float* hidden
    cdef int16_t* rows = job.scratch.inputs[0]
    cdef int16_t* row
    cdef Py_ssize_t member, pair, at, column
    memset(by_products, 0, sizeof(by_products))
    for at in range(PAIRS // BLOCK_COLUMNS):
        pair = at * BLOCK_COLUMNS
        hidden = &job.scratch.transposed[half.hidden_set][0][pair]
        multiply_block(job.instruction_set, &by_products[pair], slopes, FIRST_HIDDEN, 1, hidden, PAIRS, FIRST_HIDDEN)
    for at in range(BLOCK * PAIRS):
        by_product[at] = <int16_t><int>rintf(by_products[at])
    for member in range(BLOCK):
        for pair in range(PAIRS):
            at = member * TILE + pair
            by_sum[pair] = by_first(by_product[member * PAIRS + pair], active[at], active[at + PAIRS])
            by_sum[PAIRS + pair] = by_first(by_product[member * PAIRS + pair], active[at + PAIRS], active[at])
        for at in range(half[member].count):
            row = rows + half[member].rows[at] * <Py_ssize_t>TILE
            for column in range(TILE):
                row[column] += by_sum[column]


cdef inline void end_run(const Pass* job, const Run* run, Scratch* scratch) noexcept nogil:
    """Move the run's sums into the gradients."""
    cdef float* gradient = job.input_gradient + job.halves[run.start].king_bucket * INPUTS * TILE
    cdef float* hidden = &scratch.hidden[0][0][0]
    cdef float units[TILE]
    cdef float unit = run.unit, by_weight = <float>PAIRED_ONE * 256 / (PRODUCT_ONE << PRODUCT_SHIFT)
    cdef Py_ssize_t row, column, at
    for column in range(TILE):
        units[column] = unit * by_weight * scratch.lengths[column]
    for row in range(INPUTS):
        for column in range(TILE):
            gradient[row * TILE + column] += scratch.inputs[row][column] * units[column]
        for column in range(TILE):
            scratch.inputs[row][column] = 0
    for at in range(
        job.halves[run.start].hidden_set * PAIRS * FIRST_HIDDEN,
        (job.halves[run.end - 1].hidden_set + 1) * PAIRS * FIRST_HIDDEN,
    ):
        job.hidden_gradient[at] += hidden[at] * unit
        hidden[at] = 0


cdef void backward_loops "backward_loops"(void* given) noexcept nogil:
    cdef Pass job = (<Pass*>given)[0]
    cdef int16_t active[BLOCK * TILE]
    cdef Py_ssize_t index, block, at
    transpose(job.hidden, job.scratch)
    for index in range(job.run_count):
        for block in range(job.runs[index].start // BLOCK, job.runs[index].end // BLOCK):
            for at in range(BLOCK * TILE):
                active[at] = job.activations[block * BLOCK * TILE + at]
            learn_hidden(&job, block * BLOCK, active)
            learn_inputs(&job, block * BLOCK, active)
        end_run(&job, &job.runs[index], job.scratch)


cdef bint decode(const Record* record, const uint8_t* king_buckets, int position, Half* halves) noexcept nogil:
    """Write the two halves of a record. False if it is no position."""
    cdef int squares[MOST_PIECES]
    cdef int pieces[MOST_PIECES]
    cdef int kings[16]
    cdef uint64_t occupied = record.occupied
    cdef int count = 0, highest = 0, side, at
    cdef View view
    kings[2 * KING] = kings[2 * KING + 1] = -1
    while occupied and count < MOST_PIECES:
        squares[count], pieces[count] = pop_square(&occupied), recorded_piece(record, count)
        kings[pieces[count]], highest = squares[count], max(highest, pieces[count])
        count += 1
    if occupied or kind_of(highest) > KING or min(kings[2 * KING], kings[2 * KING + 1]) < 0:
        return False
    for side in range(2):
        view = view_from(side, kings[2 * KING + side], king_buckets)
        halves[side].king_bucket, view.king_bucket = view.king_bucket, 0
        for at in range(count):
            halves[side].rows[at] = input_of(view, pieces[at], squares[at])
        halves[side].position, halves[side].count = position, count
        halves[side].hidden_set = 2 * output_bucket(count) + side
    return True


cdef inline int sort_key(const Half* half) noexcept nogil:
    return (half.king_bucket * HIDDEN_SETS + half.hidden_set) * COUNTS + (half.count - 1) % COUNTS


cdef int sort_halves(const Half* halves, Py_ssize_t count, Half* ordered) noexcept nogil:
    """A counting sort, which pads the halves of each set of weights to whole blocks. Returns the padded count."""
    cdef int starts[SORT_KEYS]
    cdef int total = 0, key, weights
    cdef Py_ssize_t index
    memset(starts, 0, sizeof(starts))
    for index in range(count):
        starts[sort_key(&halves[index])] += 1
    for key in range(SORT_KEYS):
        starts[key], total = total, total + starts[key]
        weights = key // COUNTS
        while (key + 1) % COUNTS == 0 and total % BLOCK:
            ordered[total].king_bucket, ordered[total].hidden_set = weights // HIDDEN_SETS, weights % HIDDEN_SETS
            ordered[total].count = 0
            total += 1
    for index in range(count):
        key = sort_key(&halves[index])
        ordered[starts[key]] = halves[index]
        starts[key] += 1
    return total


def aligned_zeros(kind, *shape):
    """An array that starts on a cache line."""
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    start = -spare.ctypes.data % 64
    return spare[start:start + size].view(kind).reshape(shape)


@cython.final
cdef class Batch:
    """Up to `size` positions on their way through the layer. Threads may each take other tiles, as their `part`."""

    cdef uint8_t[:, ::1] memory  # the halves in the order of the records, the halves sorted, and the runs
    cdef uint8_t[:, :, ::1] activations
    cdef float[:, :, ::1] sums
    cdef float[:, ::1] slopes, scratch
    cdef Half* halves
    cdef Run* runs
    cdef bytes king_buckets
    cdef int size, positions, count, run_count, instruction_set

    def __cinit__(self, bytes king_buckets, int tiles, int size, int parts):
        cdef Py_ssize_t most = 2 * size + KING_SQUARES * HIDDEN_SETS * BLOCK
        if len(king_buckets) != KING_SQUARES or max(king_buckets) >= KING_SQUARES:
            raise ValueError("these are not king buckets")
        self.king_buckets, self.size = king_buckets, size
        self.memory = aligned_zeros(np.uint8, 3, most * sizeof(Half))
        self.halves, self.runs = <Half*>&self.memory[1, 0], <Run*>&self.memory[2, 0]
        self.activations = aligned_zeros(np.uint8, tiles, most, TILE)
        self.sums = aligned_zeros(np.float32, parts, most, FIRST_HIDDEN)
        self.slopes = aligned_zeros(np.float32, most, FIRST_HIDDEN)
        self.scratch = aligned_zeros(np.float32, parts, sizeof(Scratch) // sizeof(float))
        self.instruction_set = KERNELS.index(choose_kernel())

    def load(self, const uint8_t[::1] records):
        """Take in new positions, and return the output bucket of each."""
        cdef Half* decoded = <Half*>&self.memory[0, 0]
        cdef const uint8_t* king_buckets = self.king_buckets
        cdef int positions = records.shape[0] // sizeof(Record), index
        if positions > self.size:
            raise ValueError("too many records for this batch")
        cdef uint8_t[::1] buckets = np.empty(positions, np.uint8)
        for index in range(positions):
            if not decode(<const Record*>&records[0] + index, king_buckets, index, &decoded[2 * index]):
                raise InputError("a record of the training data is no position")
            buckets[index] = decoded[2 * index].hidden_set // 2
        self.positions, self.count = positions, sort_halves(decoded, 2 * positions, self.halves)
        return np.asarray(buckets)

    cdef Pass pass_through(self, int tile, Py_ssize_t rows, const float[:, :, ::1] hidden) except *:
        cdef Pass job
        if rows != (max(self.king_buckets) + 1) * INPUTS + 1 or hidden.size != HIDDEN_SETS * PAIRS * FIRST_HIDDEN:
            raise ValueError("the weights do not fit the batch")
        job.count, job.halves, job.activations = self.count, self.halves, &self.activations[tile, 0, 0]
        job.instruction_set, job.hidden = self.instruction_set, &hidden[0, 0, 0]
        return job

    def forward(self, int part, int tile, const int16_t[:, ::1] inputs, const float[:, :, ::1] hidden):
        """Add one tile's share to the first hidden sums."""
        cdef Pass job = self.pass_through(tile, inputs.shape[0], hidden)
        job.inputs, job.biases, job.sums = &inputs[0, 0], &inputs[inputs.shape[0] - 1, 0], &self.sums[part, 0, 0]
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

    def give_slopes(self, const float[:, ::1] slopes):
        """Take the loss's slope by each of those sums, and scale each run's so that no 16-bit sum can overflow."""
        cdef const float[::1] lengths = np.sqrt(np.einsum("ij,ij->i", slopes, slopes))
        cdef const Half* half
        cdef int start = 0, end, index, out
        cdef float total, scale
        if (slopes.shape[0], slopes.shape[1]) != (self.positions, FIRST_HIDDEN):
            raise ValueError("one slope is needed for each sum")
        self.run_count = 0
        while start < self.count:
            end, total = start, 1e-12
            while end < min(start + RUN, self.count) and self.halves[end].king_bucket == self.halves[start].king_bucket:
                total += lengths[self.halves[end].position] if self.halves[end].count else 0
                end += 1
            for index in range(start, end):
                half = &self.halves[index]
                scale = LARGEST_SUM / total if half.count else 0
                for out in range(FIRST_HIDDEN):
                    self.slopes[index, out] = slopes[half.position if half.count else 0, out] * scale
            self.runs[self.run_count] = Run(start, end, total / LARGEST_SUM)
            start, self.run_count = end, self.run_count + 1

    def backward(
        self, int part, int tile, const float[:, :, ::1] hidden, float[:, ::1] by_input, float[:, :, ::1] by_hidden
    ):
        """Add the loss's gradient by one tile's weights to `by_input` and `by_hidden`."""
        cdef Pass job = self.pass_through(tile, by_input.shape[0], hidden)
        cdef Py_ssize_t biases = by_input.shape[0] - 1, bucket, square, column
        job.run_count, job.runs, job.slopes = self.run_count, self.runs, &self.slopes[0, 0]
        job.input_gradient, job.hidden_gradient = &by_input[0, 0], &by_hidden[0, 0, 0]
        job.scratch = <Scratch*>&self.scratch[part, 0]
        with nogil:
            backward_loops_with(self.instruction_set, &job)
            # Each half has its own king once, so those rows add up to the biases' gradient.
            for bucket in range(biases // INPUTS):
                for square in range(64):
                    for column in range(TILE):
                        by_input[biases, column] += by_input[bucket * INPUTS + 2 * KING * 64 + square, column]
