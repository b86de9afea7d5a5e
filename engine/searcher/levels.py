"""Play at a rating, with a person's kinds of weakness: short sight, loose judgement, and moves made in haste.

No move is ever drawn from a hat. Each is the best by what the player saw, and a weaker player sees less.
"""

import bisect
import random
from collections import defaultdict
from typing import NamedTuple

from engine.board import Board
from engine.network._network import Network
from engine.searcher._worker import MATE_SCORE, PROVEN_SCORE
from engine.searcher.lines import PvLine
from engine.searcher.pool import ThreadPool
from engine.searcher.request import Request, Techniques


class Level(NamedTuple):
    """Scores are in the units of the hand-written terms, in which a pawn is worth about 200."""

    depth: float  # a fraction is the chance of one more ply
    nodes: float
    candidates: float  # how many of the best moves are weighed against each other
    misjudgement: float  # the standard deviation of the error in each one's score
    haste: float  # the chance of moving without a look at the opponent's replies
    blindness: float  # the chance, in haste, of not noticing that a square is guarded
    insight: float = 0  # the chance of judging by the network, and not by the terms


# Calibrated by benchmarks/levels.py. Ratings between two rows are interpolated.
LEVELS = {
    400: Level(1, 2000, 8, 120, 1.0, 0.9),
    800: Level(1.4, 2000, 8, 62, 0.74, 0.45),
    1200: Level(2, 2000, 6, 50, 0.44, 0.22),
    1500: Level(2, 2000, 6, 46, 0.26, 0.13),
    1600: Level(2, 2000, 6, 44, 0.17, 0.08),
    1750: Level(2.6, 3500, 5, 35, 0.05, 0.02),
    2000: Level(12, 9000, 2, 15, 0.0, 0.0),
    2500: Level(30, 50_000, 1, 0, 0.0, 0.0, 1.0),
    2800: Level(40, 220_000, 1, 0, 0.0, 0.0, 1.0),
}
LOWEST_ELO, HIGHEST_ELO = min(LEVELS), max(LEVELS)
DEFAULT_ELO = 1500

# A shorter search prunes nothing, so that a player who looks at all does not overlook a mate in one.
PRUNES_FROM_DEPTH = 5
# From this rating a player has learnt to mate a bare king, which takes no less than this much thought.
KNOWS_THE_MATES = 1200
MATING_DEPTH, MATING_NODES = 16, 20_000
# For the first plies even the strongest levels choose loosely, so that their games differ.
OPENING_PLIES = 8
OPENING_CANDIDATES, OPENING_MISJUDGEMENT = 3, 15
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
        self._network = network
        self.pool = ThreadPool(None, TABLE_MEGABYTES)
        self._repeatable = random.Random(SEED)
        self._unforeseeable = random.Random()

    def choose(self, request: Request, elo: int) -> PvLine:
        """The line that begins with the level's move. The caller's limits still hold, so the clock is never overrun."""
        board = request.board
        dice = self._unforeseeable if request.timed else self._repeatable
        level = _level_for(board, elo)
        self.pool.set_network(self._network if level.insight and dice.random() < level.insight else None)
        if dice.random() < level.haste and (hasty := self._at_a_glance(request, level, dice)):
            request = request._replace(root_moves=hasty)
        request = request._replace(
            depth=_lesser(request.depth, int(level.depth + dice.random())),
            nodes=_lesser(request.nodes, round(level.nodes)),
        )
        self.pool.set_techniques(Techniques(pruning=level.depth >= PRUNES_FROM_DEPTH))
        lines = self.pool.search(request._replace(lines=int(level.candidates + dice.random())))
        if len(lines) == 1 or lines[0].score >= PROVEN_SCORE:
            return lines[0]
        move = _best_seeming(board, {line.moves[0]: line.score for line in lines}, level, dice)
        return next(line for line in lines if line.moves[0] == move)

    def _at_a_glance(self, request: Request, level: Level, dice: random.Random) -> list[int]:
        """The move that looks best if the opponent did nothing, unless all seem to lose something on the spot."""
        board = request.board.copy()
        looks = {}
        for move in board.legal_moves() if request.root_moves is None else request.root_moves:
            if board.see_reaches(move, 0) or dice.random() < level.blindness:
                board.push(move)
                ending = board.ending()
                looks[move] = (
                    MATE_SCORE if ending == "checkmate" else 0 if ending else -self.pool.evaluator.score(board)
                )
                board.pop()
        return [_best_seeming(board, looks, level, dice)] if looks else []


def _level_for(board: Board, elo: int) -> Level:
    level = level_at(elo)
    if _faces_bare_king(board):
        if elo >= KNOWS_THE_MATES:
            return Level(max(level.depth, MATING_DEPTH), max(level.nodes, MATING_NODES), 1, 0, 0, 0)
        return level._replace(misjudgement=0)
    if board.ply < OPENING_PLIES:
        return level._replace(
            candidates=max(level.candidates, OPENING_CANDIDATES),
            misjudgement=max(level.misjudgement, OPENING_MISJUDGEMENT),
        )
    return level


def _faces_bare_king(board: Board) -> bool:
    *_, white, black = board.bitboards
    return (black if board.white_to_move else white).bit_count() == 1


def _best_seeming(board: Board, scores: dict[int, int], level: Level, dice: random.Random) -> int:
    """The promotions of one pawn share an error, since nobody takes a rook for a queen by misjudgement."""
    errors: dict[str, float] = defaultdict(lambda: dice.gauss(0, level.misjudgement))
    return max(scores, key=lambda move: scores[move] + errors[board.move_text(move)[:4]])


def _lesser(given: int | None, own: int) -> int:
    return own if given is None else min(given, own)
