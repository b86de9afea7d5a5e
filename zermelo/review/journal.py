"""The finished games of reviews that have not ended, kept so that `--resume` need not search them again.

All reviews share one SQLite file in the user's folder for state: a review may have no output file to lie beside, and
its input's folder may be read-only. A game is known by its text, so the input may be mended or grow meanwhile. Only
what the engine found is kept; verdicts and reasons are worked out again from that.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from typing import Any

import chess
import platformdirs
from chess.engine import Cp, Mate

from engine.errors import InputError
from zermelo.formats.pgn_tokens import GameText
from zermelo.review.report import Findings, Opinion

FORMAT_VERSION = 1
PATIENCE_SECONDS = 30  # for another review that is writing
SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS games (
        file TEXT, settings TEXT, game TEXT, findings TEXT, PRIMARY KEY (file, settings, game)
    );
    PRAGMA user_version = {FORMAT_VERSION};
"""


class Journal:
    """One review's part of the file. If that cannot be used, `warn` is told once, and the review goes on without."""

    def __init__(self, file: str, settings: str, warn: Callable[[str], None]) -> None:
        self.path = platformdirs.user_state_path("zermelo", appauthor=False) / "reviews.sqlite"
        self._review = ascii(file), ascii(settings)[1:-1]
        self._warn = warn
        self._database: sqlite3.Connection | None = None
        self._is_usable = True

    def count(self) -> int:
        return sum(count for (count,) in self._run("SELECT count(*) FROM games WHERE file = ? AND settings = ?"))

    def other_settings(self) -> list[str]:
        """Those of the file's other unfinished reviews."""
        return [text for (text,) in self._run("SELECT DISTINCT settings FROM games WHERE file = ? AND settings != ?")]

    def find(self, text: GameText) -> Findings | None:
        rows = self._run("SELECT findings FROM games WHERE file = ? AND settings = ? AND game = ?", _digest(text))
        return _decoded(rows[0][0]) if rows else None

    def keep(self, text: GameText, findings: Findings) -> None:
        self._run("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?)", _digest(text), _encoded(findings))

    def clear(self) -> None:
        self._run("DELETE FROM games WHERE file = ? AND settings = ?")

    def close(self) -> None:
        if self._database:
            self._database.close()

    def _run(self, statement: str, *values: str) -> Sequence[Any]:
        """Each statement is a transaction of its own, so a kill leaves all of a game or nothing."""
        if self._is_usable and (statement.startswith("INSERT") or os.path.exists(self.path)):
            try:
                return (self._database or self._open()).execute(statement, (*self._review, *values)).fetchall()
            except (OSError, sqlite3.Error, InputError) as error:
                self._is_usable = False
                self._warn(f"cannot keep finished games for --resume in {self.path}: {error}")
        return []

    def _open(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None)
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(f"it has format {version}, from a newer Zermelo")
        if not version:
            self._database.executescript(SCHEMA)
        return self._database


def _digest(text: GameText) -> str:
    return hashlib.sha256(json.dumps([text.tags, [token.text for token in text.tokens]]).encode()).hexdigest()


def _encoded(findings: Findings) -> str:
    """For each position, from the side to move: centipawns, moves to mate, and the line."""
    opinions = [[each.score.score(), each.score.mate(), " ".join(map(str, each.moves))] for each in findings.opinions]
    return json.dumps({"nodes": findings.nodes, "opinions": opinions}, separators=(",", ":"))


def _decoded(text: str) -> Findings:
    data = json.loads(text)
    opinions = (
        Opinion(Cp(centipawns) if mate is None else Mate(mate), tuple(map(chess.Move.from_uci, line.split())))
        for centipawns, mate, line in data["opinions"]
    )
    return Findings(tuple(opinions), data["nodes"])
