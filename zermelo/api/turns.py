"""Who has the searcher: one call at a time, and between calls perhaps a search in the background."""

import os
import threading
import weakref
from collections.abc import Callable

from chess.engine import EngineTerminatedError

from engine.searcher import Control, Request
from engine.threads.spawn import start_thread

_all: "weakref.WeakSet[Turns]" = weakref.WeakSet()


def _after_fork() -> None:
    """A child has none of its parent's threads, so whoever held a turn or searched there is gone."""
    for turns in _all:
        turns._vacate()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class Stopper:
    """Ends the search of a call that waits in a queue, whether that search has begun or not."""

    def __init__(self) -> None:
        self.stopped = False
        self.control = Control()

    def stop(self) -> None:
        self.stopped = True
        self.control.stop()


class Turns:
    """A context manager that gives its caller the searcher alone.

    Callers wait for each other, so that each gets a whole answer. What might never end by itself gives way instead:
    a search in the background, and one without a limit.
    """

    def __init__(self) -> None:
        self.closed = False
        self.stopper = Stopper()  # of the call in hand
        self._vacate()
        _all.add(self)

    def _vacate(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[None] = []  # an item for each caller that waits: appending and popping are atomic
        self._control = Control()
        self._gives_way = False
        self._background: threading.Thread | None = None

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            self.join_queue()
            try:
                self._lock.acquire()
            finally:
                self.leave_queue()
        try:
            self.check_open()
            if self._background is not None:
                self._end_background()
        except BaseException:
            self._lock.release()
            raise

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def check_open(self) -> None:
        if self.closed:
            raise EngineTerminatedError("the engine has been closed")

    def begin(self, request: Request, background: bool = False) -> None:
        """Name the next search. Only the holder of the turn may. A mate that is looked for may not be there."""
        gives_way = background or not (request.depth or request.nodes or request.timed)
        self._gives_way = False
        control = self._control = self.stopper.control = request.control
        self._gives_way = gives_way
        # Another thread that came a moment ago has stopped the last control instead of this one.
        if self.closed or self.stopper.stopped or (gives_way and self._waiting):
            control.stop()

    def run_in_background(self, search: Callable[[], object], name: str) -> None:
        """The search, which is the one last begun, goes on after the turn and until the next."""
        self._background = start_thread(search, name)

    def close(self, timeout: float | None = None) -> None:
        """It takes no turn, so that another thread or a signal handler can end a search with it."""
        self.closed = True
        self._end_background(timeout)

    def join_queue(self) -> None:
        self._waiting.append(None)
        control = self._control
        if self._gives_way:
            control.stop()

    def leave_queue(self) -> None:
        self._waiting.pop()

    def _end_background(self, timeout: float | None = None) -> None:
        self._control.stop()
        thread = self._background
        if thread is not None and thread is not threading.current_thread():
            thread.join(timeout)
        if timeout is None:
            self._background = None
