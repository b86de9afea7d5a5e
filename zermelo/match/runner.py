"""Hands the games of a match to an executor. A worker keeps its two engines from one game to the next."""

import dataclasses
import functools
import itertools
from collections.abc import Generator, Iterable
from concurrent.futures import Executor

import chess

from zermelo.jobs import kept, stream
from zermelo.match.competitor import Competitor
from zermelo.match.openings import Start
from zermelo.match.record import as_pgn
from zermelo.match.referee import Referee
from zermelo.match.results import GameResult
from zermelo.match.settings import Match, white_side


def introduced(executor: Executor, match: Match) -> Match:
    """The match with a name of its own for each side, once a worker has seen that both engines can play it."""
    [given] = stream(executor, _introduce, [match])
    names = [side.name or name for side, name in zip(match.sides, given, strict=True)]
    if names[0] == names[1]:
        names = [f"{names[0]} (A)", f"{names[1]} (B)"]
    first, second = (dataclasses.replace(side, name=name) for side, name in zip(match.sides, names, strict=True))
    return dataclasses.replace(match, sides=(first, second))


def play(
    executor: Executor, match: Match, starts: Iterable[Start], numbers: range, tags: dict[str, str] | None = None
) -> Generator[GameResult, None, None]:
    """Yield the games with these numbers. Games 1 and 2 take the first start, 3 and 4 the second, and so on.

    They come in order whichever finishes first. So a test that stops early does not favour short games, its result is
    the same on any number of workers, and what has been saved is always the beginning of the match.
    """
    each_twice = (start for start in starts for _ in range(2))
    fixtures = zip(numbers, itertools.islice(each_twice, numbers.start - 1, None), strict=False)
    return stream(executor, functools.partial(_play_game, match, tags), fixtures)


def _introduce(match: Match) -> list[str]:
    competitors = _competitors(match)
    for competitor, side in zip(competitors, match.sides, strict=True):
        if side.allowance.nodes:
            competitor.check_node_limit()
        if match.chess960:
            competitor.prepare(chess960=True)
    return [competitor.name for competitor in competitors]


def _play_game(match: Match, tags: dict[str, str] | None, fixture: tuple[int, Start]) -> GameResult:
    """With the match's tags, the game comes back as PGN too."""
    number, start = fixture
    both = _competitors(match)
    for competitor in both:
        competitor.prepare(start.chess960)
    sides = {chess.WHITE: white_side(number), chess.BLACK: 1 - white_side(number)}
    competitors = {color: both[side] for color, side in sides.items()}
    allowances = {color: match.sides[side].allowance for color, side in sides.items()}
    referee = Referee(start.board(), competitors, allowances, match.rules)
    verdict = referee.play()
    offender = None if verdict.offender is None else sides[verdict.offender]
    pgn = "" if tags is None else as_pgn(match, tags, number, referee, verdict)
    return GameResult(number, verdict.result, verdict.ending, offender, verdict.detail, pgn)


def _competitors(match: Match) -> list[Competitor]:
    setups = [(side.player, match.rules.ponder) for side in match.sides]
    return [kept((index, setup), functools.partial(Competitor, *setup)) for index, setup in enumerate(setups)]
