"""A chess problem solved: every first move that mates within so many, which is how a composer finds a cook."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
from chess.engine import Limit, Mate, PovScore

from engine.mate.go_mate import MateSearch
from engine.search.tunables import DEFAULTS
from engine.searcher.options import MAX_LINES
from zermelo.analysis.lines import Analysis, BestLine
from zermelo.api._convert import chess_moves, core_board
from zermelo.api.translation import search_request


@dataclass(frozen=True)
class Solution:
    """All that it says holds among the root moves of its analysis."""

    analysis: Analysis  # a line for each key, shortest first
    most: int
    ruled_out: int  # every key that mates within this many moves is listed

    @property
    def keys(self) -> list[str]:
        return [line.board.san(line.moves[0]) for line in self.analysis.lines]

    @property
    def moves(self) -> int | None:
        return next((line.score.relative.mate() for line in self.analysis.lines), None)

    @property
    def complete(self) -> bool:
        return self.ruled_out >= self.most

    def as_json(self) -> dict[str, object]:
        return {"mate": {"moves": self.moves, "keys": self.keys, "complete": self.complete, "checked": self.ruled_out}}


def solve(
    board: chess.Board, most: int, limit: Limit, megabytes: int, root_moves: Sequence[chess.Move] | None
) -> Solution:
    """Ctrl-C, like a limit, ends the proof early and keeps what it has found."""
    request = search_request(core_board(board), limit, root_moves, 0, 2 * MAX_LINES, True)
    request.control.plan(request, DEFAULTS)
    # Given no limit of nodes, the search would give up at one of its own.
    search = MateSearch(request._replace(mate=most, nodes=limit.nodes or sys.maxsize), None, megabytes)
    with suppress(KeyboardInterrupt):
        search.prove()
    proof = search.proof
    lines = [
        BestLine(board, chess_moves(line, board.chess960), PovScore(Mate(len(line) // 2 + 1), board.turn), len(line))
        for line in proof.mates
    ]
    analysis = Analysis(board, root_moves, lines, proof.solver.nodes, request.control.seconds)
    return Solution(analysis, most, proof.most if proof.finished else proof.ruled_out)
