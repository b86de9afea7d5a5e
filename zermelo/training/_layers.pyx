"""The trainer's three loops: forward, backward, and the optimiser's step.

Only about 30 inputs are set, so the first layer is sums of rows, not a matrix product. Its weights are cut into tiles
of TILE columns, and a whole run of positions goes through one tile before the next, so that the rows stay in cache.
For the same reason, and so that loops end when they are expected to, the run is sorted by king's region and pieces.
The loops are plain ones of fixed length, which the C compiler vectorises once for each instruction set.
"""

cimport cython
from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t

from engine.board._bitboards cimport pop_square
from engine.board.types cimport KING, colour_of, kind_of
from engine.network.features cimport (
    INPUTS,
    KING_SQUARES,
    MOST_PIECES,
    OUTPUT_BUCKETS,
    View,
    input_of,
    output_bucket,
    view_from,
)
from zermelo.training.records cimport Record, recorded_piece

import numpy as np

from engine.errors import InputError
from engine.network._network import KERNELS, choose_kernel


cdef extern from "processor.h" nogil:
    """
    WIDEN(forward_loops)
    WIDEN(backward_loops)
    WIDEN(step_loops)
    """
    void forward_loops_with(int instruction_set, void* job) noexcept
    void backward_loops_with(int instruction_set, void* job) noexcept
    void step_loops_with(int instruction_set, void* job) noexcept

cdef enum:
    LANES = 16
    TILE = 4 * LANES
    RUN = 8192  # positions
    MOST_PARTS = 1024
    KEPT_ONE = 65535
    SORT_KEYS = KING_SQUARES * (MOST_PIECES + 1)

TILE_COLUMNS = TILE
RUN_LENGTH = RUN
MAX_THREADS = MOST_PARTS


cdef struct Half:  # one side's view of one position
    uint16_t position  # its place in the run
    uint8_t output_row
    uint8_t count
    uint16_t rows[MOST_PIECES]

cdef struct Tile:  # where the parts of one tile are, in weights or in anything of their shape
    float* inputs  # [regions * INPUTS][TILE]
    float* biases  # [TILE]
    float* outputs  # [OUTPUT_BUCKETS][2][TILE]

cdef struct Pass:
    int count
    const Half* halves
    Tile weights
    Tile gradient
    uint16_t* activations  # [2 * RUN][TILE], as fractions of KEPT_ONE
    float* sums  # [2 * RUN][LANES], each half's part of the output before its lanes are added up
    const float* slopes  # of the loss, by each output

cdef struct Step:
    int regions
    int parts
    float** gradients  # one for each thread
    float* weights
    float* moments  # for each row of weights, and then each shared row: [2][TILE]
    float rate
    float decay
    float pull
    float limit
    float momentum
    float memory
    float epsilon


cdef void forward_loops "forward_loops"(void* job) noexcept nogil:
    cdef Pass run = (<Pass*>job)[0]
    cdef float sums[TILE]
    cdef const Half* half
    cdef const float* row
    cdef float kept_one = KEPT_ONE
    cdef Py_ssize_t index, at, column, lane
    for index in range(run.count):
        half = &run.halves[index]
        for column in range(TILE):
            sums[column] = run.weights.biases[column]
        for at in range(half.count):
            row = run.weights.inputs + half.rows[at] * <Py_ssize_t>TILE
            for column in range(TILE):
                sums[column] += row[column]
        for column in range(TILE):
            sums[column] = clipped(sums[column], 0, 1)
        for column in range(TILE):
            run.activations[index * TILE + column] = <uint16_t><int32_t>(sums[column] * kept_one)
        for column in range(TILE):
            sums[column] *= sums[column] * run.weights.outputs[half.output_row * TILE + column]
        for lane in range(LANES):
            run.sums[index * LANES + lane] += (
                sums[lane] + sums[LANES + lane] + sums[2 * LANES + lane] + sums[3 * LANES + lane]
            )


cdef void backward_loops "backward_loops"(void* job) noexcept nogil:
    cdef Pass run = (<Pass*>job)[0]
    cdef float active[TILE]
    cdef float slopes[TILE]
    cdef const Half* half
    cdef const uint16_t* kept
    cdef float* row
    cdef float slope, kept_unit = <float>1 / KEPT_ONE
    cdef Py_ssize_t index, at, column, offset
    for index in range(run.count):
        half, kept = &run.halves[index], run.activations + index * TILE
        slope, offset = run.slopes[half.position], half.output_row * TILE
        for column in range(TILE):
            active[column] = kept[column] * kept_unit
            # An activation that was clipped passes no slope back.
            slopes[column] = <uint16_t>(kept[column] if kept[column] != KEPT_ONE else 0) * kept_unit
        for column in range(TILE):
            slopes[column] *= (slope + slope) * run.weights.outputs[offset + column]
        for column in range(TILE):
            run.gradient.outputs[offset + column] += slope * active[column] * active[column]
        for column in range(TILE):
            run.gradient.biases[column] += slopes[column]
        for at in range(half.count):
            row = run.gradient.inputs + half.rows[at] * <Py_ssize_t>TILE
            for column in range(TILE):
                row[column] += slopes[column]


