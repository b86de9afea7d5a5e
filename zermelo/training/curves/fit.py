"""Fitting a `scores.Curve` to the results of games, by maximum likelihood."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.threads.scores import Curve

Floats = NDArray[np.float64]

FEWEST_POSITIONS = 100
HALVINGS = 10
MOST_STEPS = 50  # of each size
LEAST_CHANCE = 1e-9


def win_chances(curve: Curve, scores: Any, pieces: Any = 0) -> Floats:
    """`Curve.win` for arrays."""
    return np.asarray((1 + np.tanh(curve.logit(scores, pieces) / 2)) / 2)


def log_chances(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, LEAST_CHANCE))


def likeliest(
    log_likelihoods: Callable[[Floats, Floats], Floats | None],
    observed: Iterable[Sequence[float]],
    guess: Sequence[float],
    steps: Sequence[float],
    wanted: str,
) -> list[float]:
    """The parameters that make the observations likeliest. They are few, so a compass search finds them.

    `log_likelihoods` takes parameters and the columns of the observations, and gives None for parameters out of range.
    `wanted` says what a position needs in order to count, for the InputError if there are too few.
    """
    rows, counts = np.unique(list(observed), axis=0, return_counts=True)
    if counts.sum() < FEWEST_POSITIONS:
        raise InputError(f"only {counts.sum()} positions {wanted}, which is too few")

    def likelihood(parameters: Floats) -> float:
        each = log_likelihoods(parameters, rows.T)
        return -np.inf if each is None else float(each @ counts)

    best, moves = np.array(guess), np.vstack([np.diag(steps), -np.diag(steps)])
    for halvings in range(HALVINGS):
        for _ in range(MOST_STEPS):
            previous, best = best, max([best, *(best + moves / 2**halvings)], key=likelihood)
            if best is previous:
                break
    return [float(parameter) for parameter in best]
