"""What a score means to a person: the expected score, which the code calls the win chance, and accuracy.

The chances follow `scores.PEOPLE`. Accuracy is computed from them by the method that Lichess publishes:
https://lichess.org/page/accuracy.
"""

import math
from collections.abc import Sequence
from statistics import fmean, harmonic_mean

from chess.engine import Cp, Score

from engine.threads.scores import PEOPLE
from zermelo.display.notation import is_tablebase_win

# The one kind of percentage that people are shown.
MEANING = "The expected score is the share of the points that people get from such a position; a draw counts as half."
CERTAIN = 100.0
LARGEST_CENTIPAWNS = 1000
WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}

ACCURACY_SCALE = 103.1668
ACCURACY_DECAY = 0.04354
ACCURACY_OFFSET = 3.1669
BENEFIT_OF_DOUBT = 1.0  # the analysis is not perfect either
# One move of accuracy zero would make the harmonic mean of the whole game zero.
LEAST_ACCURACY = 1.0
# A move weighs as much as the chances swing around it: over a tenth of the game, within these limits.
WINDOWS_IN_A_GAME = 10
SHORTEST_WINDOW, LONGEST_WINDOW = 2, 8  # positions
LEAST_WEIGHT, MOST_WEIGHT = 0.5, 12.0


def win_chance(score: Score) -> float:
    """The percentage of the points that a person can expect with this score, a draw counting as half."""
    centipawns = score.score()
    if centipawns is None or is_tablebase_win(score):
        return CERTAIN if score > Cp(0) else 0.0
    lead = max(-LARGEST_CENTIPAWNS, min(centipawns, LARGEST_CENTIPAWNS))
    # Rounding must not make a score as good as a mate.
    return max(0.1, min(round(CERTAIN * PEOPLE.win(lead), 1), 99.9))


def chance_lost(before: Score, after: Score) -> float:
    """The points of win chance between two scores of one player. Negative for a gain."""
    return round(win_chance(before) - win_chance(after), 1)


def move_accuracy(loss: float) -> float:
    """100 for a move that loses no win chance, falling to 0."""
    accuracy = ACCURACY_SCALE * math.exp(-ACCURACY_DECAY * loss) - ACCURACY_OFFSET + BENEFIT_OF_DOUBT
    return max(0.0, min(accuracy, CERTAIN))


def move_weights(chances: Sequence[float]) -> list[float]:
    """One for each move, from one side's chances in each position of a game: how much was at stake around it."""
    moves = len(chances) - 1
    size = max(SHORTEST_WINDOW, min(moves // WINDOWS_IN_A_GAME, LONGEST_WINDOW))
    windows = (chances[max(0, end - size) : max(end, size)] for end in range(2, moves + 2))
    return [max(LEAST_WEIGHT, min(_deviation(window), MOST_WEIGHT)) for window in windows]


def _deviation(numbers: Sequence[float]) -> float:
    """`statistics.pstdev` works in fractions, and takes fifty times as long."""
    return math.dist(numbers, [fmean(numbers)] * len(numbers)) / math.sqrt(len(numbers))


def player_accuracy(losses: Sequence[float], weights: Sequence[float] | None = None) -> float | None:
    """Halfway between the weighted and the harmonic mean, so that easy moves do not hide one that lost the game."""
    if not losses:
        return None
    accuracies = [move_accuracy(loss) for loss in losses]
    harmonic = harmonic_mean([max(accuracy, LEAST_ACCURACY) for accuracy in accuracies])
    return round((fmean(accuracies, weights) + harmonic) / 2, 1)
