"""Killer moves: a move that refuted one of the opponent's tries will often refute the next one too.

Alpha-beta cuts sooner the earlier it meets a good move. The order of moves changes the work, never the value.
"""

from collections.abc import Sequence
from typing import Generic

from zermelo.textbook.game import Move

KILLERS_PER_PLY = 2


class Killers(Generic[Move]):
    """The latest moves to cause a cut, at each distance from the root."""

    def __init__(self) -> None:
        self._by_ply: dict[int, list[Move]] = {}

    def at(self, ply: int) -> list[Move]:
        """The killers of this ply, newest first."""
        return self._by_ply.get(ply, [])

    def store(self, move: Move, ply: int) -> None:
        others = [killer for killer in self.at(ply) if killer != move]
        self._by_ply[ply] = [move, *others][:KILLERS_PER_PLY]


def put_first(first: Sequence[Move], moves: Sequence[Move]) -> list[Move]:
    """The moves, with those of `first` in front. These come from other positions, and may not be legal here."""
    return sorted(moves, key=lambda move: first.index(move) if move in first else len(first))
