"""Time management: how much of the clock a move gets, and the handle by which another thread ends a search."""

from time import sleep

cimport cython

from engine.native.system cimport shared_store


cdef uint64_t NEVER = (<uint64_t>1) << 60
# Seconds that are never planned for. A busy machine can hold a process up for this long, however short its search.
RESERVE_SECONDS = 0.3
# With next to nothing on the clock, the reserve would eat the whole plan: this share of what is left is still used.
LEAST_SHARE = 0.15
# An increment of this share of the clock, beyond the overhead, shortens the horizon as far as it goes.
LARGE_INCREMENT = 0.01
# Work ahead of the search may use this share of a fixed time, or of the clock.
PRELUDE_OF_MOVE_TIME, PRELUDE_OF_CLOCK = 0.9, 0.1
HOLD_POLL_SECONDS = 0.001


def budget(double time_left, double increment, moves_to_go, double overhead, int ply, tunables):
    """The soft and the hard limit, in seconds. The increment comes after the move, so it never raises the ceiling."""
    usable, net_increment = max(0.0, time_left - overhead), max(0.0, increment) - overhead
    # Most games are decided early. With an increment to play a long ending on, less need be saved for one.
    increment_weight = net_increment / max(net_increment, usable * LARGE_INCREMENT) if net_increment > 0 else 0
    horizon = tunables["clock_horizon"] * (1 - increment_weight * tunables["clock_increment_percent"] / 100)
    # The opening's moves decide less than the middlegame's, and more moves are still to come.
    horizon *= 1 + tunables["clock_opening_percent"] / 100 * max(0.0, 1 - <double>ply / tunables["clock_opening_plies"])
    moves = min(moves_to_go, horizon) if moves_to_go and moves_to_go > 0 else horizon
    planned = usable - RESERVE_SECONDS + net_increment * (moves - 1)
    share = max(planned, usable * LEAST_SHARE) / moves
    most = min(usable * tunables["clock_most_percent"] / 100, max(usable - RESERVE_SECONDS, usable * LEAST_SHARE))
    hard = min(share * tunables["clock_hard_percent"] / 100, most)
    return min(share * tunables["clock_soft_percent"] / 100, hard), hard


cdef tuple budget_of(request, tunables):
    ply = request.board.ply
    return budget(request.time_left, request.increment, request.moves_to_go, request.overhead, ply, tunables)


def pre_search_seconds(request):
    """How long slow work ahead of the search, such as probing tables in Python, may take."""
    shares = (request.move_time, PRELUDE_OF_MOVE_TIME), (request.time_left, PRELUDE_OF_CLOCK)
    allowed = [(time - request.overhead) * share for time, share in shares if time is not None and not request.infinite]
    return min(allowed, default=float("inf"))


def at_fixed_time(request, tunables, double time_scale):
    """The request with a fixed time in place of its clock: `time_scale` times the soft limit, at most the hard."""
    if request.time_left is None:
        return request
    soft, hard = budget_of(request, tunables)
    seconds = min(soft * time_scale, hard) + request.overhead
    seconds = seconds if request.move_time is None else min(seconds, request.move_time)
    return request._replace(time_left=None, move_time=seconds)


def share_of(request, double share):
    """A request without a clock, with only this share of its time and of its nodes."""
    if request.nodes is not None:
        request = request._replace(nodes=int(min(request.nodes, NEVER) * share))
    if request.move_time is not None:
        request = request._replace(move_time=request.overhead + (request.move_time - request.overhead) * share)
    return request


cdef uint64_t to_microseconds(double seconds) noexcept:
    return <uint64_t>max(0.0, min(seconds * 1e6, <double>NEVER))


@cython.final
cdef class Control:
    """The handle on one search. Its time runs from when this is made, and a signal sent early is not lost."""

    def __cinit__(self, bint ponder=False, Control leader=None):
        self.leader, self.signals.leader = leader, &leader.signals if leader is not None else NULL
        self.signals.started = self.signals.clock_started = microseconds()
        self.signals.pondering = ponder
        self.signals.soft = self.signals.hard = NEVER

    def stop(self):
        shared_store(&self.signals.stop, True)

    def ponderhit(self):
        """The opponent has played the move pondered on, so our clock runs from now."""
        if self.pondering:
            shared_store(&self.signals.clock_started, microseconds())
            shared_store(&self.signals.pondering, False)

    def plan(self, request, tunables):
        """Set the limits from the request's times, before the search begins."""
        cdef Signals* signals = &self.signals
        signals.soft = signals.hard = NEVER
        signals.on_clock = request.time_left is not None and not request.infinite
        if signals.on_clock:
            soft, hard = budget_of(request, tunables)
            signals.soft, signals.hard = to_microseconds(soft), to_microseconds(hard)
        if request.move_time is not None and not request.infinite:
            signals.hard = min(signals.hard, to_microseconds(request.move_time - request.overhead))

    def is_overdue(self, request):
        """Whether a search of this request, which has no clock, would be cut off as soon as it began."""
        self.plan(request, None)
        return must_stop(&self.signals, microseconds())

    def hold(self, bint infinite):
        """Wait for as long as an answer would be too early."""
        while (infinite or self.pondering) and not self.stopped:
            sleep(HOLD_POLL_SECONDS)

    @property
    def stopped(self):
        return shared_load(&self.signals.stop) != 0

    @property
    def expired(self):
        """Whether a search would end at once: it is stopped, or its time is up."""
        return must_stop(&self.signals, microseconds())

    @property
    def pondering(self):
        return shared_load(&self.signals.pondering) != 0

    @property
    def seconds(self):
        return (microseconds() - self.signals.started) / 1e6
