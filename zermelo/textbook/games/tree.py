"""A game tree typed as nested lists, as in an exercise: `[[3, 12, 8], [7, 4, 5]]`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from zermelo.textbook.exact import exact
from zermelo.textbook.game import Player


@dataclass(frozen=True, eq=False)
class Tree:
    """A number is a leaf, and a list is a choice among its items. A move is an index, from 0.

    `{"chance": [[0.9, 2], [0.1, [3, 4]]]}` is a chance node: pairs of a probability and what follows.
    It does not use up a player's turn. Scores are floats, unless the leaves are `Fraction`s.
    """

    values: Any
    mover: Player = Player.MAX

    @property
    def turn(self) -> Player:
        return Player.CHANCE if isinstance(self.values, dict) else self.mover

    def moves(self) -> range:
        if self.turn == Player.CHANCE:
            return range(len(self.values["chance"]))
        return range(len(self.values) if isinstance(self.values, list | tuple) else 0)

    def play(self, move: int) -> "Tree":
        if self.turn == Player.CHANCE:
            return Tree(self.values["chance"][move][1], self.mover)
        return Tree(self.values[move], self.mover.opponent)

    def probability(self, move: int) -> Any:
        return self.values["chance"][move][0] if self.turn == Player.CHANCE else 1 / len(self.moves())

    def score(self) -> Any:
        """A leaf's number. Where a depth limit stops above the leaves, the guess is the average of the children."""
        if not (scores := [self.play(move).score() for move in self.moves()]):
            return self.values if isinstance(self.values, Fraction) else float(self.values)
        average = sum(exact(self.probability(move)) * exact(score) for move, score in enumerate(scores))
        return average if isinstance(scores[0], Fraction) else float(average)