cdef inline float clipped(float value, float low, float high) noexcept nogil:
    value = value if value > low else low
    return value if value < high else high


cdef inline void adam(const Step* step, const float* gradient, float* moments, float* change) noexcept nogil:
    """Add Adam's change for one row. Tiny moments become zero, since denormal numbers are very slow on some chips."""
    cdef float mean, square, one = 1, tiny = 1e-30
    cdef Py_ssize_t column
    for column in range(TILE):
        mean = step.momentum * moments[column] + (one - step.momentum) * gradient[column]
        square = step.memory * moments[TILE + column] + (one - step.memory) * gradient[column] * gradient[column]
        moments[column] = mean if fabsf(mean) > tiny else 0
        moments[TILE + column] = square if square > tiny else 0
        change[column] += mean / (sqrtf(square) + step.epsilon)


cdef inline void take_gradient(const Step* step, Py_ssize_t row, float* total) noexcept nogil:
    """Add up the threads' gradients for one row, and clear them."""
    cdef float* part
    cdef Py_ssize_t index, column
    for column in range(TILE):
        total[column] = 0
    for index in range(step.parts):
        part = step.gradients[index] + row * TILE
        for column in range(TILE):
            total[column] += part[column]
            part[column] = 0


cdef inline void apply_change(const Step* step, float* weights, const float* change) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(TILE):
        weights[column] = clipped(
            weights[column] - step.rate * (change[column] + step.decay * weights[column]), -step.limit, step.limit
        )


cdef inline void step_input(const Step* step, Py_ssize_t first, float* shared_moments) noexcept nogil:
    """One input's rows in all of the king's regions.

    Each row moves by its own gradient and by the sum over all regions, and is pulled toward their mean. So a region
    that is seldom seen learns what the others know.
    """
    cdef float gradients[KING_SQUARES][TILE]
    cdef float total[TILE]
    cdef float mean[TILE]
    cdef float shared[TILE]
    cdef float change[TILE]
    cdef float share = <float>1 / step.regions
    cdef Py_ssize_t region, column, row
    for column in range(TILE):
        total[column] = mean[column] = shared[column] = 0
    for region in range(step.regions):
        row = region * INPUTS + first
        take_gradient(step, row, gradients[region])
        for column in range(TILE):
            total[column] += gradients[region][column]
            mean[column] += step.weights[row * TILE + column] * share
    if step.regions > 1:
        adam(step, total, shared_moments, shared)
    for region in range(step.regions):
        row = region * INPUTS + first
        for column in range(TILE):
            change[column] = shared[column] + step.pull * (step.weights[row * TILE + column] - mean[column])
        adam(step, gradients[region], step.moments + row * 2 * TILE, change)
        apply_change(step, step.weights + row * TILE, change)


cdef void step_loops "step_loops"(void* job) noexcept nogil:
    cdef Step step = (<Step*>job)[0]
    cdef float gradient[TILE]
    cdef float change[TILE]
    cdef Py_ssize_t row, column, rows = tile_rows(step.regions)
    for row in range(INPUTS):
        step_input(&step, row, step.moments + (rows + row) * 2 * TILE)
    for row in range(step.regions * INPUTS, rows):
        take_gradient(&step, row, gradient)
        for column in range(TILE):
            change[column] = 0
        adam(&step, gradient, step.moments + row * 2 * TILE, change)
        apply_change(&step, step.weights + row * TILE, change)


cdef inline Py_ssize_t tile_rows(int regions) noexcept nogil:
    """A tile's rows: the inputs' in each region, one of biases, and the output weights of each bucket and side."""
    return regions * INPUTS + 1 + 2 * OUTPUT_BUCKETS


cdef inline Tile tile_at(float* first, int regions) noexcept nogil:
    return Tile(first, first + regions * INPUTS * TILE, first + (regions * INPUTS + 1) * TILE)


cdef bint decode(const Record* record, const uint8_t* regions, int position, Half* halves) noexcept nogil:
    """Write the two halves of a record. False if it is no position."""
    cdef int squares[MOST_PIECES]
    cdef int kings[2]
    cdef uint64_t occupied = record.occupied
    cdef int count = 0, side, at, piece
    cdef View view
    kings[0] = kings[1] = -1
    while occupied:
        if count == MOST_PIECES:
            return False
        squares[count], piece = pop_square(&occupied), recorded_piece(record, count)
        if kind_of(piece) > KING:
            return False
        if kind_of(piece) == KING:
            kings[colour_of(piece)] = squares[count]
        count += 1
    if min(kings[0], kings[1]) < 0:
        return False
    for side in range(2):
        view = view_from(side, kings[side], regions)
        for at in range(count):
            halves[side].rows[at] = input_of(view, recorded_piece(record, at), squares[at])
        halves[side].position, halves[side].count = position, count
        halves[side].output_row = 2 * output_bucket(count) + side
    return True


cdef inline int sort_key(const Half* half) noexcept nogil:
    return half.rows[0] // INPUTS * (MOST_PIECES + 1) + half.count


