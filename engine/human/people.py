"""The model of people's moves as a searcher loads it, and what a score is worth in a game against a person."""

import functools
import os
from typing import TYPE_CHECKING

from engine.eval.nnue.loading import load_network
from engine.threads._worker import MATE_SCORE, PROVEN_SCORE
from engine.threads.scores import PEOPLE, centipawns

if TYPE_CHECKING:
    from engine.human._model import Model

MOST_CENTIPAWNS = 2000
# The levels and the opponent model are calibrated to these weights.
POINTS_FOR_A_WIN, POINTS_FOR_A_PAWN = 65, 7
PROVEN_POINTS, POINTS_FOR_A_PLY, MOST_PLIES = 200, 1, 30


def load_model(path: str, kernel: str) -> "Model":
    """The model in a file; for no path, the one that ships. It evaluates by the shipped network. Raises InputError."""
    return _read(os.path.expanduser(path), kernel) if path else _shipped(kernel)


def _read(path: str | None, kernel: str) -> "Model":
    # An engine that plays no level never pays for these.
    from engine.human._model import Model
    from engine.human.file import DEFAULT_PATH, read_model

    return Model(read_model(path or DEFAULT_PATH), load_network("", kernel))


@functools.cache
def _shipped(kernel: str) -> "Model":
    return _read(None, kernel)


def points(score: int) -> float:
    """Points for winning chances above even, and more for each pawn and for a shorter mate. The chances alone
    level off, and would leave a player who is far ahead careless, and one far behind without a goal."""
    if abs(score) >= PROVEN_SCORE:
        worth = PROVEN_POINTS - POINTS_FOR_A_PLY * min(MATE_SCORE - abs(score), MOST_PLIES)
        return worth if score > 0 else -worth
    lead = max(-MOST_CENTIPAWNS, min(centipawns(score), MOST_CENTIPAWNS))
    return POINTS_FOR_A_WIN * (PEOPLE.win(lead) - 0.5) + POINTS_FOR_A_PAWN * lead / 100
