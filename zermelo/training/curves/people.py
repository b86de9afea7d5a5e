"""Fits the curve in `chances.py`: how many points people go on to make from a position that we give a certain score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from chess.engine import ConfigMapping, Limit
from numpy.typing import NDArray

from engine.errors import InputError
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.display.chances import LARGEST_CENTIPAWNS, WHITE_POINTS
from zermelo.formats.pgn import parse_game
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped

# Lichess fitted its curve, and so the thresholds of the verdicts, to rapid games of players rated this or more.
LEAST_RATING = 2300
LIMIT = Limit(nodes=10_000)
# Neighbouring positions say the same. The step is odd, so that both sides come to move.
PLY_STEP = 7
FEWEST_POSITIONS = 100
SLOPES = np.arange(100, 2000, 5) / 100_000
UPSETS = np.arange(0, 200, 5) / 1000
LEAST_CHANCE = 1e-9
FORMAT_VERSION = 1


class Curve(NamedTuple):
    """The chance is `1 / (1 + exp(-slope * centipawns))`.

    A share of games, `upsets`, is lost whatever the position, mostly on time. It is fitted beside the slope and then
    set aside, since it would flatten the curve, and a verdict is about the board.
    """

    slope: float
    upsets: float


class Observation(NamedTuple):
    """Both from White's side."""

    centipawns: int
    points: float


def is_rated_from(text: GameText, least_rating: int) -> bool:
    ratings = (text.tags.get(tag, "") for tag in ("WhiteElo", "BlackElo"))
    return all((int(rating) if rating.isdecimal() and len(rating) < 5 else 0) >= least_rating for rating in ratings)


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


def fit_curve(observed: Sequence[Observation]) -> Curve:
    """The likeliest curve on a grid, by the points that were made at each score."""
    if len(observed) < FEWEST_POSITIONS:
        raise InputError(f"only {len(observed)} positions come from finished games at that rating, which is too few")
    each_score, each_points = np.array(observed).T
    scores, index, counts = np.unique(each_score, return_inverse=True, return_counts=True)
    points = np.bincount(index, each_points)
    on_the_board = 1 / (1 + np.exp(-np.outer(SLOPES, scores)))

    def likelihoods(upsets: float) -> NDArray[np.float64]:
        expected = np.clip(upsets + (1 - 2 * upsets) * on_the_board, LEAST_CHANCE, 1 - LEAST_CHANCE)
        return np.asarray(np.log(expected) @ points + np.log(1 - expected) @ (counts - points))

    upsets, slope = divmod(int(np.argmax([likelihoods(upsets) for upsets in UPSETS])), len(SLOPES))
    if slope in (0, len(SLOPES) - 1):
        raise InputError("no curve fits these games: their results do not follow the scores as people's do")
    return Curve(float(SLOPES[slope]), float(UPSETS[upsets]))
