"""Seeded choices, so that a shard follows from its seed."""

from libc.stdint cimport uint64_t

from engine.board.types cimport next_random


cdef inline int below(uint64_t* seed, int bound) noexcept nogil:
    return <int>((next_random(seed) >> 32) * bound >> 32)


cdef inline int between(uint64_t* seed, int least, int most) noexcept nogil:
    return least + below(seed, most - least + 1)


cdef inline bint chance(uint64_t* seed, int percent) noexcept nogil:
    return below(seed, 100) < percent
