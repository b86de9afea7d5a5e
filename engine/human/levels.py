"""Play at a rating: draw a move as a person of that rating would, and let a search veto it as often as they would.

The model sees only a few plies, so its draws walk into deeper tactics that a strong player avoids. Each move's chance
is therefore multiplied by exp(-care * loss), where the loss is what a short search says that the move costs.
"""

import bisect
import random
from math import inf, log
from typing import TYPE_CHECKING, NamedTuple

from engine.board import Board
from engine.eval.nnue._network import Network
from engine.human.people import points
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request
from engine.threads.series import Series

if TYPE_CHECKING:
    from engine.human._model import Model


class Level(NamedTuple):
    temperature: float  # above 1, unlikely moves are drawn more often than the model has them
    care: float  # for each percentage point of winning chances
    nodes: float  # for the search that finds the best move, and at most for each that weighs another


# Calibrated by tools/human/levels.py and tools/human/level_errors.py. Ratings between two rows are interpolated.
LEVELS = {
    400: Level(1.2, 0.0, 100),
    800: Level(1.05, 0.0, 100),
    1000: Level(1.0, 0.001, 200),
    1400: Level(1.0, 0.005, 400),
    1800: Level(1.0, 0.011, 800),
    2200: Level(1.0, 0.035, 1500),
    2400: Level(1.0, 0.07, 2000),
    2800: Level(1.0, 0.2, 3000),
}
LOWEST_ELO, HIGHEST_ELO = min(LEVELS), max(LEVELS)
DEFAULT_ELO = 1500

# An obvious move is always made: no move is drawn whose chance is below LEAST_CHANCE * likeliest ** OBVIOUSNESS.
LEAST_CHANCE, OBVIOUSNESS = 0.1, 8
GLARING = 3.0  # a move whose loss times the care reaches this is never played
MOST_WEIGHED = 5
# In the first plies a move that costs under this many points counts as free, so that the openings are people's.
OPENING_PLIES, OPENING_LEEWAY = 8, 4.0
# From this rating a player has learnt to mate a bare king, which takes no less than this much thought.
KNOWS_THE_MATES = 1200
MATING_NODES = 20_000
TABLE_MEGABYTES = 8
SEED = 1913


def level_at(elo: int) -> Level:
    ratings = list(LEVELS)
    elo = max(LOWEST_ELO, min(elo, HIGHEST_ELO))
    index = max(1, bisect.bisect_left(ratings, elo))
    share = (elo - ratings[index - 1]) / (ratings[index] - ratings[index - 1])
    below, above = LEVELS[ratings[index - 1]], LEVELS[ratings[index]]
    between = Level(*(low + share * (high - low) for low, high in zip(below, above, strict=True)))
    # Strength grows with the logarithm of the nodes.
    return between._replace(nodes=below.nodes * (above.nodes / below.nodes) ** share)


class LimitedPlayer:
    """It has a pool of its own, so that no option, tablebase or earlier analysis makes a level stronger."""

    def __init__(self, network: Network) -> None:
        self.pool = ThreadPool(network, TABLE_MEGABYTES)
        self._repeatable = random.Random(SEED)
        self._unforeseeable = random.Random()

    def choose(self, request: Request, model: "Model", elo: int) -> PvLine:
        """The line that begins with the level's move. The caller's limits still hold, so the clock is never overrun."""
        board, level = request.board, level_at(elo)
        series = Series(self.pool, request, patience=inf)
        if elo >= KNOWS_THE_MATES and _faces_bare_king(board):
            return series.search(board, request.root_moves, nodes=MATING_NODES)[0]
        chances = model.chances(board, elo)
        if request.root_moves is not None:
            chances = {move: chance for move, chance in chances.items() if move in request.root_moves}
        best = series.search(board, request.root_moves, nodes=round(level.nodes))[0]
        if len(chances) < 2:
            return best
        urges = _urges(chances, level, self._unforeseeable if request.timed else self._repeatable)
        chosen, most = best, urges.pop(best.moves[0], -inf)
        leeway = OPENING_LEEWAY if board.ply < OPENING_PLIES else 0
        # A loss only lowers an urge, so no move needs a search unless its urge is above the best so far.
        for move in sorted(urges, key=urges.__getitem__, reverse=True)[:MOST_WEIGHED]:
            if urges[move] <= most:
                break
            line = series.search(board, [move], depth=best.depth, nodes=round(level.nodes))[0]
            doubt = level.care * max(0, points(best.score) - points(line.score) - leeway)
            if doubt < GLARING and urges[move] - doubt > most:
                chosen, most = line, urges[move] - doubt
        return series.totalled(chosen)


def _urges(chances: dict[int, float], level: Level, dice: random.Random) -> dict[int, float]:
    """Logarithms of the chances plus Gumbel noise: taking the highest is the same as drawing by the chances."""
    least = LEAST_CHANCE * max(chances.values()) ** OBVIOUSNESS
    return {
        move: log(chance) / level.temperature - log(dice.expovariate(1) or 1)
        for move, chance in chances.items()
        if chance >= least
    }


def _faces_bare_king(board: Board) -> bool:
    *_, white, black = board.bitboards
    return (black if board.white_to_move else white).bit_count() == 1
