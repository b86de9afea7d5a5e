"""What the algorithms need to know about a game, and what they say about it."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

Move = TypeVar("Move")

UNLIMITED = math.inf
"""As a depth: search to the end of the game."""


class Player(IntEnum):
    """Who moves next. Multiplying by `MAX` or `MIN` turns a score for Max into a score for that player."""

    MAX = 1
    MIN = -1
    CHANCE = 0

    @property
    def opponent(self) -> "Player":
        return Player(-self)


class Game(Protocol[Move]):
    """One position of a game in which Max wants a high score and Min a low one.

    Any class with these four members will do; it need not inherit from this one.
    """

    @property
    def turn(self) -> Player:
        """Who is to move, or would be if the game were not over."""

    def moves(self) -> Sequence[Move]:
        """The legal moves: none when the game is over."""

    def play(self, move: Move) -> Self:
        """The position after `move`. This one stays as it is."""

    def score(self) -> float:
        """The worth to Max: the result if the game is over, and otherwise a guess (the evaluation function)."""


class ChanceGame(Game[Move], Protocol[Move]):
    """A game with dice or cards. When it is the turn of `Player.CHANCE`, the moves are the things that can happen."""

    def probability(self, move: Move) -> float:
        """How likely chance is to pick `move`."""


class TacticalGame(Game[Move], Protocol[Move]):
    """A game in which some moves change the score so much that it means little until they have been played."""

    def noisy_moves(self) -> Sequence[Move]:
        """Those moves: in chess, captures and promotions."""

    def in_check(self) -> bool:
        """Whether the mover faces a threat that the rules make them answer."""


class Result(NamedTuple, Generic[Move]):
    """What a position is worth, and the moves that both sides are expected to play from it."""

    value: float
    line: tuple[Move, ...] = ()

    @property
    def best(self) -> Move | None:
        """The first of the best moves, or None when there is no move to choose."""
        return self.line[0] if self.line else None


def require_player(game: Game[Move]) -> None:
    """Only expectimax and Monte Carlo search know what to do with dice."""
    if game.turn == Player.CHANCE:
        raise ValueError("this game has chance nodes: search it with expectimax or mcts")


def require_alternation(game: Game[Move], child: Game[Move]) -> None:
    """Negating the value at every ply is right only if the turn passes at every ply."""
    if game.turn * child.turn != Player.MAX * Player.MIN:
        raise ValueError("negamax needs Max and Min to take turns: use minimax or alphabeta, or expectimax for dice")
