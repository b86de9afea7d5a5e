"""The commands that wait their turn, and the signals that cannot wait: `stop`, `ponderhit` and `isready`."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Literal

from engine.searcher import Control

# What ends a task if nobody stops it: one of its limits, a mate that may not exist, nothing, or being done.
End = Literal["limit", "mate", "never", "done"]
Action = Callable[[], object]


class Task:
    """Work that takes a while, and that `stop` can end even before it has begun. It returns its closing lines."""

    def __init__(self, work: Callable[[Control], list[str]], end: End, ponder: bool = False) -> None:
        self.work = work
        self.end = end
        self.control = Control(ponder)
        self.waits_for_another = False
        self._begun = False

    def begin(self) -> None:
        """The client's clock has run since it said `go`, unless it knew that an earlier search came first."""
        if self.waits_for_another and not self.control.stopped:
            self.control = Control(self.control.pondering)
        self._begun = True

    @property
    def seconds_running(self) -> float:
        return self.control.seconds if self._begun else 0.0


class CommandQueue:
    """One thread adds actions and tasks and sends signals; another runs them in order."""

    def __init__(self, say: Callable[..., object]) -> None:
        self._say = say
        self._changed = threading.Condition(threading.Lock())
        self._waiting: deque[Action | Task] = deque()
        # Tasks that are not finished, and those of them that each signal has yet to reach. So no signal rescans.
        self._unfinished = 0
        self._unstopped: set[Task] = set()
        self._pondering: set[Task] = set()
        self._pings: set[object] = set()  # one for each `isready` that has no answer yet
        self._in_task = False
        self._closed = False

    def add(self, item: Action | Task) -> None:
        with self._changed:
            if isinstance(item, Task):
                item.waits_for_another = self._unfinished > 0
                self._unfinished += 1
                self._unstopped.add(item)
                self._pondering.add(item)
            self._waiting.append(item)
            self._changed.notify()

    def ping(self) -> None:
        """Say `readyok` once all earlier commands are done, or as soon as a task is what holds it up."""
        with self._changed:
            if not self._in_task:
                self._pings.add(ping := object())
                self._waiting.append(lambda: self._answer(ping))
                self._changed.notify()
                return
        self._say("readyok")

    def _answer(self, ping: object) -> None:
        if ping in self._pings:  # Otherwise a task came first, and it was answered then.
            self._pings.remove(ping)
            self._say("readyok")

    def stop(self, which: Callable[[Task], bool] = lambda _: True) -> None:
        """A `stop` is for every `go` before it, so none of them can be left waiting for another."""
        with self._changed:
            stopped = set(filter(which, self._unstopped))
            self._unstopped = self._unstopped - stopped
            for task in stopped:
                task.control.stop()

    def ponderhit(self) -> None:
        with self._changed:
            hit, self._pondering = self._pondering, set()
            for task in hit:
                task.control.ponderhit()

    def close(self) -> None:
        """Nothing more will be added."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def run_next(self) -> bool:
        """Wait for the next item and run it. False when there will be no more."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if not self._waiting:
                return False
            item = self._waiting.popleft()
        if isinstance(item, Task):
            self._run_task(item)
        else:
            item()
        return True

    def _run_task(self, task: Task) -> None:
        with self._changed:
            self._in_task = True
            task.begin()
            pings, self._pings = self._pings, set()
        for _ in pings:
            self._say("readyok")
        try:
            closing = task.work(task.control)
        finally:
            with self._changed:
                self._in_task = False
                self._unfinished -= 1
                self._unstopped.discard(task)
                self._pondering.discard(task)
        # Only now, so that whatever the client sends in reply finds the task over.
        self._say(*closing)
