"""What a score means to a person.

The two curves are those that Lichess fitted to human games: https://lichess.org/page/accuracy. The engine's own
win/draw/loss model is far too steep here, since people lose many positions that an engine would hold.
"""

import math
from collections.abc import Sequence
from statistics import fmean, harmonic_mean

from chess.engine import Cp, Score

CERTAIN = 100.0

ACCURACY_SCALE = 103.1668
ACCURACY_DECAY = 0.04354
ACCURACY_OFFSET = 3.1669
# One move of accuracy zero would make the harmonic mean of the whole game zero.
LEAST_ACCURACY = 10.0


def win_chance(score: Score) -> float:
    """The percentage of the points that a person can expect with this score, a draw counting as half."""
    if score.is_mate():
        return CERTAIN if score > Cp(0) else 0.0
    return round(CERTAIN * score.wdl(model="lichess").expectation(), 1)


def chance_lost(before: Score, after: Score) -> float:
    """The points of win chance between two scores of one player. Negative for a gain."""
    return round(win_chance(before) - win_chance(after), 1)


def move_accuracy(loss: float) -> float:
    """100 for a move that loses no win chance, falling to 0."""
    if loss <= 0:
        return CERTAIN
    return max(0.0, ACCURACY_SCALE * math.exp(-ACCURACY_DECAY * loss) - ACCURACY_OFFSET)


def player_accuracy(losses: Sequence[float]) -> float | None:
    """Halfway between the plain and the harmonic mean, so that many easy moves do not hide one that lost the game."""
    if not losses:
        return None
    accuracies = [move_accuracy(loss) for loss in losses]
    harmonic = harmonic_mean([max(accuracy, LEAST_ACCURACY) for accuracy in accuracies])
    return round((fmean(accuracies) + harmonic) / 2, 1)
