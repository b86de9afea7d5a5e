"""What the engine found in one position, and in all the positions of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import chess
from chess.engine import Cp, Mate, PovScore

from zermelo.api.history import outcome, searchable
from zermelo.game_review.findings import Finding, line_text, read_line

LONGEST_LINE = 10  # plies
FORMAT_VERSION = 2  # The first has no number, and no findings.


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


class Search(Protocol):
    def __call__(self, board: chess.Board, effort: float = 1, among: list[chess.Move] | None = None) -> Evaluation:
        """`effort` is a share of what the review spends on a position, and `among` restricts the first move."""


class GameAnalysis(NamedTuple):
    """All that a review searches for: an evaluation of each position, and findings on some moves, by their ply."""

    evaluations: tuple[Evaluation, ...]
    nodes: int
    findings: Mapping[int, Finding] = {}

    def as_json(self) -> dict[str, Any]:
        """For each position: centipawns and moves to mate, both for the side to move, and the PV."""
        rows = [
            [each.score.relative.score(), each.score.relative.mate(), line_text(each.pv)] for each in self.evaluations
        ]
        findings = {str(ply): finding.as_json() for ply, finding in self.findings.items()}
        return {"version": FORMAT_VERSION, "nodes": self.nodes, "evaluations": rows, "findings": findings}

    @classmethod
    def from_json(cls, data: Any, start: chess.Board, moves: Sequence[chess.Move]) -> "GameAnalysis | None":
        """None unless the data is an analysis of this game."""
        try:
            if data.get("version", FORMAT_VERSION) != FORMAT_VERSION:
                return None
            evaluations, boards = [], positions_of(start, moves)
            for board, (centipawns, mate, pv) in zip(boards, data["evaluations"], strict=True):
                score = PovScore(Cp(int(centipawns)) if mate is None else Mate(int(mate)), board.turn)
                evaluations.append(Evaluation(score, read_line(board, pv)))
            stored = dict(data["findings"]) if data.get("version") else {}
            findings = {int(ply): Finding.from_json(each, boards[int(ply)]) for ply, each in stored.items()}
            return cls(tuple(evaluations), int(data["nodes"]), findings)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None


def positions_of(start: chess.Board, moves: Sequence[chess.Move]) -> list[chess.Board]:
    """The start, and the position after each move, each with as much history as the rules need."""
    board = searchable(start)
    positions = [searchable(board)]
    for move in moves:
        board.push(move)
        positions.append(searchable(board))
    return positions
