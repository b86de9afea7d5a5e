"""How large a tree minimax would search, found without searching it."""

import contextlib
import random
from typing import Any

from engine.errors import InputError
from zermelo.textbook.game import Game
from zermelo.textbook.view.record import TreeSize
from zermelo.textbook.view.watched import MAX_PLIES, TooLargeError

PROBES = 50


def tree_size(game: Game[Any], depth: float, effort: int) -> TreeSize:
    """Exact if that takes the moves of at most `effort` positions, and otherwise an estimate."""
    estimate = _estimate(game, depth)
    with contextlib.suppress(TooLargeError):
        return TreeSize(*_Counter(effort).count(game, depth, 0), is_exact=True)
    return estimate


class _Counter:
    def __init__(self, effort: int) -> None:
        self._effort = effort
        self._known: dict[tuple[Game[Any], float], tuple[int, int]] = {}

    def count(self, game: Game[Any], depth: float, ply: int) -> tuple[int, int]:
        """Nodes and leaves. A game whose equal positions compare equal is counted once for each."""
        if depth <= 0:
            return 1, 1
        is_comparable = _is_comparable(game)
        if is_comparable and (game, depth) in self._known:
            return self._known[game, depth]
        self._effort -= 1
        if self._effort < 0 or ply > MAX_PLIES:
            raise TooLargeError
        moves = game.moves()
        below = [(1, 1) if depth == 1 else self.count(game.play(move), depth - 1, ply + 1) for move in moves]
        size = 1 + sum(nodes for nodes, _ in below), sum(leaves for _, leaves in below) or 1
        if is_comparable:
            self._known[game, depth] = size
        return size


def _is_comparable(game: object) -> bool:
    if type(game).__eq__ is object.__eq__:
        return False
    try:
        hash(game)
    except TypeError:
        return False
    return True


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
