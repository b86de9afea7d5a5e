"""Probing through python-chess. It is too slow for the tree, and at the root it has to watch the clock."""

import struct
from collections.abc import Callable, Collection

import chess
import chess.syzygy

from engine.board import Board
from engine.syzygy.distances import Distances, partly_known, rough_distance
from engine.syzygy.folders import Survey

# What a missing table, or a file that has changed since it was checked, raises.
_FAILURES = (LookupError, OSError, ValueError, struct.error)


class OutOfTime(Exception):
    pass


class _WatchedBoard(chess.Board):
    """One probe can be a small search of its own, so the clock is looked at before each move that it tries."""

    is_late: Callable[[], bool]

    def push(self, move: chess.Move) -> None:
        if self.is_late():
            raise OutOfTime
        super().push(move)


class Fallback:
    def __init__(self, survey: Survey) -> None:
        self._tables = chess.syzygy.Tablebase()
        for path in survey.files.values():
            self._tables.add_file(path)

    def distances(self, board: Board, moves: Collection[int], is_late: Callable[[], bool]) -> Distances | None:
        """None if a table is missing. Raises OutOfTime if not even the results of the moves were found in time."""
        judge = _WatchedBoard(board.fen())
        judge.is_late = is_late
        played = {move: chess.Move.from_uci(board.move_text(move)) for move in moves}
        try:
            rough = {move: self._rough_distance(judge, played[move]) for move in moves}
        except _FAILURES:
            return None
        known = {}
        try:
            # Wins first, and of those the ones that leave the fewest replies, which are likeliest to be the shortest.
            for move in sorted(moves, key=lambda move: (rough[move] <= 0, _count_replies(board, move))):
                known[move] = self._distance(judge, played[move], rough[move])
        except OutOfTime:
            return partly_known(known, rough, board.halfmove_clock)
        except _FAILURES:
            return Distances(rough, exact=False)
        return Distances(known, exact=True)

    def _rough_distance(self, board: chess.Board, move: chess.Move) -> int:
        board.push(move)
        distance = rough_distance(-self._tables.probe_wdl(board), not board.halfmove_clock or board.is_checkmate())
        board.pop()
        return distance

    def _distance(self, board: chess.Board, move: chess.Move, rough: int) -> int:
        if not rough or board.is_zeroing(move):
            return rough
        board.push(move)
        plies = 1 if board.is_checkmate() else abs(self._tables.probe_dtz(board)) + 1
        board.pop()
        return plies if rough > 0 else -plies


def _count_replies(board: Board, move: int) -> int:
    after = board.copy()
    after.push(move)
    return len(after.legal_moves())
