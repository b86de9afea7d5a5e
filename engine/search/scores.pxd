"""The scale of scores. Beyond any evaluation lie tablebase wins, and beyond those mates, the nearer the higher."""

from engine.board.types cimport MAX_PLY


cdef enum:
    DRAW = 0
    INFINITE = 32001
    NO_SCORE = 32002
    MATE = 32000
    SLOWEST_MATE = MATE - MAX_PLY
    TABLEBASE_WIN = SLOWEST_MATE - 1
    PROVEN = TABLEBASE_WIN - MAX_PLY
    PER_SEE_UNIT = 2  # about what the evaluation makes of a hundredth of a pawn

# What a score says of the true one. EXACT is both.
cdef enum:
    NO_BOUND = 0
    UPPER_BOUND = 1
    LOWER_BOUND = 2
    EXACT = 3


cdef inline bint is_proven(int score) noexcept nogil:
    return score >= PROVEN or score <= -PROVEN


cdef inline bint bound_passes(int bound, int score, int threshold) noexcept nogil:
    """Whether the true score is known to lie on the same side of the threshold as this one."""
    return bound & (LOWER_BOUND if score >= threshold else UPPER_BOUND) != 0
