"""Fitting the model of winning chances in `engine.threads.scores` to games whose comments give the engine's scores."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess.pgn
import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.threads.scores import from_centipawns
from zermelo.formats.comments import comments_of

# As match runners write it: pawns for the mover, and the depth.
SCORE = re.compile(r"([+-]?\d+\.\d+)/\d+")
WHITE_RESULTS = {"1-0": 1, "1/2-1/2": 0, "0-1": -1}
LARGEST_PAWNS = 4.0  # beyond this the result is certain, and says nothing of the curve
FEWEST_POSITIONS = 100
FIRST_GUESS = (250.0, 80.0, 0.0)
FIRST_STEPS = (64.0, 32.0, 1.0)
HALVINGS = 10
MOST_STEPS = 50  # of each size
LEAST_LIKELIHOOD = 1e-6
MOST_PIECES = 32


class Chances(NamedTuple):
    even_chance: float
    spread: float
    spread_for_each_man: float


def observations(game: chess.pgn.Game) -> Iterator[tuple[int, int, int]]:
    """For each scored move: the score in the search's units, the pieces on the board, and the mover's result."""
    result = WHITE_RESULTS.get(game.headers.get("Result", "*"))
    if result is None:
        return
    board = game.board()
    for node in game.mainline():
        found = SCORE.match(" ".join(comments_of(node)).strip())
        if found and abs(pawns := float(found[1])) <= LARGEST_PAWNS:
            yield from_centipawns(round(100 * pawns)), board.occupied.bit_count(), result if board.turn else -result
        board.push(node.move)


def fit_chances(observed: Iterable[tuple[int, int, int]]) -> Chances:
    """The likeliest model. It has three numbers, so it is enough to try steps along each, of falling size."""
    rows = np.array(list(observed))
    if len(rows) < FEWEST_POSITIONS:
        raise InputError(
            f"only {len(rows)} moves of finished games have a score such as {{+0.25/12}}, which is too few"
        )
    model, steps = np.array(FIRST_GUESS), np.diag(FIRST_STEPS)
    least = _surprise(model, rows)
    for _ in range(HALVINGS):
        for _ in range(MOST_STEPS):
            neighbours = model + np.vstack([steps, -steps])
            surprises = [_surprise(neighbour, rows) for neighbour in neighbours]
            if min(surprises) >= least:
                break
            model, least = neighbours[np.argmin(surprises)], min(surprises)
        steps /= 2
    return Chances(*model.tolist())


def _surprise(model: NDArray[np.float64], rows: NDArray[np.int_]) -> float:
    even_chance, spread, for_each_piece = model
    if min(even_chance, spread, spread + for_each_piece * MOST_PIECES) < 1:
        return np.inf
    scores, pieces, results = rows.T
    win, loss = (
        0.5 + 0.5 * np.tanh((lead - even_chance) / (spread + for_each_piece * pieces) / 2) for lead in (scores, -scores)
    )
    likelihood = np.choose(results + 1, [loss, 1 - win - loss, win])
    return float(-np.log(np.maximum(likelihood, LEAST_LIKELIHOOD)).mean())
