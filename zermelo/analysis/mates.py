"""A chess problem solved: every first move that mates within so many, which is how a composer finds a cook."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
from chess.engine import Limit, Mate, PovScore
from rich.text import Text

from engine.mate.go_mate import FIRST_TURN
from engine.mate.shortest import MateProof
from engine.search.tunables import DEFAULTS
from engine.searcher.options import MAX_LINES
from zermelo.analysis.lines import Analysis, BestLine
from zermelo.api._convert import chess_moves, core_board
from zermelo.api.history import searchable
from zermelo.api.translation import search_request
from zermelo.display.notation import counted


@dataclass(frozen=True)
class Solution:
    analysis: Analysis  # a line for each key, shortest first
    most: int
    ruled_out: int  # every key that mates within this many moves is listed

    @property
    def keys(self) -> list[str]:
        return [line.board.san(line.moves[0]) for line in self.analysis.lines]

    @property
    def moves(self) -> int | None:
        return next((_length(line.moves) for line in self.analysis.lines), None)

    def as_json(self) -> dict[str, object]:
        complete = self.ruled_out >= self.most
        return {"mate": {"moves": self.moves, "keys": self.keys, "complete": complete, "checked": self.ruled_out}}

    def text(self) -> Iterator[Text]:
        if self.moves:
            within = f" within {self.most}" * (self.most != self.moves)
            keys = f"{counted(len(self.keys), 'key')}{within}: {', '.join(self.keys)}"
            yield Text(f"Mate in {self.moves}, with {keys}.", "bold")
        elif self.ruled_out >= self.most:
            yield Text(f"There is no mate in {self.most}.", "bold")
        if self.ruled_out < self.most:
            yield Text(f"The proof was ended early: a mate in {self.ruled_out + 1} or more may have been missed.")


def solve(
    board: chess.Board, most: int, limit: Limit, megabytes: int, root_moves: Sequence[chess.Move] | None
) -> Solution:
    """Ctrl-C, like a limit, ends the proof early and keeps what it has found."""
    request = search_request(core_board(searchable(board)), limit, root_moves, 0, 2 * MAX_LINES, True)
    request.control.plan(request, DEFAULTS)
    proof, turn = MateProof(request._replace(mate=most), megabytes), FIRST_TURN
    with suppress(KeyboardInterrupt):
        while not (proof.finished or request.control.expired) and proof.solver.nodes < (limit.nodes or float("inf")):
            proof.advance(min(turn, limit.nodes - proof.solver.nodes) if limit.nodes else turn)
            turn *= 2
    lines = [
        BestLine(board, chess_moves(line, board.chess960), PovScore(Mate(_length(line)), board.turn).white(), len(line))
        for line in proof.mates
    ]
    checked = proof.most if proof.finished else proof.ruled_out
    return Solution(Analysis(lines, proof.solver.nodes, request.control.seconds), most, checked)


def _length(line: Sequence[object]) -> int:
    return (len(line) + 1) // 2
