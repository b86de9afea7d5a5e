"""Expectimax: where chance picks the move, a position is worth the average of what can happen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from zermelo.textbook.exact import exact, rounded
from zermelo.textbook.game import UNLIMITED, ChanceGame, Game, Move, Player, Result


def expectimax(game: ChanceGame[Move], depth: float = UNLIMITED) -> Result[Move]:
    """The expected value for Max. The line ends where chance takes over.

    Minimax only compares scores, but this adds them up: here it matters how much better one is than another.
    """
    value, line = exact_expectimax(game, depth)
    return Result(rounded(value), line)


def exact_expectimax(game: ChanceGame[Move], depth: float) -> Result[Move]:
    """The search itself, in fractions, so that rounding never decides between two moves."""
    if depth <= 0 or not game.moves():
        return Result(exact(game.score()))

    replies = [(move, exact_expectimax(game.play(move), depth - 1)) for move in game.moves()]
    if game.turn == Player.CHANCE:
        return Result(sum(exact(game.probability(move)) * reply.value for move, reply in replies))

    move, reply = max(replies, key=lambda pair: game.turn * pair[1].value)
    return Result(reply.value, (move, *reply.line))


@dataclass(frozen=True)
class RandomOpponent(Generic[Move]):
    """The same game against a Min who picks any move with equal chance. Against this player, traps pay."""

    game: Game[Move]

    @property
    def turn(self) -> Player:
        return Player.MAX if self.game.turn == Player.MAX else Player.CHANCE

    def moves(self) -> Sequence[Move]:
        return self.game.moves()

    def play(self, move: Move) -> "RandomOpponent[Move]":
        return RandomOpponent(self.game.play(move))

    def score(self) -> float:
        return self.game.score()

    def probability(self, move: Move) -> float:
        return 1 / len(self.moves())
