"""Who has the searcher: one call at a time, and between calls perhaps a search in the background."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future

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


class Turns:
    """Callers wait for each other, so that each gets a whole answer.

    What might never end by itself gives way instead: a search in the background, and one without a limit.
    """

    def __init__(self) -> None:
        self.closed = False
        self.cancellation: Future[None] | None = None  # Cancelling it ends the searches of the call in hand.
        self._vacate()
        _all.add(self)

    def _vacate(self) -> None:
        self.queue: set[object] = set()
        self._lock = threading.Lock()
        self._latest = self._giving_way = Control()
        self._background: threading.Thread | None = None

    def join_queue(self, caller: object) -> None:
        self.queue.add(caller)
        self._giving_way.stop()

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        """The caller has the searcher alone in this block."""
        caller = object()
        try:
            self.join_queue(caller)
            with self._lock:
                self.queue.discard(caller)
                self.check_open()
                self._join_background()
                yield
        finally:
            self.queue.discard(caller)

    def check_open(self) -> None:
        if self.closed:
            raise EngineTerminatedError("the engine has been closed")

    def begin(self, request: Request, background: bool = False) -> None:
        """The holder of the turn names its next search. A mate is no limit, since it may not be there."""
        control = self._latest = request.control
        if background or not (request.depth or request.nodes or request.timed):
            self._giving_way = control
        # A thread that came a moment ago has stopped the last control instead of this one.
        if self.closed or (self.queue and control is self._giving_way):
            control.stop()
        if self.cancellation:
            self.cancellation.add_done_callback(lambda _: control.stop())

    def run_in_background(self, search: Callable[[Request], object], request: Request, name: str) -> None:
        """The search goes on after this turn, and until the next."""
        self.begin(request, background=True)
        self._background = start_thread(lambda: search(request), name)

    def close(self, timeout: float | None = None) -> None:
        """It takes no turn, so that another thread or a signal handler can end a search with it."""
        self.closed = True
        self._latest.stop()
        self._join_background(timeout)

    def _join_background(self, timeout: float | None = None) -> None:
        if self._background and self._background is not threading.current_thread():
            self._background.join(timeout)
