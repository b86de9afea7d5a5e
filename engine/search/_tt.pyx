"""The transposition table (TT): what earlier searches found, by position, so that none is searched twice."""

cimport cython
from libc.string cimport memset

from engine.native.system cimport allocate_aligned, free_aligned


cdef enum:
    SAMPLED_CLUSTERS = 333


@cython.final
cdef class TranspositionTable:
    def __cinit__(self, size_t megabytes):
        if not 0 < megabytes < (<size_t>-1) >> 21:
            raise MemoryError
        self.clusters.first = <Cluster*>allocate_aligned(megabytes << 20)
        if not self.clusters.first:
            raise MemoryError
        self.clusters.count = (megabytes << 20) // sizeof(Cluster)
        self.clear()

    def __dealloc__(self):
        free_aligned(self.clusters.first)

    def clear(self):
        with nogil:
            memset(self.clusters.first, 0, self.clusters.count * sizeof(Cluster))
        self.clusters.age = 0

    def new_search(self):
        """Begin a new search. The entries of earlier ones still count, but give way sooner."""
        self.clusters.age = (self.clusters.age + 1) % AGES

    def permille_full(self):
        """How much of the table the present search has written, from a sample."""
        cdef int index, way, used = 0
        cdef uint64_t word
        for index in range(SAMPLED_CLUSTERS):
            for way in range(WAYS):
                word = shared_load(&self.clusters.first[index].entries[way])
                used += word != 0 and stored_age(word) == self.clusters.age
        return used * 1000 // (SAMPLED_CLUSTERS * WAYS)
