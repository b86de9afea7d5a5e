"""The analyses of a review's finished games, kept so that `--resume` need not search them again.

They are in the library: a review may have no output file to lie beside, and its input's folder may be read-only. They
are not among its games. There is a run for each file and settings. A game is known by its text, so the file may be
mended or grow.
"""

import hashlib
import json
import logging
import os
import shlex
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import chess.pgn
import platformdirs

from engine.errors import InputError
from zermelo.formats.pgn import GameText
from zermelo.formats.text import name_of
from zermelo.game_review.batch import FileReview
from zermelo.game_review.evaluation import GameAnalysis
from zermelo.jobs.dependencies import differences, of_options, this_build
from zermelo.library.database import Database, checksum, encoded
from zermelo.library.games import stored_analysis
from zermelo.words import counted

SQLITE_NAME = "reviews.sqlite"  # the second release's journal, in the user's state folder
_NEW_RUN = "INSERT OR IGNORE INTO runs (file, depends_on) VALUES (:file, :depends_on)"
_THIS_RUN = "(SELECT id FROM runs WHERE file = :file AND depends_on = :depends_on)"

_log = logging.getLogger(__name__)


class ReviewJournal:
    """A context manager. The journal is deleted when the block ends well, unless any run of it has asked to `keep` it.

    `tell` is told what there is to resume. If the journal cannot be used, that is logged, and the review goes on.
    """

    def __init__(
        self,
        review: FileReview,
        *,
        resume: bool,
        keep: bool = False,
        tell: Callable[[str], None] = _log.info,
        library: Path | None = None,
    ) -> None:
        limit, player = review.limit, review.player and review.player.lower()
        self._flags = {"--depth": limit.depth, "--nodes": limit.nodes, "--time": limit.time, "--player": player}
        self._file, self._options = review.path, review.options
        self._resume, self._keep, self._tell, self._path = resume, keep, tell, library
        self._depends_on = {"Zermelo": this_build(), **self._flags, **of_options(self._options)}
        # Even a new start adds to this run, so that forgetting --resume loses nothing.
        self._run = {
            "file": ascii(os.path.abspath(self._file)),
            "depends_on": json.dumps(self._depends_on, sort_keys=True),
        }
        self._database: Database | None = None

    def __enter__(self) -> Self:
        with self._guarded():
            self._database = Database(self._path)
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
            self._query(_NEW_RUN)
            self._query(f"UPDATE runs SET is_kept = 1 WHERE id = {_THIS_RUN}")
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is KeyboardInterrupt and (count := self._game_count()):
            self._tell(f"Stopped after {counted(count, 'finished game')}. To go on, add --resume to the same command.")
        self._close(is_done=not error)

    def find(self, text: GameText, game: chess.pgn.Game) -> GameAnalysis | None:
        query = f"SELECT analysis, checksum FROM run_games WHERE run = {_THIS_RUN} AND game = :game"
        rows = self._query(query, game=_game_key(text)) if self._resume else []
        moves = list(game.mainline_moves())
        return stored_analysis(rows[0]["analysis"], rows[0]["checksum"], game.board(), moves) if rows else None

    def add(self, text: GameText, analysis: GameAnalysis) -> None:
        self._add(_game_key(text), analysis.as_json())

    def _add(self, key: str, analysis: Any) -> None:
        text = encoded(analysis)
        with self._guarded():
            if self._database:
                # The run is made anew if the same review, run twice at once, has ended and deleted it.
                with self._database.transaction():
                    self._database.query(_NEW_RUN, self._run)
                    self._database.query(
                        f"REPLACE INTO run_games VALUES ({_THIS_RUN}, :game, :text, :checksum)",
                        {**self._run, "game": key, "text": text, "checksum": checksum(text)},
                    )

    def _query(self, sql: str, **parameters: object) -> list[sqlite3.Row]:
        with self._guarded():
            if self._database:
                return self._database.query(sql, self._run | parameters)
        return []

    def _game_count(self) -> int:
        return sum(row[0] for row in self._query(f"SELECT count(*) FROM run_games WHERE run = {_THIS_RUN}"))

    def _close(self, *, is_done: bool) -> None:
        if not self._game_count():
            self._query(f"DELETE FROM runs WHERE id = {_THIS_RUN}")
        elif is_done:
            self._query(f"DELETE FROM runs WHERE id = {_THIS_RUN} AND NOT is_kept")
        if self._database:
            self._database.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            _log.warning("cannot keep finished games for --resume: %s", error)
            if self._database:
                self._database.close()
            self._database = None

    def _other_runs(self) -> Iterator[str]:
        """How each other review of the file that has finished games differs from this one."""
        for row in self._query("SELECT depends_on FROM runs WHERE file = :file AND id IN (SELECT run FROM run_games)"):
            with suppress(ValueError, TypeError):  # It is damaged.
                if found := differences(json.loads(row[0]), self._depends_on):
                    yield " and ".join(found)

    def _import_sqlite(self) -> Iterator[str]:
        """Copies this review's games from the old journal, which stays. Yields the settings of other reviews."""
        if not (path := platformdirs.user_state_path("zermelo", appauthor=False) / SQLITE_NAME).exists():
            return
        words = [str(word) for flag in self._flags.items() if flag[1] for word in flag]
        words += [word for name, value in sorted(self._options.items()) for word in ("--option", f"{name}={value}")]
        ours, others = ascii(shlex.join(words))[1:-1], set()
        query = "SELECT settings, game, findings FROM games WHERE file = ?"
        try:
            with closing(sqlite3.connect(path)) as database:
                database.text_factory = lambda text: text.decode(errors="replace")
                for row in database.execute(query, [self._run["file"]]):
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
    return hashlib.sha256(json.dumps([text.tags, [token.text for token in text.tokens]]).encode()).hexdigest()
