from libc.stdint cimport uint16_t

from engine.human.scene cimport Candidate, Scene


cdef enum:  # how many inputs are on, of each kind
    POSITION_FACTS = 56
    MOVE_FACTS = 48

cdef void describe_position(const Scene* scene, int ply, uint16_t* inputs) noexcept nogil
cdef void describe_move(const Scene* scene, const Candidate* candidate, uint16_t* inputs) noexcept nogil
