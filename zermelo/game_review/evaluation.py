"""What the engine found in one position, and in all the positions of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import chess
from chess.engine import Cp, Mate, PovScore

from zermelo.api.history import outcome, searchable

LONGEST_LINE = 10  # plies


@dataclass(frozen=True)
class Evaluation:
    """A position's score, whose `turn` is the side to move, and its principal variation (PV)."""

    score: PovScore
    pv: tuple[chess.Move, ...] = ()

    def on_arrival(self, board: chess.Board) -> "Evaluation":
        """For the move that led to `board`. If a draw can be claimed there, it is one, even if the game went on."""
        ending = outcome(board)
        return Evaluation(PovScore(Cp(0), board.turn)) if ending and ending.winner is None else self

    def preceded_by(self, move: chess.Move, mover: chess.Color) -> "Evaluation":
        """The same line, from the position before `move`."""
        score = self.score.pov(mover)
        if (mate := score.mate()) is not None and score > Cp(0):
            score = Mate(mate + 1)
        return Evaluation(PovScore(score, mover), (move, *self.pv)[:LONGEST_LINE])


class GameAnalysis(NamedTuple):
    """An evaluation of each position of a game. The rest of a review follows from it without a search."""

    evaluations: tuple[Evaluation, ...]
    nodes: int

    def as_json(self) -> dict[str, Any]:
        """For each position: centipawns and moves to mate, both for the side to move, and the PV."""
        rows = [
            [each.score.relative.score(), each.score.relative.mate(), " ".join(map(str, each.pv))]
            for each in self.evaluations
        ]
        return {"nodes": self.nodes, "evaluations": rows}

    @classmethod
    def from_json(cls, data: Any, start: chess.Board, moves: Sequence[chess.Move]) -> "GameAnalysis | None":
        """None unless the data is an analysis of this game."""
        try:
            evaluations = []
            for board, (centipawns, mate, pv) in zip(positions_of(start, moves), data["evaluations"], strict=True):
                score = PovScore(Cp(int(centipawns)) if mate is None else Mate(int(mate)), board.turn)
                evaluations.append(Evaluation(score, tuple(map(board.push_uci, str(pv).split()))))
            return cls(tuple(evaluations), int(data["nodes"]))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return None


def positions_of(start: chess.Board, moves: Sequence[chess.Move]) -> list[chess.Board]:
    """The start, and the position after each move, each with as much history as the rules need."""
    board = searchable(start)
    positions = [searchable(board)]
    for move in moves:
        board.push(move)
        positions.append(searchable(board))
    return positions
