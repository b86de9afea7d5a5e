"""A match from start to end: resuming it, handing out its games, logging and counting them."""

import contextlib
import dataclasses
import functools
import itertools
import logging
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

import chess

from engine.errors import InputError
from engine.interrupts import interrupts_deferred
from zermelo.formats.pgn import GameLog
from zermelo.jobs import stream
from zermelo.jobs.dependencies import Dependencies, check_same, digest_of, this_build
from zermelo.match import games, log
from zermelo.match.openings import Openings, Start
from zermelo.match.results import GameResult, Scoreboard
from zermelo.match.settings import Match, side_of
from zermelo.match.statistics import Sprt

logger = logging.getLogger(__name__)


class MatchRun:
    """Call `prepare`, then iterate over `play`. `flags` go into the log, for a command that resumes from it."""

    def __init__(
        self,
        match: Match,
        openings: Openings,
        games: int,
        sprt: Sprt | None = None,
        pgn: Path | None = None,
        resume: bool = False,
        flags: Sequence[str] = (),
    ) -> None:
        self.match, self.openings, self.games = match, openings, games
        self.scoreboard = Scoreboard(sprt)
        self._pgn, self._flags = pgn, flags
        self._log = pgn and GameLog(pgn, [openings.path] if openings.path else [])
        self._tags: dict[str, str] | None = None
        self._seen: set[tuple[int, str]] = set()
        self._matches = log.logged_matches(pgn) if pgn and resume else []
        self._first, self._starts = self._draw()

    @property
    def played(self) -> int:
        return self.scoreboard.games

    def summary(self) -> str:
        return str(self.scoreboard)

    def prepare(self, executor: Executor) -> None:
        """See that both engines can play, and count the games that the log already holds."""
        [(names, engines)] = stream(executor, functools.partial(games.check_engines, bool(self._pgn)), [self.match])
        if self._pgn:
            ours = {"Zermelo": this_build()} if any(side.player.is_zermelo for side in self.match.sides) else {}
            dependencies = ours | engines | self.match.dependencies() | self.openings.dependencies()
            if self.openings.path and not self.openings.path.is_file():  # A pipe cannot be read again for its digest.
                dependencies["the first opening"] = self._first.board().fen()
            logged = self._find(self._pgn, dependencies)
            self._tags = dataclasses.replace(logged, dependencies=dependencies).tags(self._flags)
            for game in itertools.takewhile(self._is_new, logged.games[: self.games]):
                self.scoreboard.add(game.verdict)
        self.match = self.match.named(names)

    def play(self, executor: Executor) -> Generator[GameResult, None, None]:
        """Yield each further game once it is logged and counted. Games 1 and 2 take the first opening, and so on.

        Games count in order, whichever finishes first. So a test that stops early does not favour short games, its
        result is the same on any number of workers, and the log always holds the beginning of the match.
        """
        each_twice = (start for start in self._starts for _ in range(2))
        numbered = itertools.islice(
            enumerate(each_twice, 1), self.played, 0 if self.scoreboard.accepted else self.games
        )
        job = functools.partial(games.play_game, self.match, self._tags)
        with contextlib.closing(stream(executor, job, numbered)) as played:
            for game in played:
                if not self._is_new(game):
                    logger.warning(
                        f"the match ends after {self.played} games: {self.openings.path} has no more openings, and at "
                        "this limit the engines would only repeat their games"
                    )
                    return
                with interrupts_deferred():
                    if self._log:
                        self._log.append(game.pgn)
                    self.scoreboard.add(verdict := game.verdict)
                if verdict.offender is not None:
                    name = self.match.sides[side_of(verdict.offender, game.number)].name
                    logger.warning(f"game {game.number}: {name} forfeits, {verdict.ending.words}: {verdict.detail}")
                yield game
                if self.scoreboard.accepted:
                    return

    def as_json(self) -> dict[str, object]:
        engines = [
            {
                "name": side.name,
                "command": side.player.command,
                "options": dict(side.player.options),
                "limit": str(side.limits),
                "forfeits": forfeits,
            }
            for side, forfeits in zip(self.match.sides, self.scoreboard.forfeits, strict=True)
        ]
        skipped = [record.as_json() for record in self.openings.skipped]
        return self.scoreboard.as_json() | {"engines": engines, "skipped": skipped}

    def _draw(self, check_all: bool = False) -> tuple[Start, Iterator[Start]]:
        """The first opening, and all of them."""
        starts = self.openings.draw((self.games + 1) // 2, distinct=self.match.is_repeatable, check_all=check_all)
        first = next(starts)
        return first, itertools.chain([first], starts)

    def _is_new(self, game: GameResult) -> bool:
        """On a clock a game is a fresh sample though its moves have been seen. At fixed nodes or depth it is not."""
        key = side_of(chess.WHITE, game.number), game.moves_digest
        if self.match.is_repeatable and key in self._seen:
            return False
        self._seen.add(key)
        return True

    def _find(self, pgn: Path, dependencies: Dependencies) -> log.LoggedMatch:
        """This match among those in the log."""
        if not self._matches:
            return log.LoggedMatch(digest_of(dependencies))
        for logged in self._matches:
            # Version 1 left out every unusable opening before it shuffled them.
            first, starts = self._draw(check_all=True) if logged.version == "1" else (self._first, self._starts)
            is_old = logged.dependencies is None and logged.digest == log.old_digest(self.match, first)
            if is_old or logged.dependencies == dependencies:
                self._starts = starts
                return logged
        advice = "give the whole command again as it was, or start a new match in another file"
        check_same(next((each.dependencies for each in self._matches if each.digest), None), dependencies, pgn, advice)
        raise InputError(f"{pgn} holds no game of this match; {advice}")
