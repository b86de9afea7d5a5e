"""AdamW with a factoriser, for weights that come in buckets: king buckets at the input, output buckets after it.

Each weight moves by its own gradient and by the sum over all buckets, and is pulled toward their mean. So a bucket that
is seldom seen learns what the others know.
"""

from libc.math cimport fabsf, rintf, sqrtf
from libc.stdint cimport int16_t

from engine.native.kernels cimport PAIRED_ONE
from engine.eval.nnue.features cimport KING_SQUARES
from zermelo.training.tiles cimport TILE

from engine.eval.nnue._network import KERNELS, choose_kernel


cdef extern from "processor.h" nogil:
    """
    WIDEN(step_loops)
    """
    void step_loops_with(int instruction_set, void* job) noexcept

cdef struct Optimiser:
    float rate
    float beta1
    float beta2
    float epsilon
    float decay
    float pull
    float limit
    float multiple

cdef struct Update:  # all arrays are rows of TILE numbers
    Optimiser optimiser
    Py_ssize_t buckets
    Py_ssize_t rows  # in each bucket
    float* weights
    float* gradient
    float* moments  # for each row: [mean or square][TILE]
    float* shared_moments
    int16_t* integers  # or NULL


cdef inline float clipped(float value, float low, float high) noexcept nogil:
    value = value if value > low else low
    return value if value < high else high


cdef inline void adam(const Optimiser* optimiser, const float* gradient, float* moments, float* change) noexcept nogil:
    """Add Adam's change for one row. Tiny moments become zero, since denormal numbers are very slow on some chips."""
    cdef float mean, square, one = 1, tiny = 1e-30, beta1 = optimiser.beta1, beta2 = optimiser.beta2
    cdef Py_ssize_t column
    for column in range(TILE):
        mean = beta1 * moments[column] + (one - beta1) * gradient[column]
        square = beta2 * moments[TILE + column] + (one - beta2) * gradient[column] * gradient[column]
        moments[column] = mean if fabsf(mean) > tiny else 0
        moments[TILE + column] = square if square > tiny else 0
        change[column] += mean / (sqrtf(square) + optimiser.epsilon)


cdef inline void step_row(const Update* update, Py_ssize_t first) noexcept nogil:
    """One row, in all of the buckets."""
    cdef const Optimiser* optimiser = &update.optimiser
    cdef float gradients[KING_SQUARES][TILE]
    cdef float total[TILE]
    cdef float mean[TILE]
    cdef float shared[TILE]
    cdef float change[TILE]
    cdef float weights[TILE]
    cdef float share = <float>1 / update.buckets, scale = PAIRED_ONE / optimiser.multiple
    cdef Py_ssize_t bucket, column, at
    for column in range(TILE):
        total[column] = mean[column] = shared[column] = 0
    for bucket in range(update.buckets):
        at = (bucket * update.rows + first) * TILE
        for column in range(TILE):
            gradients[bucket][column] = update.gradient[at + column]
            total[column] += gradients[bucket][column]
            mean[column] += update.weights[at + column] * share
        for column in range(TILE):
            update.gradient[at + column] = 0
    if update.buckets > 1:
        adam(optimiser, total, update.shared_moments + first * 2 * TILE, shared)
    for bucket in range(update.buckets):
        at = (bucket * update.rows + first) * TILE
        for column in range(TILE):
            weights[column] = update.weights[at + column]
            change[column] = (
                shared[column] + optimiser.pull * (weights[column] - mean[column]) + optimiser.decay * weights[column]
            )
        adam(optimiser, gradients[bucket], update.moments + 2 * at, change)
        for column in range(TILE):
            weights[column] -= optimiser.rate * change[column]
            weights[column] = clipped(weights[column], -optimiser.limit, optimiser.limit)
            update.weights[at + column] = weights[column]
        if update.integers:
            for column in range(TILE):
                update.integers[at + column] = <int16_t><int>(rintf(weights[column] * scale) * optimiser.multiple)


cdef void step_loops "step_loops"(void* job) noexcept nogil:
    cdef Update update = (<Update*>job)[0]
    cdef Py_ssize_t row
    for row in range(update.rows):
        step_row(&update, row)


def take_step(
    optimiser,
    int buckets,
    float[:, ::1] weights,
    float[:, ::1] gradient,
    float[:, :, ::1] moments,
    float[:, :, ::1] shared_moments,
    int16_t[:, ::1] integers=None,
):
    """Move the weights, round them into `integers`, and clear their gradient."""
    cdef Py_ssize_t size = weights.size, rows = size // (buckets * TILE)
    cdef int instruction_set = KERNELS.index(choose_kernel())
    sizes = {size, buckets * rows * TILE, gradient.size, moments.size // 2, size if integers is None else integers.size}
    if len(sizes) > 1 or buckets > KING_SQUARES or (buckets > 1 and shared_moments.shape[0] != rows):
        raise ValueError("the arrays do not fit each other")
    cdef Update update = Update(
        optimiser._asdict(),
        buckets,
        rows,
        &weights[0, 0],
        &gradient[0, 0],
        &moments[0, 0, 0],
        &shared_moments[0, 0, 0],
        NULL,
    )
    if integers is not None:
        update.integers = &integers[0, 0]
    with nogil:
        step_loops_with(instruction_set, &update)
