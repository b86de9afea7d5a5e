"""Ways to observe an algorithm that has no hooks: a proxy for its game, and a copy of it that calls other functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from engine.errors import InputError
from zermelo.textbook.game import Game, Player

MAX_PLIES = 150
"""Well within Python's limit on recursion, at three frames a ply."""


class TooLargeError(InputError):
    """The search would visit more positions than it was allowed."""


@dataclass(slots=True)
class NodeCounter:
    max_nodes: int
    nodes: int = 0
    leaves: int = 0


class GameProxy:
    """Behaves as `game` does, notes what an algorithm asks of it, and stops a search that grows too large."""

    __slots__ = ("_moves", "counter", "game", "move", "offered", "played", "scored", "turn")

    def __init__(self, game: Game[Any], counter: NodeCounter, move: Any = None) -> None:
        self.game, self.counter, self.move = game, counter, move
        self.turn: Player = game.turn
        self.offered: Sequence[Any] | None = None
        """The noisy moves, if the algorithm kept to those."""
        self.played = 0
        self.scored: float | None = None
        self._moves: Sequence[Any] | None = None
        counter.nodes += 1
        if counter.nodes > counter.max_nodes:
            raise TooLargeError(f"the search had not finished after {counter.max_nodes:,} positions")

    def moves(self) -> Sequence[Any]:
        if self._moves is None:
            self._moves = self.game.moves()
        return self._moves

    def play(self, move: Any) -> "GameProxy":
        self.played += 1
        return GameProxy(self.game.play(move), self.counter, move)

    def score(self) -> float:
        self.counter.leaves += 1
        self.scored = self.game.score()
        return self.scored

    def noisy_moves(self) -> Sequence[Any]:
        moves: Sequence[Any] = self.__getattr__("noisy_moves")()
        self.offered = moves
        return moves

    def candidates(self) -> Sequence[Any]:
        """The moves that the algorithm would have tried here, had it cut none."""
        if self.offered is not None:
            return self.offered
        return self.moves() if self.played else ()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.game, name)


def with_globals(function: Callable[..., Any], **replacements: Callable[..., Any]) -> FunctionType:
    """A copy of `function` that calls the replacements in place of the functions with their names.

    The original stays as it is, for other threads too.
    """
    copy = FunctionType(function.__code__, function.__globals__ | replacements, argdefs=function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy
