"""A search that runs on its own thread while the caller reads what it finds."""

import os
import threading
import weakref
from collections import deque
from typing import Self

from chess.engine import (
    AnalysisComplete,
    BestMove,
    EngineTerminatedError,
    Info,
    InfoDict,
    SimpleAnalysisResult,
    SimpleEngine,
)

from engine.searcher import Control, PvLine, Request, Searcher
from zermelo.api._convert import chess_move
from zermelo.api.translation import best_move, infos
from zermelo.jobs.executors import WAIT_SECONDS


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
        return self.multipv[0]

    @property
    def multipv(self) -> list[InfoDict]:
        with self._changed:
            return [info.copy() for info in self._latest]

    def stop(self) -> None:
        self._control.stop()

    def wait(self) -> BestMove:
        with self._changed:
            while self._outcome is None:
                self._changed.wait(WAIT_SECONDS)
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def would_block(self) -> bool:
        with self._changed:
            return not self._unread and self._outcome is None

    def empty(self) -> bool:
        return not self._unread

    def get(self) -> InfoDict:
        if info := self.next():
            return info
        raise AnalysisComplete

    def next(self) -> InfoDict | None:
        with self._changed:
            while self.would_block():
                self._changed.wait(WAIT_SECONDS)
            if self._unread:
                return self._unread.popleft()
        self.wait()
        return None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> InfoDict:
        return next(iter(self.next, None))

    def _post(self, reports: list[InfoDict], outcome: BestMove | BaseException | None) -> None:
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
            self._outcome = outcome
            self._changed.notify_all()


def search_for(reader: weakref.ref[Analysis], searcher: Searcher, wanted: Info, request: Request) -> None:
    """The search must not keep its reader alive, which keeps the engine alive, whose end stops the search."""

    def post(reports: list[InfoDict], outcome: BestMove | BaseException | None = None) -> None:
        if analysis := reader():
            analysis._post(reports, outcome)

    def on_lines(lines: list[PvLine]) -> None:
        post(infos(searcher, request.board, lines, wanted))

    def on_move(depth: int, move: int, number: int) -> None:
        current = chess_move(move, request.board.chess960)
        post([{"depth": depth, "currmove": current, "currmovenumber": number}] if wanted else [])

    try:
        lines = searcher.search(request._replace(on_lines=on_lines, on_move=on_move))
        post(infos(searcher, request.board, lines, wanted), best_move(request.board, lines[0]))
    except BaseException as error:  # The reader raises it, who would otherwise wait for ever.
        post([], error)
