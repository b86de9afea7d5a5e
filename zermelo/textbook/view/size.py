"""How large a search may grow, and how large a tree minimax would search, found without searching it."""

import contextlib
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import InputError
from zermelo.textbook.game import Game

MAX_PLIES = 150
"""Well within Python's limit on recursion, at three frames a ply."""
COUNTING_EFFORT = 12_000
"""Enough to count tic-tac-toe, or chess to depth 4 from the start, in about a second."""
PROBES = 50


class TooLargeError(InputError):
    """The search would visit more positions than it was allowed."""


@dataclass(slots=True)
class NodeCounter:
    max_nodes: int
    nodes: int = 0

    def add(self) -> None:
        self.nodes += 1
        if self.nodes > self.max_nodes:
            raise TooLargeError(f"the search had not finished after {self.max_nodes:,} positions")


class TreeSize(NamedTuple):
    nodes: int
    leaves: int
    is_exact: bool


def tree_size(game: Game[Any], depth: float) -> TreeSize:
    """Exact if counting is quick, and otherwise an estimate."""
    estimate = _estimate(game, depth)
    known: dict[tuple[Game[Any], float], tuple[int, int]] = {}
    expansions = NodeCounter(COUNTING_EFFORT)

    def count(game: Game[Any], depth: float, ply: int) -> tuple[int, int]:
        """Nodes and leaves. Equal positions are expanded once, if the game is hashable."""
        if depth <= 0:
            return 1, 1
        with contextlib.suppress(KeyError, TypeError):
            return known[game, depth]
        expansions.add()
        if ply > MAX_PLIES:
            raise TooLargeError
        below = [(1, 1) if depth == 1 else count(game.play(move), depth - 1, ply + 1) for move in game.moves()]
        size = 1 + sum(nodes for nodes, _ in below), sum(leaves for _, leaves in below) or 1
        with contextlib.suppress(TypeError):
            known[game, depth] = size
        return size

    try:
        return TreeSize(*count(game, depth, 0), is_exact=True)
    except TooLargeError:
        return estimate


def _estimate(root: Game[Any], depth: float) -> TreeSize:
    """Knuth's method: walk down at random, and suppose that every node of a ply has as many moves as the one met."""
    rng = random.Random(0)
    nodes = leaves = 0
    for _ in range(PROBES):
        game, width, ply = root, 1, 0
        nodes += 1
        while ply < depth and (moves := game.moves()):
            if ply == MAX_PLIES:
                raise InputError(f"this game can go on for more than {MAX_PLIES} plies: give a smaller depth")
            game, width, ply = game.play(rng.choice(moves)), width * len(moves), ply + 1
            nodes += width
        leaves += width
    return TreeSize(nodes // PROBES, leaves // PROBES, is_exact=False)
