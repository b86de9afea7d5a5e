"""What a score is worth in a game against a person, in the points that the levels and the opponent model compare."""

from engine.threads._worker import MATE_SCORE, PROVEN_SCORE
from engine.threads.scores import PEOPLE, centipawns

MOST_CENTIPAWNS = 2000
# The levels and the opponent model are calibrated to these weights.
POINTS_FOR_A_WIN, POINTS_FOR_A_PAWN = 65, 7
PROVEN_POINTS, POINTS_FOR_A_PLY, MOST_PLIES = 200, 1, 30


def utility(score: int) -> float:
    """Points for winning chances above even, and more for each pawn and for a shorter mate. The chances alone
    level off, and would leave a player who is far ahead careless, and one far behind without a goal."""
    if abs(score) >= PROVEN_SCORE:
        worth = PROVEN_POINTS - POINTS_FOR_A_PLY * min(MATE_SCORE - abs(score), MOST_PLIES)
        return worth if score > 0 else -worth
    lead = max(-MOST_CENTIPAWNS, min(centipawns(score), MOST_CENTIPAWNS))
    return POINTS_FOR_A_WIN * (PEOPLE.win(lead) - 0.5) + POINTS_FOR_A_PAWN * lead / 100
