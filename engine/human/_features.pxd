from libc.stdint cimport uint16_t

from engine.human.root cimport Candidate, Root


cdef enum:  # how many features are active at a time
    ACTIVE_POSITION_FEATURES = 56
    ACTIVE_MOVE_FEATURES = 48

cdef void position_features(const Root* root, int ply, uint16_t* indices) noexcept nogil
cdef void move_features(const Root* root, const Candidate* candidate, uint16_t* indices) noexcept nogil
