"""The search's scores as people read them: centipawns, moves to mate, and the chances of a win, a draw and a loss."""

from math import exp

from engine.threads._worker import MATE_SCORE, PROVEN_SCORE, SLOWEST_MATE_SCORE

# The model that `zermelo train chances` fits on Zermelo's games against itself: the chance of a win is a sigmoid of
# the score. It is one half at EVEN_CHANCE, which is therefore shown as +1.00, and its spread grows with the pieces.
EVEN_CHANCE = 216
SPREAD = 27.06
SPREAD_FOR_EACH_MAN = 3.79
# A win that the tablebases prove is shown as this, less its distance in plies.
TABLEBASE_CENTIPAWNS = 20_000
PROVEN_CENTIPAWNS = 19_000  # below every such win, and above every evaluation
_LARGEST_EXPONENT = 50  # keeps `exp` from overflowing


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
    """Wins, draws and losses in a thousand games."""
    spread = SPREAD + SPREAD_FOR_EACH_MAN * pieces
    win, loss = (
        round(1000 / (1 + exp(min((EVEN_CHANCE - lead) / spread, _LARGEST_EXPONENT)))) for lead in (score, -score)
    )
    return win, 1000 - win - loss, loss
