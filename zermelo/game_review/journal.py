"""The analyses of a review's finished games, kept so that `--resume` need not search them again.

Journals are in the user's state folder: a review may have no output file to lie beside, and its input's folder may be
read-only. There is one for each file and settings. A game is known by its text, so the file may be mended or grow.
"""

import hashlib
import json
import logging
import os
import shlex
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self

import chess.pgn
import platformdirs

from engine.errors import InputError
from zermelo.display.notation import counted
from zermelo.formats.pgn import GameText
from zermelo.formats.text import name_of
from zermelo.game_review.evaluation import GameAnalysis
from zermelo.jobs.dependencies import differences, of_options, this_build
from zermelo.jobs.journal import Journal, read_dependencies

if TYPE_CHECKING:
    from zermelo.game_review.batch import FileReview

KEEP = "keep"  # the key of a piece that keeps its journal from being deleted
SQLITE_NAME = "reviews.sqlite"  # the second release's journal, format 1
NAME_DIGITS = 16

_log = logging.getLogger(__name__)


class ReviewJournal:
    """A context manager. The journal is deleted when the block ends well, unless any run of it has asked to `keep` it.

    `tell` is told what there is to resume. If the journal cannot be used, that is logged, and the review goes on.
    """

    def __init__(
        self, review: "FileReview", *, resume: bool, keep: bool = False, tell: Callable[[str], None] = _log.info
    ) -> None:
        limit, player = review.limit, review.player and review.player.lower()
        self._flags = {"--depth": limit.depth, "--nodes": limit.nodes, "--time": limit.time, "--player": player}
        self._file, self._options = review.path, review.options
        self._resume, self._keep, self._tell = resume, keep, tell
        self._depends_on = {"Zermelo": this_build(), **self._flags, **of_options(self._options)}
        self._state = platformdirs.user_state_path("zermelo", appauthor=False)
        self._prefix = _digest(os.path.abspath(self._file))[:NAME_DIGITS]
        self._path = self._state / "reviews" / f"{self._prefix}-{_digest(self._depends_on)[:NAME_DIGITS]}.journal"
        self._journal: Journal | None = None

    def __enter__(self) -> Self:
        with self._guarded():
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Even a new start adds to the file, so that forgetting --resume loses nothing.
            self._journal = Journal(self._path, self._depends_on, resume=True)
        others = []
        if self._resume and not self._game_count():
            others = [*self._import_sqlite(), *self._other_runs()]
        if count := self._game_count():
            games = counted(count, "finished game")
            self._tell(
                f"Going on after {games}." if self._resume else f"Starting again; --resume would go on after {games}."
            )
        elif others:
            self._close(is_done=False)
            raise InputError(
                f"the review of {name_of(self._file)} is from another run: {', or '.join(others)}; "
                "give the same to resume it, or leave out --resume to start again"
            )
        elif self._resume:
            self._tell("No finished game of this review was kept, so it starts from the first.")
        if self._keep:
            self._add(KEEP, True)
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is KeyboardInterrupt and (count := self._game_count()):
            self._tell(f"Stopped after {counted(count, 'finished game')}. To go on, add --resume to the same command.")
        self._close(is_done=not error)

    def find(self, text: GameText, game: chess.pgn.Game) -> GameAnalysis | None:
        if not (self._resume and self._journal):
            return None
        data = self._journal.get(_game_key(text))
        return data and GameAnalysis.from_json(data, game.board(), list(game.mainline_moves()))

    def add(self, text: GameText, analysis: GameAnalysis) -> None:
        self._add(_game_key(text), analysis.as_json())

    def _add(self, key: str, piece: Any) -> None:
        with self._guarded():
            if self._journal:
                self._journal.add(key, piece)

    def _keys(self) -> set[str | int]:
        return {key for key, _ in self._journal or ()}

    def _game_count(self) -> int:
        return len(self._keys() - {KEEP})

    def _close(self, *, is_done: bool) -> None:
        if self._journal:
            with self._guarded(), closing(self._journal):
                if not self._game_count() or (is_done and KEEP not in self._keys()):
                    self._journal.remove()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, InputError) as error:
            _log.warning("cannot keep finished games for --resume: %s", error)
            if self._journal:
                self._journal.close()
            self._journal = None

    def _other_runs(self) -> Iterator[str]:
        """How each other review of the file that has a journal differs from this one."""
        for path in sorted(self._path.parent.glob(f"{self._prefix}-*.journal")):
            with suppress(OSError, InputError):
                if (saved := read_dependencies(path)) and (found := differences(saved, self._depends_on)):
                    yield " and ".join(found)

    def _import_sqlite(self) -> Iterator[str]:
        """Copies this review's games from format 1, which stays. Yields the settings of the file's other reviews."""
        if not (path := self._state / SQLITE_NAME).exists():
            return
        words = [str(word) for flag in self._flags.items() if flag[1] for word in flag]
        words += [word for name, value in sorted(self._options.items()) for word in ("--option", f"{name}={value}")]
        ours, others = ascii(shlex.join(words))[1:-1], set()
        query = "SELECT settings, game, findings FROM games WHERE file = ?"
        try:
            with closing(sqlite3.connect(path)) as database:
                database.text_factory = lambda text: text.decode(errors="replace")
                for row in database.execute(query, [ascii(os.path.abspath(self._file))]):
                    settings, key, findings = map(str, row)
                    if (flags := settings.rpartition(" in Zermelo ")[0]) != ours:
                        others.add(f"it was begun with {flags}")
                        continue
                    with suppress(ValueError, LookupError, TypeError):  # A damaged game is searched again.
                        data = json.loads(findings)
                        self._add(key, {"nodes": data["nodes"], "evaluations": data["opinions"]})
        except (sqlite3.Error, UnicodeError) as error:
            _log.warning("cannot read the finished games in %s: %s", path, error)
        yield from sorted(others)


def _game_key(text: GameText) -> str:
    return _digest([text.tags, [token.text for token in text.tokens]])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
