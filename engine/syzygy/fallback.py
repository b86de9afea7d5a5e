"""Probing through python-chess. It is too slow for the tree, and at the root it has to watch the clock."""

import struct
from collections.abc import Callable, Collection
from functools import partial

import chess
import chess.syzygy

from engine.board import Board
from engine.syzygy.distances import Distances, partly_known, positions_after, rough_distances
from engine.syzygy.folders import Survey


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

    def distances(self, board: Board, moves: Collection[int], is_late: Callable[[], bool]) -> Distances:
        """Raises LookupError if a table is missing, and OutOfTime if not even the moves' results were found in time."""

        def probe(table: Callable[[chess.Board], int], position: Board) -> int:
            watched = _WatchedBoard(position.fen())
            watched.is_late = is_late
            if is_late():
                raise OutOfTime
            try:
                return table(watched)
            except (OSError, ValueError, struct.error) as error:  # The file has changed since it was checked.
                raise LookupError from error

        rough, known = rough_distances(board, moves, partial(probe, self._tables.probe_wdl)), {}
        # Wins first, and of those the ones that leave the fewest replies, which are likeliest to be the shortest.
        order = {move: (rough[move] <= 0, len(after.legal_moves())) for move, after in positions_after(board, moves)}
        try:
            for move, after in positions_after(board, sorted(moves, key=order.__getitem__)):
                if rough[move] and after.halfmove_clock and after.ending() != "checkmate":
                    plies = abs(probe(self._tables.probe_dtz, after)) + 1
                    known[move] = plies if rough[move] > 0 else -plies
                else:
                    known[move] = rough[move]
        except OutOfTime:
            return partly_known(known, rough, board.halfmove_clock)
        except LookupError:
            return Distances(rough, exact=False)
        return Distances(known, exact=True)
