"""The name and ECO code of a game's opening, and its book moves. They go by position."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import chess

TABLE_PATH = Path(__file__).with_name("openings.tsv")
# The longest named line has 36 plies, and a transposition may take a few more.
LATEST_PLY = 50
_AS_BITS = str.maketrans(dict.fromkeys("pnbrqkPNBRQK", "1") | {str(run): "0" * run for run in range(1, 9)})


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str
    ply: int  # at which the named position stood

    @property
    def family(self) -> str:
        """`Sicilian Defense` for `Sicilian Defense: Najdorf Variation`."""
        return self.name.partition(":")[0]

    def __str__(self) -> str:
        return f"{self.eco} {self.name}"


def opening_of(start: chess.Board, moves: Iterable[chess.Move]) -> Opening | None:
    """By the last position that has a name."""
    board, opening = start.copy(stack=False), None
    for ply, move in enumerate([*islice(moves, LATEST_PLY), chess.Move.null()]):
        if (row := _row(board)) and row[1]:
            opening = Opening(*row, ply)
        board.push(move)
    return opening


def is_in_book(board: chess.Board) -> bool:
    """Whether the position is that of a named opening, or lies on the way to one."""
    return _row(board) is not None


def _row(board: chess.Board) -> tuple[str, str] | None:
    """The code and the name, both empty for a position on the way. To make an EPD is slow, and seldom needed."""
    rows = _table().get(board.occupied)
    return rows.get(board.epd()) if rows else None


@cache
def _table() -> dict[chess.Bitboard, dict[str, tuple[str, str]]]:
    """By the occupied squares, and then by EPD."""
    table: dict[chess.Bitboard, dict[str, tuple[str, str]]] = {}
    for line in TABLE_PATH.read_text(encoding="utf-8").splitlines()[1:]:
        epd, eco, name = line.split("\t")
        ranks = epd.partition(" ")[0].translate(_AS_BITS).split("/")
        table.setdefault(int("".join(rank[::-1] for rank in ranks), 2), {})[epd] = eco, name
    return table
