from engine.search.state cimport State


cdef struct Goal:  # when iterative deepening may end of its own accord
    int depth
    int mate_plies  # a mate this near ends it; 0 for none

cdef void iterative_deepening(State* state, Goal goal, bint pruning) noexcept nogil
