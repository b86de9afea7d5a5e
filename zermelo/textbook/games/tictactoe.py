"""Tic-tac-toe: small enough to search to the end."""

from dataclasses import dataclass
from functools import cache

from zermelo.textbook.game import Player

EMPTY = "."
SIDE = 3
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
OPEN_LINE_WORTH = 0.1
"""Small enough that a guess never outweighs a win, which scores 1."""


@dataclass(frozen=True)
class TicTacToe:
    """The cells are numbered 0 to 8, row by row, and a move is a cell. X starts. Max plays `max_mark`."""

    cells: str = EMPTY * SIDE * SIDE
    max_mark: str = "X"

    @property
    def mark(self) -> str:
        """The mark that goes down next."""
        return "X" if self.cells.count(EMPTY) % 2 else "O"

    @property
    def turn(self) -> Player:
        return Player.MAX if self.mark == self.max_mark else Player.MIN

    def moves(self) -> list[int]:
        return [] if winners(self.cells) else [cell for cell, mark in enumerate(self.cells) if mark == EMPTY]

    def play(self, move: int) -> "TicTacToe":
        return TicTacToe(self.cells[:move] + self.mark + self.cells[move + 1 :], self.max_mark)

    def score(self) -> float:
        """1 for a win, -1 for a loss, 0 for a draw. Until then, a little for each line that only one side can fill."""
        if won := winners(self.cells):
            return 1 if self.max_mark in won else -1
        owners = [{self.cells[cell] for cell in line} - {EMPTY} for line in LINES]
        lead = sum(1 if self.max_mark in marks else -1 for marks in owners if len(marks) == 1)
        return round(lead * OPEN_LINE_WORTH, 1)

    def name(self, move: int) -> str:
        return f"{self.mark}{move}"

    def __str__(self) -> str:
        return "\n".join(" ".join(self.cells[start : start + SIDE]) for start in range(0, len(self.cells), SIDE))


@cache
def winners(cells: str) -> frozenset[str]:
    """The marks that have three in a row."""
    return frozenset(cells[a] for a, b, c in LINES if cells[a] == cells[b] == cells[c] != EMPTY)
