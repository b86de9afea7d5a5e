"""Correcting the model's chances by a search.

The model sees about two plies, so it cannot tell when the moves that it favours lose to something deeper. People often
can. Each move's logit is therefore shifted by a weighted sum of a few terms that a short search supplies.
"""

from math import exp
from typing import TYPE_CHECKING, NamedTuple

from engine.board import Board
from engine.human.file import rating_features
from engine.search._clock import Control
from engine.threads.pool import ThreadPool
from engine.threads.request import Request
from engine.threads.scores import PEOPLE

if TYPE_CHECKING:
    from engine.human._model import Model

DEPTH = 8
MOST_NODES = 100_000  # ordinary positions need a tenth of this
LEAST_CHANCE = 0.02  # less likely moves are not searched, unless they are best
FULL_LOSS = 0.2  # a loss of winning chances counts in proportion up to this


class Terms(NamedTuple):
    """Of one move. A model's file holds a weight for each."""

    loss: float  # from 0 to 1
    loss_by_rating: float
    loss_by_mean_loss: float  # where most of the favoured moves lose, people notice more often
    unsearched: float
    unsearched_by_rating: float


def calibrated_chances(model: "Model", board: Board, rating: float, pool: ThreadPool) -> dict[int, float]:
    """Each legal move's chance, likeliest first."""
    chances = model.chances(board, rating)
    if len(chances) < 2 or not any(model.calibration):
        return chances
    lowest, highest = model.ratings
    terms = terms_of(chances, winning_chances(board, chances, pool), max(lowest, min(rating, highest)))
    odds = {
        move: chance * exp(sum(weight * term for weight, term in zip(model.calibration, terms[move], strict=True)))
        for move, chance in chances.items()
    }
    total = sum(odds.values())
    return {move: odds[move] / total for move in sorted(odds, key=odds.__getitem__, reverse=True)}


def winning_chances(board: Board, chances: dict[int, float], pool: ThreadPool) -> dict[int, float]:
    """After the best move and after each likely one. The pool is cleared, so earlier searches have no effect."""
    pool.clear()
    request = Request(board, Control(), depth=DEPTH, nodes=MOST_NODES)
    lines = pool.search(request)
    if others := [move for move, chance in chances.items() if chance >= LEAST_CHANCE and move != lines[0].moves[0]]:
        lines += pool.search(request._replace(root_moves=others, lines=len(others)))
    return {line.moves[0]: PEOPLE.win(line.centipawns) for line in lines}


def terms_of(chances: dict[int, float], winning: dict[int, float], rating: float) -> dict[int, Terms]:
    best, lead = max(winning.values()), rating_features(rating)[1]
    losses = {move: min(1, (best - chance) / FULL_LOSS) for move, chance in winning.items()}
    mean_loss = sum(chances[move] * loss for move, loss in losses.items())
    searched = {move: Terms(loss, loss * lead, loss * mean_loss, 0, 0) for move, loss in losses.items()}
    return dict.fromkeys(chances, Terms(0, 0, 0, 1, lead)) | searched
