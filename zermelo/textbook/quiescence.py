"""Quiescence: past the horizon, play out the captures before using the evaluation function.

A search that stops just after "queen takes pawn" counts the pawn and never sees "pawn takes queen".
The core does the same in `quiescence`, in engine/_search.pyx.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from zermelo.textbook.game import Move, Player, Result, TacticalGame, require_alternation


def quiescence(game: TacticalGame[Move], alpha: float = -math.inf, beta: float = math.inf) -> Result[Move]:
    """The value for the player to move, once the noisy moves have run out.

    This is alpha-beta in the form of negamax: the opponent's window is ours, negated and swapped.
    """
    if not game.moves():
        return Result(game.turn * game.score())

    best: Result[Move]
    if game.in_check():
        best, moves = Result(-math.inf), game.moves()
    else:
        # Nobody has to capture: the mover may "stand pat" and keep the score as it is.
        best, moves = Result(game.turn * game.score()), game.noisy_moves()

    for move in moves:
        alpha = max(alpha, best.value)
        if alpha >= beta:
            break
        child = game.play(move)
        require_alternation(game, child)
        reply = quiescence(child, -beta, -alpha)
        if -reply.value > best.value:
            best = Result(-reply.value, (move, *reply.line))
    return best


@dataclass(frozen=True)
class Quiet(Generic[Move]):
    """The same game with quiescence as its evaluation function, for any algorithm: `minimax(Quiet(game), 3)`."""

    game: TacticalGame[Move]

    @property
    def turn(self) -> Player:
        return self.game.turn

    def moves(self) -> Sequence[Move]:
        return self.game.moves()

    def play(self, move: Move) -> "Quiet[Move]":
        return Quiet(self.game.play(move))

    def score(self) -> float:
        return self.turn * quiescence(self.game).value
