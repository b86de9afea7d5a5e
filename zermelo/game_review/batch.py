"""Reviewing one game, and all the games of a file."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

import chess
import chess.pgn
from chess.engine import ConfigMapping, Limit

from zermelo.api.engine import NO_OPTIONS
from zermelo.formats.pgn import GameRecord, GameText, parse_game, read_game_texts
from zermelo.formats.pgn.games import log_warnings
from zermelo.formats.records import Skipped, at_least_one
from zermelo.formats.text import name_of
from zermelo.game_review.evaluation import GameAnalysis
from zermelo.game_review.player import games_of
from zermelo.game_review.report import ReviewedGame
from zermelo.game_review.reviewer import DEFAULT_LIMIT, Progress, analyse_game
from zermelo.jobs import open_executor, stream

# Counting costs one more reading of the file, which a large file is spared.
LARGEST_COUNTED_FILE = 5_000_000

# A game's index, and its start and moves if it needs a search. Moves travel to a worker however many there are.
_Task = tuple[int, tuple[chess.Board, list[chess.Move]] | None]


class Journal(Protocol):
    """Where a review keeps its finished games."""

    def find(self, text: GameText, game: chess.pgn.Game) -> GameAnalysis | None: ...

    def add(self, text: GameText, analysis: GameAnalysis) -> None: ...


def review_game(
    game: chess.pgn.Game, limit: Limit = DEFAULT_LIMIT, options: ConfigMapping = NO_OPTIONS
) -> ReviewedGame:
    """Judges the main line. The game is not changed."""
    return ReviewedGame.of(game, analyse_game(game.board(), list(game.mainline_moves()), limit, options))


@dataclass(frozen=True)
class FileReview:
    """A review of the games in a PGN file, or of those that `player` played."""

    path: Path
    limit: Limit = field(default_factory=lambda: DEFAULT_LIMIT)
    options: ConfigMapping = field(default_factory=dict)
    player: str | None = None
    encoding: str | None = None
    rating: int | None = None  # of the peers, in place of the rating tags

    def count(self) -> int | None:
        """None for a pipe or a large file."""
        is_small = self.path.is_file() and self.path.stat().st_size <= LARGEST_COUNTED_FILE
        return sum(1 for _ in self._texts()) if is_small else None

    def games(
        self,
        journal: Journal | None = None,
        jobs: int = 1,
        cluster: str | None = None,
        advance: Progress = lambda games: None,
    ) -> Generator[ReviewedGame | Skipped, None, None]:
        """In the file's order. `advance` is told of each game that is done, or with one job of each share of one."""
        with closing(self._games(journal, jobs, cluster, advance)) as games:
            yield from at_least_one(games, name_of(self.path), "games")

    def _games(
        self, journal: Journal | None, jobs: int, cluster: str | None, advance: Progress
    ) -> Generator[ReviewedGame | Skipped, None, None]:
        read: dict[int, tuple[GameText, GameRecord | Skipped]] = {}
        analyses: dict[int, GameAnalysis | None] = {}  # of the games that are done, and wait for their turn

        def tasks() -> Iterator[_Task]:
            for index, text in enumerate(self._texts()):
                read[index] = text, (record := parse_game(text))
                if isinstance(record, Skipped):
                    analyses[index] = None
                elif journal and (known := journal.find(text, record.game)):
                    analyses[index] = known
                else:
                    yield index, (record.game.board(), list(record.game.mainline_moves()))
                    continue
                yield index, None

        is_here, due = jobs == 1 and cluster is None, 0
        job = partial(_run, self.limit, dict(self.options), advance if is_here else None)
        # Taken as completed, so that a game that waits behind a longer one is not lost with it.
        with open_executor(jobs, cluster) as executor, closing(stream(executor, job, tasks(), ordered=False)) as done:
            for index, searched in done:
                advance(0 if searched and is_here else 1)
                if searched:
                    analyses[index] = searched
                if searched and journal:
                    journal.add(read[index][0], searched)
                while due in analyses:
                    (_, record), analysis = read.pop(due), analyses.pop(due)
                    due += 1
                    log_warnings(record)
                    if isinstance(record, Skipped):
                        yield record
                    elif analysis:
                        yield ReviewedGame.of(record.game, analysis, record.number, self.rating)

    def _texts(self) -> Iterator[GameText]:
        texts = read_game_texts(self.path, encoding=self.encoding)
        return games_of(self.player, texts, name_of(self.path)) if self.player else texts


def _run(
    limit: Limit, options: ConfigMapping, advance: Progress | None, task: _Task
) -> tuple[int, GameAnalysis | None]:
    index, line = task
    return index, analyse_game(*line, limit, options, advance) if line else None
