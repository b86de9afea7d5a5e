"""When a search ends: by its time limits, or by a word from another thread."""

cimport cython

from engine.native.system cimport shared_store


cdef uint64_t NEVER = (<uint64_t>1) << 60


cdef uint64_t to_microseconds(seconds) except? 1:
    return NEVER if seconds is None else <uint64_t>max(0.0, min(<double>seconds * 1e6, <double>NEVER))


@cython.final
cdef class Control:
    """The handle on one search. Its time runs from when this is made, and a signal sent early is not lost."""

    def __cinit__(self, bint ponder=False):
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

    def allow(self, soft, hard):
        """Set the limits, in seconds or None, before the search begins."""
        self.signals.soft, self.signals.hard = to_microseconds(soft), to_microseconds(hard)

    @property
    def stopped(self):
        return shared_load(&self.signals.stop) != 0

    @property
    def pondering(self):
        return shared_load(&self.signals.pondering) != 0

    @property
    def seconds(self):
        return (microseconds() - self.signals.started) / 1e6