cdef void sort_halves(const Half* halves, Py_ssize_t count, Half* ordered) noexcept nogil:
    """A counting sort."""
    cdef int starts[SORT_KEYS + 1]
    cdef Py_ssize_t index, key
    for key in range(SORT_KEYS + 1):
        starts[key] = 0
    for index in range(count):
        starts[sort_key(&halves[index]) + 1] += 1
    for key in range(SORT_KEYS):
        starts[key + 1] += starts[key]
    for index in range(count):
        key = sort_key(&halves[index])
        ordered[starts[key]] = halves[index]
        starts[key] += 1


def aligned_zeros(*shape):
    """Floats that start on a cache line."""
    cdef Py_ssize_t size = np.prod(shape)
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start:start + size].reshape(shape)


@cython.final
cdef class Learner:
    """One thread's share of a batch. `forward` and then `backward` add a run of positions to `gradient`."""

    cdef float[:, :, ::1] weights, own_gradient
    cdef uint16_t[:, :, ::1] activations
    cdef float[:, ::1] sums
    cdef uint8_t[:, ::1] halves  # in the order of the records, and sorted
    cdef bytes regions
    cdef int region_count, count, instruction_set
    cdef readonly object gradient

    def __cinit__(self, weights, bytes regions):
        self.weights, self.regions, self.region_count = weights, regions, max(regions) + 1
        if weights.shape[1:] != (tile_rows(self.region_count), TILE) or len(regions) != KING_SQUARES:
            raise ValueError("the weights do not fit the regions")
        self.own_gradient = self.gradient = aligned_zeros(*weights.shape)
        self.activations = aligned_zeros(len(weights), 2 * RUN, TILE // 2).view(np.uint16)
        self.sums = aligned_zeros(2 * RUN, LANES)
        self.halves = np.zeros((2, 2 * RUN * sizeof(Half)), np.uint8)
        self.instruction_set = KERNELS.index(choose_kernel())

    cdef Pass pass_through(self, int tile, const float* slopes) noexcept nogil:
        return Pass(
            2 * self.count,
            <const Half*>&self.halves[1, 0],
            tile_at(&self.weights[tile, 0, 0], self.region_count),
            tile_at(&self.own_gradient[tile, 0, 0], self.region_count),
            &self.activations[tile, 0, 0],
            &self.sums[0, 0],
            slopes,
        )

    def forward(self, const uint8_t[::1] records):
        """The outputs, without their biases, and the output bucket of each record."""
        cdef const uint8_t* regions = self.regions
        cdef Half* decoded = <Half*>&self.halves[0, 0]
        cdef Half* halves = <Half*>&self.halves[1, 0]
        cdef Py_ssize_t count = records.shape[0] // sizeof(Record), index, lane
        if count > RUN:
            raise ValueError("too many records for one run")
        cdef float[::1] outputs = np.zeros(count, np.float32)
        cdef int32_t[::1] buckets = np.empty(count, np.int32)
        cdef Pass run
        cdef float total
        self.count = 0
        with nogil:
            for index in range(count):
                if not decode(<const Record*>&records[0] + index, regions, <int>index, &decoded[2 * index]):
                    raise InputError("a record of the training data is no position")
            sort_halves(decoded, 2 * count, halves)
            self.count = <int>count
            for index in range(self.weights.shape[0]):
                run = self.pass_through(<int>index, NULL)
                forward_loops_with(self.instruction_set, &run)
            for index in range(2 * count):
                total = 0
                for lane in range(LANES):
                    total += self.sums[index, lane]
                    self.sums[index, lane] = 0
                outputs[halves[index].position] += total
                buckets[halves[index].position] = halves[index].output_row // 2
        return np.asarray(outputs), np.asarray(buckets)

    def backward(self, const float[::1] slopes):
        """Take the slope of the loss by each output of the last `forward`."""
        cdef Pass run
        cdef int tile
        if slopes.shape[0] != self.count:
            raise ValueError("one slope is needed for each output")
        with nogil:
            for tile in range(self.weights.shape[0] - 1, -1, -1):  # the last tile is still in cache
                run = self.pass_through(tile, &slopes[0])
                backward_loops_with(self.instruction_set, &run)


def step_tile(list learners, int tile, float[:, :, ::1] moments, float rate, optimiser):
    """Move one tile of the learners' weights by AdamW, and clear its gradients."""
    cdef float* gradients[MOST_PARTS]
    cdef Learner learner = learners[0]
    if len(learners) > MOST_PARTS or moments.shape[0] != learner.weights.shape[1] + INPUTS:
        raise ValueError("the moments do not fit the weights")
    for index, learner in enumerate(learners):
        gradients[index] = &learner.own_gradient[tile, 0, 0]
    cdef Step step = Step(
        learner.region_count,
        len(learners),
        &gradients[0],
        &learner.weights[tile, 0, 0],
        &moments[0, 0, 0],
        rate,
        optimiser.decay,
        optimiser.pull,
        optimiser.limit,
        optimiser.momentum,
        optimiser.memory,
        optimiser.epsilon,
    )
    with nogil:
        step_loops_with(learner.instruction_set, &step)
