"""The search's scores as people read them: centipawns, moves to mate, and the chances of a win, a draw and a loss."""

from math import tanh
from typing import NamedTuple

from engine.threads._worker import MATE_SCORE, PROVEN_SCORE, SLOWEST_MATE_SCORE


class Curve(NamedTuple):
    """The chance of a win is a sigmoid of the score. That of a loss is the chance of a win for the other side."""

    even_chance: float  # the score that wins half of the games
    spread: float  # how much more multiplies the odds of a win by e
    spread_for_each_man: float = 0.0

    def logit(self, score: float, pieces: int = 0) -> float:
        """The logarithm of the odds of a win."""
        return (score - self.even_chance) / (self.spread + self.spread_for_each_man * pieces)

    def win(self, score: float, pieces: int = 0) -> float:
        return (1 + tanh(self.logit(score, pieces) / 2)) / 2  # the sigmoid, in a form that cannot overflow


# Zermelo against itself, in the search's units, from `zermelo train chances`. It sets the scale: EVEN_CHANCE is +1.00.
EVEN_CHANCE, SPREAD, SPREAD_FOR_EACH_MAN = 216, 27.06, 3.79
SELF_PLAY = Curve(EVEN_CHANCE, SPREAD, SPREAD_FOR_EACH_MAN)
# People, who lose many positions that an engine would hold, in centipawns, from `zermelo train curve`. A draw counts as
# half a win and half a loss, so `win` is the expected share of the point.
PEOPLE_SLOPE = 0.00557
PEOPLE = Curve(0, spread=1 / PEOPLE_SLOPE)

# A win that the tablebases prove is shown as this, less its distance in plies.
TABLEBASE_CENTIPAWNS = 20_000
PROVEN_CENTIPAWNS = 19_000  # below every such win, and above every evaluation


def centipawns(score: int) -> int:
    """Rounded toward zero, so that both colours get the same. A mate counts as a tablebase win."""
    size = abs(score)
    if size >= PROVEN_SCORE:
        size = TABLEBASE_CENTIPAWNS - max(0, SLOWEST_MATE_SCORE - 1 - size)
    else:
        size = size * 100 // EVEN_CHANCE
    return size if score >= 0 else -size


def from_centipawns(amount: int) -> int:
    return round(amount * EVEN_CHANCE / 100)


def moves_to_mate(score: int) -> int | None:
    """Negative when the side to move is being mated; None when the score is no mate."""
    if abs(score) < SLOWEST_MATE_SCORE:
        return None
    moves = (MATE_SCORE - abs(score) + 1) // 2
    return moves if score > 0 else -moves


def chances(score: int, pieces: int) -> tuple[int, int, int]:
    """Wins, draws and losses in a thousand games of Zermelo against itself."""
    win, loss = (round(1000 * SELF_PLAY.win(lead, pieces)) for lead in (score, -score))
    return win, 1000 - win - loss, loss
