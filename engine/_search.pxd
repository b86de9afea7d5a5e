from engine.search.state cimport State


cdef void iterative_deepening(State* state, int last_depth, bint pruning) noexcept nogil
