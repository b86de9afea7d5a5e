"""The name and ECO code of a game's opening. They go by position, so the order of the moves does not matter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, islice
from pathlib import Path

import chess

from zermelo.game_review.material import after

TABLE_PATH = Path(__file__).with_name("openings.tsv")
# The longest named line has 36 plies, and a transposition may take a few more.
LATEST_PLY = 50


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
    positions = (board.epd() for board in accumulate(islice(moves, LATEST_PLY), after, initial=start))
    named = [Opening(*_table()[epd], ply) for ply, epd in enumerate(positions) if epd in _table()]
    return named[-1] if named else None


def is_in_book(board: chess.Board) -> bool:
    """Whether the position is the start, or that of a named opening."""
    return board.ply() <= LATEST_PLY and (board.epd() in _table() or board.fen() == chess.STARTING_FEN)


@cache
def _table() -> dict[str, tuple[str, str]]:
    _credit, *lines = TABLE_PATH.read_text(encoding="utf-8").splitlines()
    return {epd: (eco, name) for epd, eco, name in (line.split("\t") for line in lines)}
