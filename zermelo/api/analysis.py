"""A search that runs on its own thread while the caller reads what it finds."""

import os
import threading
from collections import deque
from collections.abc import Iterable
from types import TracebackType
from typing import Self

from chess.engine import AnalysisComplete, BestMove, EngineTerminatedError, InfoDict, SimpleAnalysisResult, SimpleEngine

from engine.searcher import Control


class Analysis(SimpleAnalysisResult):
    """What `Engine.analysis` returns: iterate over it for each report, and leave its `with` block to stop it."""

    def __init__(self, simple_engine: SimpleEngine, control: Control) -> None:
        self.simple_engine = simple_engine
        self._control = control
        self._condition, self._process = threading.Condition(), os.getpid()
        self._unread: deque[InfoDict] = deque()
        self._latest: list[InfoDict] = [{}]
        self._outcome: BestMove | BaseException | None = None

    @property
    def _changed(self) -> threading.Condition:
        """In a forked child the search is not running, so there it has ended with what it had found."""
        if self._process != os.getpid():
            self._condition, self._process = threading.Condition(), os.getpid()
            self._outcome = self._outcome or EngineTerminatedError("the analysis runs in the parent of this process")
        return self._condition

    @property
    def info(self) -> InfoDict:
        """All that is known of the best line."""
        return self.multipv[0]

    @property
    def multipv(self) -> list[InfoDict]:
        """All that is known of each line, best first."""
        with self._changed:
            return [info.copy() for info in self._latest]

    def stop(self) -> None:
        self._control.stop()

    def wait(self) -> BestMove:
        """Block until the search has ended."""
        with self._changed:
            while self._outcome is None:
                self._changed.wait()
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def would_block(self) -> bool:
        """Whether `get` would have to wait."""
        with self._changed:
            return not self._unread and self._outcome is None

    def empty(self) -> bool:
        """Whether every report so far has been read."""
        return not self._unread

    def get(self) -> InfoDict:
        """The next report. Raises AnalysisComplete when there will be no more."""
        info = self.next()
        if info is None:
            raise AnalysisComplete
        return info

    def next(self) -> InfoDict | None:
        """The next report, or None when there will be no more."""
        with self._changed:
            while self.would_block():
                self._changed.wait()
            if self._unread:
                return self._unread.popleft()
        self.wait()
        return None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> InfoDict:
        info = self.next()
        if info is None:
            raise StopIteration
        return info

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, exc_type: type[BaseException] | None, exc_value: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.stop()

    def _post(self, reports: Iterable[InfoDict]) -> None:
        with self._changed:
            for info in filter(None, reports):
                number = info.get("multipv", 1)
                self._latest += [{} for _ in range(number - len(self._latest))]
                latest = self._latest[number - 1]
                if "score" in info:
                    latest.pop("lowerbound", None)
                    latest.pop("upperbound", None)
                latest.update(info)
                self._unread.append(info)
            self._changed.notify_all()

    def _finish(self, outcome: BestMove | BaseException) -> None:
        with self._changed:
            self._outcome = outcome
            self._changed.notify_all()
