"""Reviewing a library's games in the background, the newest first.

The queue is the library itself, so it outlasts a restart. The search runs in a child process, which leaves the caller's
Python free. A lock file, which the system releases when its holder dies, lets one process at a time review a library.
"""

import logging
import os
import threading
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypedDict

import filelock
from chess.engine import ConfigMapping, Limit

from engine.errors import InputError
from zermelo.api.engine import NO_OPTIONS
from zermelo.game_review.reviewer import DEFAULT_LIMIT, analyse_game
from zermelo.jobs.processes import run_in_child
from zermelo.jobs.workers import Workers
from zermelo.library.database import NotFoundError
from zermelo.library.games import Library

LOOK_SECONDS = 1.0  # between looks for games that another process has added
PROGRESS_SECONDS = 0.5

_log = logging.getLogger(__name__)


class ReviewProgress(TypedDict):
    waiting: int  # with the game in hand
    done: int
    failed: int
    game: int | None  # the one in hand
    share: float  # of that game, from 0 to 1


def progress(library: Library) -> ReviewProgress:
    """It is the same in each process that has the library open."""
    counts = {row[0]: row[1] for row in library.query("SELECT review, count(*) FROM games GROUP BY review")}
    game_id, share = library.setting("reviewing") or (None, 0.0)
    if not library.value("SELECT 1 FROM games WHERE id = ? AND review = 'waiting'", [game_id]):
        game_id, share = None, 0.0
    waiting, done, failed = (counts.get(review, 0) for review in ("waiting", "done", "failed"))
    return ReviewProgress(waiting=waiting, done=done, failed=failed, game=game_id, share=share)


class BackgroundReviews:
    """Reviews while the block runs. Leaving it abandons the game in hand. Reviews that failed are tried once more."""

    def __init__(self, library: Library, limit: Limit = DEFAULT_LIMIT, options: ConfigMapping = NO_OPTIONS) -> None:
        self._library, self._limit, self._options = library, limit, dict(options)
        self._turn = filelock.FileLock(f"{os.path.realpath(library.path)}.lock", blocking=False)
        self._news = threading.Event()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="zermelo reviews", daemon=True)

    def __enter__(self) -> Self:
        self._library.query("UPDATE games SET review = 'waiting', review_error = NULL WHERE review = 'failed'")
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self.wake()
        self._thread.join()

    def wake(self) -> None:
        """Call it after adding games, so that the first starts at once."""
        self._news.set()

    def _run(self) -> None:
        warned = ""
        while not self._is_closed:
            try:
                if self._next_game():
                    with suppress(filelock.Timeout), self._turn:
                        self._review_waiting()
            except (InputError, OSError) as error:
                if warned != str(error):
                    _log.warning("cannot review games: %s", warned := str(error))
            self._wait()

    def _review_waiting(self) -> None:
        """Until none is left or one fails. Then the child ends, and its memory is free."""
        with closing(Workers(lambda: 1, run_in_child)) as child:
            while not self._is_closed and (game_id := self._next_game()):
                job = child.submit(review_stored_game, self._library.path, game_id, self._limit, self._options)
                if error := self._error_of(job):
                    _log.warning("cannot review game %d: %s", game_id, error)
                    self._library.query(
                        "UPDATE games SET review = 'failed', review_error = ? WHERE id = ? AND review = 'waiting'",
                        [error, game_id],
                    )
                    return

    def _error_of(self, job: Future[None]) -> str:
        job.add_done_callback(lambda _: self.wake())
        while not (job.done() or self._is_closed):
            self._wait()
        error = None if self._is_closed else job.exception()
        return (str(error) or type(error).__name__) if error else ""

    def _next_game(self) -> int | None:
        query = "SELECT id FROM games WHERE review = 'waiting' ORDER BY asked DESC, played DESC, id DESC LIMIT 1"
        game_id: int | None = self._library.value(query)
        return game_id

    def _wait(self) -> None:
        self._news.wait(LOOK_SECONDS)
        self._news.clear()


def review_stored_game(path: Path, game_id: int, limit: Limit, options: ConfigMapping) -> None:
    """Reviews one game and stores the result. A game that is deleted meanwhile is passed over."""
    with Library(path) as library, suppress(NotFoundError):
        done, told = 0.0, -PROGRESS_SECONDS

        def advance(share: float) -> None:
            nonlocal done, told
            done += share
            if time.monotonic() - told >= PROGRESS_SECONDS:
                library.set_setting("reviewing", [game_id, round(min(done, 1.0), 2)])
                told = time.monotonic()

        if known := library.review(game_id):  # The player's rating has changed.
            game, analysis = known.game, known.report.analysis
        else:
            advance(0.0)
            game = library.game(game_id)
            analysis = analyse_game(game.board(), list(game.mainline_moves()), limit, options, advance)
        library.store_review(game_id, game, analysis)
