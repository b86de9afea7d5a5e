"""Play at a rating: sample a move from the model of people, and reject bad moves as often as such a player would.

The model sees only a few plies, so its samples fall for deeper tactics that a strong player avoids. Each move's chance
is therefore multiplied by exp(-loss_weight * loss), where the loss is what a short search says that the move costs.
"""

import bisect
import random
from math import inf, log
from typing import TYPE_CHECKING, NamedTuple

from engine.eval.nnue._network import Network
from engine.human.pace import thinking_seconds
from engine.human.technique import technique_for, without_technique
from engine.human.utility import utility
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request
from engine.threads.series import Series

if TYPE_CHECKING:
    from engine.human._model import Model


class Level(NamedTuple):
    temperature: float  # above 1, unlikely moves are sampled more often than the model says
    loss_weight: float  # for each point of `utility`
    nodes: float  # for the search that finds the best move, and at best_key for each that checks another


# Calibrated by tools/human/level_errors.py, and by matches. Ratings between two rows are interpolated.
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
FULL_SKILL, ELO_PER_SKILL = 20, 125  # `Skill Level`

# An obvious move is always made: no move is sampled whose chance is below LEAST_CHANCE * likeliest ** CUTOFF_EXPONENT.
LEAST_CHANCE, CUTOFF_EXPONENT = 0.1, 8
MAX_PENALTY = 3.0  # a move whose weighted loss reaches this is never played
MOST_MOVES_CHECKED = 5
# In the first plies a move that costs under this many points counts as free, so that the openings are people's.
OPENING_PLIES, OPENING_MARGIN = 8, 4.0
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


def elo_of_skill(skill: int) -> int | None:
    """The level that a `Skill Level` from 0 to `FULL_SKILL` stands for. None is full strength."""
    return None if skill >= FULL_SKILL else LOWEST_ELO + ELO_PER_SKILL * skill


class Choice(NamedTuple):
    lines: list[PvLine]  # the first begins with the level's move; for MultiPV, the best other moves follow
    seconds: float  # how long after the request a person would move; 0 without a clock


class LimitedPlayer:
    """It has a pool of its own, so that no option, tablebase or earlier analysis makes a level stronger."""

    def __init__(self, network: Network) -> None:
        self.pool = ThreadPool(network, TABLE_MEGABYTES)
        self._seeded_rng = random.Random(SEED)
        self._unseeded_rng = random.Random()

    def play(self, request: Request, model: "Model", elo: int) -> Choice:
        """The caller's limits still hold, so the clock is never overrun. Waiting is left to the caller."""
        board, series = request.board, Series(self.pool, request, time_scale=inf)
        chances = model.chances(board, elo)
        if request.root_moves is not None:
            chances = {move: chance for move, chance in chances.items() if move in request.root_moves}
        lines = [self._sample(request, series, chances, elo)]
        if len(chances) < 2:
            return Choice([series.with_totals(lines[0])], 0.0)
        move = lines[0].moves[0]
        if request.lines > 1:
            others = [other for other in chances if other != move]
            lines += series.search(board, others, depth=max(1, lines[0].depth), lines=request.lines - 1)
        return Choice([series.with_totals(line) for line in lines], thinking_seconds(request, chances, move))

    def _sample(self, request: Request, series: Series, chances: dict[int, float], elo: int) -> PvLine:
        board, level = request.board, level_at(elo)
        rng = self._unseeded_rng if request.timed else self._seeded_rng
        if technique := technique_for(board):
            if rng.random() < technique.known.win(elo):
                return series.search(board, request.root_moves, nodes=technique.nodes)[0]
            chances, level = without_technique(board, chances, elo), level._replace(loss_weight=0)
        best = series.search(board, request.root_moves, nodes=round(level.nodes))[0]
        if len(chances) < 2:
            return best
        keys = _sampling_keys(chances, level, rng)
        chosen, best_key = best, keys.pop(best.moves[0], -inf)
        margin = OPENING_MARGIN if board.ply < OPENING_PLIES else 0
        # A loss only lowers a key, so no move needs a search unless its key is above the best so far.
        for move in sorted(keys, key=keys.__getitem__, reverse=True)[:MOST_MOVES_CHECKED]:
            if keys[move] <= best_key:
                break
            line = series.search(board, [move], depth=best.depth, nodes=round(level.nodes))[0]
            penalty = level.loss_weight * max(0, utility(best.score) - utility(line.score) - margin)
            if penalty < MAX_PENALTY and keys[move] - penalty > best_key:
                chosen, best_key = line, keys[move] - penalty
        return chosen


def _sampling_keys(chances: dict[int, float], level: Level, rng: random.Random) -> dict[int, float]:
    """Log chances plus Gumbel noise: taking the highest key is the same as sampling by the chances."""
    least = LEAST_CHANCE * max(chances.values()) ** CUTOFF_EXPONENT
    return {
        move: log(chance) / level.temperature - log(rng.expovariate(1) or 1)
        for move, chance in chances.items()
        if chance >= least
    }
