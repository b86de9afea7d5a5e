"""Time management within the search: the hard limit at any node, and the soft one between depths."""

from libc.stdint cimport uint64_t

from engine.search.tunables cimport Tunables
from engine.native.system cimport microseconds, shared_load


# Times are microseconds. The first three cells are written by other threads while the search runs.
cdef struct Signals:
    uint64_t stop
    uint64_t pondering
    uint64_t clock_started  # when our own time began to run
    uint64_t started
    const Signals* leader  # a helper's search ends when this one must, even if its thread is waiting for a core
    bint on_clock
    uint64_t soft  # no new depth is begun after this long
    uint64_t hard  # the search is cut off after this long


cdef struct Progress:  # how the search stands after a depth
    int depth
    bint decided  # there is one move only, or a mate that more depth has not shortened
    double best_move_node_share  # the best move's share of the nodes
    int stable_depths
    int score_drop

cdef enum:
    FIRST_TIMED_DEPTH = 4  # before this, the share of nodes says nothing


cdef class Control:
    cdef Signals signals
    cdef Control leader


cdef inline bint must_stop(const Signals* signals, uint64_t now) noexcept nogil:
    if shared_load(&signals.stop) or (signals.leader and must_stop(signals.leader, now)):
        return True
    return not shared_load(&signals.pondering) and now >= shared_load(&signals.clock_started) + signals.hard


cdef inline double time_scale(const Tunables* tunables, Progress progress) noexcept nogil:
    """The factor on the soft limit. It is low for a move that took most nodes, stays best and holds its score.

    The share of nodes says most: what a longer search gains is about proportional to the share of the other moves.
    """
    cdef double by_effort = tunables.clock_effort_base - tunables.clock_effort_slope * progress.best_move_node_share
    cdef double by_stability = tunables.clock_unstable_percent - tunables.clock_stability_slope * min(
        progress.stable_depths, tunables.clock_stable_depths
    )
    cdef double by_score = 100 + <double>tunables.clock_drop_percent * progress.score_drop / tunables.clock_score_drop
    by_score = max(100.0 - tunables.clock_rise_percent, min(by_score, 100.0 + tunables.clock_drop_percent))
    return by_effort / 100 * by_stability / 100 * by_score / 100


cdef inline bint soft_limit_reached(Signals* signals, const Tunables* tunables, Progress progress) noexcept nogil:
    """Time spent pondering counts here, though not against the hard limit."""
    cdef double factor = 1
    if progress.depth >= FIRST_TIMED_DEPTH:
        factor = 0 if progress.decided else time_scale(tunables, progress)
    if not signals.on_clock or microseconds() - signals.started < signals.soft * factor:
        return False
    signals.hard = 0  # a search that ponders goes on, and moves as soon as the pondered move is played
    return not shared_load(&signals.pondering)
