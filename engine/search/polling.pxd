"""The search's two links to the outside: it polls for a reason to stop, and reports its progress."""

from engine.native.system cimport microseconds, shared_store
from engine.search._clock cimport must_stop
from engine.search.state cimport State


cdef enum:
    POLL_NODES = 512  # a fraction of a millisecond
    HEARTBEAT_MICROSECONDS = 20000
    VERBOSE_MICROSECONDS = 2000000  # before this, depths follow each other too fast for anything else to be read

cdef enum:  # events, and the two numbers that come with each
    ITERATION_DONE
    ASPIRATION_FAILED  # the bound, and the score
    CURRENT_MOVE  # the root move, and its number
    HEARTBEAT  # the listener's chance to notice Ctrl-C


cdef inline void poll(State* state) noexcept nogil:
    cdef unsigned long long now = microseconds()
    cdef unsigned long long nodes = state.nodes + state.count_other_nodes(state.worker)
    shared_store(&state.shared_nodes, state.nodes)
    shared_store(&state.shared_tablebase_hits, state.tablebase_hits)
    if nodes >= state.node_limit or must_stop(state.signals, now):
        state.stopped = True
        return
    state.next_poll = state.nodes + min(<unsigned long long>POLL_NODES, state.node_limit - nodes)
    if now >= state.next_heartbeat:
        state.next_heartbeat = now + HEARTBEAT_MICROSECONDS
        state.listener(state.worker, HEARTBEAT, 0, 0)


cdef inline void report(State* state, int event, int first, int second) noexcept nogil:
    if state.reports and (event == ITERATION_DONE or microseconds() - state.signals.started > VERBOSE_MICROSECONDS):
        state.listener(state.worker, event, first, second)
