"""Hands the games of a match to an executor."""

import dataclasses
import functools
import itertools
from collections.abc import Generator, Iterable
from concurrent.futures import Executor

from zermelo.jobs import stream
from zermelo.measure.match.openings import Start
from zermelo.measure.match.results import GameResult
from zermelo.measure.match.settings import Match
from zermelo.measure.match.table import introduce, play_game


def introduced(executor: Executor, match: Match) -> Match:
    """The match with a name of its own for each side, once a worker has seen that both engines can play it."""
    [given] = stream(executor, introduce, [match])
    names = [side.name or name for side, name in zip(match.sides, given, strict=True)]
    if names[0] == names[1]:
        names = [f"{names[0]} (A)", f"{names[1]} (B)"]
    first, second = (dataclasses.replace(side, name=name) for side, name in zip(match.sides, names, strict=True))
    return dataclasses.replace(match, sides=(first, second))


def play(
    executor: Executor, match: Match, starts: Iterable[Start], numbers: range, signature: str | None = None
) -> Generator[GameResult, None, None]:
    """Yield the games with these numbers. Games 1 and 2 take the first start, 3 and 4 the second, and so on.

    They come in order whichever finishes first. So a test that stops early does not favour short games, its result is
    the same on any number of workers, and what has been saved is always the beginning of the match.
    """
    each_twice = (start for start in starts for _ in range(2))
    fixtures = zip(numbers, itertools.islice(each_twice, numbers.start - 1, None), strict=False)
    return stream(executor, functools.partial(play_game, match, signature), fixtures)
