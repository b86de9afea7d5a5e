"""Fitting `scores.PEOPLE`: how many points people go on to make from a position that we give a certain score."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import chess
import numpy as np
from chess.engine import ConfigMapping, Limit

from engine.errors import InputError
from engine.threads.scores import Curve
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.display.chances import LARGEST_CENTIPAWNS, WHITE_POINTS
from zermelo.formats.pgn import GameText, parse_game, read_game_texts
from zermelo.formats.records import Skipped
from zermelo.formats.text import FilePath
from zermelo.jobs import stream
from zermelo.ratings import tagged_rating
from zermelo.training.curves.fit import Floats, likeliest, log_chances, win_chances

# Lichess fitted its curve, and so the thresholds of the verdicts, to rapid games of players rated this or more.
LEAST_RATING = 2300
MOST_GAMES = 2000
NODES = 10_000
# Neighbouring positions say the same. The step is odd, so that both sides come to move.
PLY_STEP = 7
FIRST_GUESS, FIRST_STEPS = (0.005, 0.0), (0.001, 0.02)
LEAST_SLOPE, MOST_SLOPE, MOST_UPSETS = 0.001, 0.02, 0.2
FORMAT_VERSION = 1


class PeopleFit(NamedTuple):
    """The slope is one over the spread of the curve.

    A share of games, `upsets`, is lost whatever the position, mostly on time. It is fitted beside the slope and then
    set aside, since it would flatten the curve, and a verdict is about the board.
    """

    slope: float
    upsets: float


class Sampling(NamedTuple):
    """Which games are used, and how their positions are scored."""

    least_rating: int
    most_games: int
    nodes: int
    options: ConfigMapping


class Observation(NamedTuple):
    """Both from White's side."""

    centipawns: int
    points: float


def fit_people(
    path: FilePath,
    executor: Executor,
    sampling: Sampling,
    encoding: str | None = None,
    on_game: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """Score a PGN's games and fit the curve. Gives the fit, the rating, and the counts of games and positions."""
    least_rating, most_games, nodes, options = sampling
    texts = (text for text in read_game_texts(path, encoding=encoding) if is_rated_from(text, least_rating))
    job, games = partial(observe, limit=Limit(nodes=nodes), options=options), []
    for result in stream(executor, job, islice(texts, most_games)):
        on_game()
        if isinstance(result, Skipped):
            logging.getLogger(__name__).warning("%s", result)
        elif result:
            games.append(result)
    fit = fit_curve(chain.from_iterable(games))
    return {**fit._asdict(), "least_rating": least_rating, "games": len(games), "positions": sum(map(len, games))}


def is_rated_from(text: GameText, least_rating: int) -> bool:
    return all(least_rating <= (tagged_rating(text.tags, colour) or 0) for colour in chess.COLORS)


def observe(text: GameText, limit: Limit, options: ConfigMapping) -> list[Observation] | Skipped:
    """A job: the scores of some of a game's positions, each with the game's result. An unfinished game has none."""
    record = parse_game(text)
    if isinstance(record, Skipped):
        return record
    points = WHITE_POINTS.get(record.game.headers["Result"])
    if points is None:
        return []
    board, scores = record.game.board(), []
    with Engine() as engine:
        engine.configure(options)
        for ply, move in enumerate(record.game.mainline_moves(), 1):
            if ply % PLY_STEP == 0:
                scores.append(engine.analyse(searchable(board), limit)["score"].white().score())
            board.push(move)
    return [Observation(score, points) for score in scores if score is not None and abs(score) <= LARGEST_CENTIPAWNS]


def fit_curve(observed: Iterable[Observation]) -> PeopleFit:
    wanted = "come from finished games at that rating"
    slope, upsets = likeliest(_log_likelihoods, observed, FIRST_GUESS, FIRST_STEPS, wanted)
    fit = PeopleFit(round(slope, 5), round(upsets, 3))
    if not LEAST_SLOPE < fit.slope < MOST_SLOPE:
        raise InputError("no curve fits these games: their results do not follow the scores as people's do")
    return fit


def _log_likelihoods(parameters: Floats, columns: Floats) -> Floats | None:
    (slope, upsets), (scores, points) = parameters, columns
    if not (LEAST_SLOPE <= slope <= MOST_SLOPE and 0 <= upsets <= MOST_UPSETS):
        return None
    expected = upsets + (1 - 2 * upsets) * win_chances(Curve(0, 1 / slope), scores)
    return np.asarray(points * log_chances(expected) + (1 - points) * log_chances(1 - expected))
