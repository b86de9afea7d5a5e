"""Opening books in Polyglot's format, read through python-chess."""

import contextlib
import os
import random
from collections.abc import Iterator

import chess
import chess.polyglot

from engine.board import Board
from engine.errors import InputError, loading

ENTRY_BYTES = 16
# The format has no mark of its own, but its keys are sorted. So many are looked at, from all over the file.
SAMPLED_ENTRIES = 256


class Book:
    """The file is opened for each move, so that it can be replaced or removed while the engine runs."""

    def __init__(self, path: str) -> None:
        """Raises InputError if the file is not a book."""
        self.path = path
        self._random = random.Random()
        with self._open() as reader:
            self.size = len(reader)
            keys = [reader[index].key for index in range(0, self.size, 1 + self.size // SAMPLED_ENTRIES)]
            if keys != sorted(keys):
                raise InputError("it is not a Polyglot book: its entries are not in order")

    @contextlib.contextmanager
    def _open(self) -> Iterator[chess.polyglot.MemoryMappedReader]:
        with loading("book", path := os.path.expanduser(self.path)):
            if not (size := os.path.getsize(path)) or size % ENTRY_BYTES:
                raise InputError("it is cut short, or is not a Polyglot book" if size else "it is empty")
            with chess.polyglot.open_reader(path) as reader:
                yield reader

    def choose(self, board: Board) -> int | None:
        """One of the book's moves, at random by their weights. Raises InputError if the file has gone."""
        position = chess.Board(board.fen(), chess960=board.chess960)
        position.ep_square = board.passed_square  # Polyglot's key counts an en passant capture even if it is illegal.
        with self._open() as reader:
            legal = [(board.parse_move(entry.move.uci()), entry.weight) for entry in reader.find_all(position)]
        entries = [(move, weight) for move, weight in legal if not _repeats(board, move)]
        return self._random.choices(entries, [weight for _, weight in entries])[0][0] if entries else None


def _repeats(board: Board, move: int) -> bool:
    """A book knows positions and not games, so following it in a circle would give away a draw."""
    after = board.copy()
    after.push(move)
    return after.occurrences() > 1
