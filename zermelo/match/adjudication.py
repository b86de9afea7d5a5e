"""Ending a game early when both engines agree on how it stands."""

from dataclasses import astuple, dataclass, fields
from typing import ClassVar, Self

import chess

from engine.errors import InputError
from zermelo.match.statistics import parse_numbers


@dataclass(frozen=True)
class _Rule:
    """Whole numbers that are written with commas between them. Those that are left out keep their defaults."""

    FORM: ClassVar[str]

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if text.lower() in ("off", "no", "none"):
            return None
        return cls(*parse_numbers(text, int, range(1, len(fields(cls)) + 1), f"{cls.FORM} or off"))

    def __str__(self) -> str:
        return ",".join(map(str, astuple(self)))


@dataclass(frozen=True)
class ResignRule(_Rule):
    """A side loses once both engines have put it this far behind for this many moves each."""

    FORM = "CP,MOVES"
    centipawns: int = 700
    moves: int = 3

    def __post_init__(self) -> None:
        if self.centipawns < 1 or self.moves < 1:
            raise InputError("the score and the number of moves must be at least 1")


@dataclass(frozen=True)
class DrawRule(_Rule):
    """From a given move on, a game is drawn once both engines have kept this near zero for this many moves each."""

    FORM = "CP,MOVES,FROM"
    centipawns: int = 10
    moves: int = 8
    from_move: int = 40

    def __post_init__(self) -> None:
        if self.centipawns < 0 or self.moves < 1 or self.from_move < 1:
            raise InputError("the score must be at least 0, and the numbers of moves at least 1")


class Adjudicator:
    """Follows the scores of one game. A move without a score breaks every run."""

    def __init__(self, resign: ResignRule | None, draw: DrawRule | None) -> None:
        self._resign = resign
        self._draw = draw
        self._plies_ahead = dict.fromkeys(chess.COLORS, 0)
        self._plies_level = 0

    def observe(self, white_score: int | None) -> None:
        if self._resign:
            for color, sign in ((chess.WHITE, 1), (chess.BLACK, -1)):
                ahead = white_score is not None and sign * white_score >= self._resign.centipawns
                self._plies_ahead[color] = self._plies_ahead[color] + 1 if ahead else 0
        if self._draw:
            level = white_score is not None and abs(white_score) <= self._draw.centipawns
            self._plies_level = self._plies_level + 1 if level else 0

    def winner(self) -> chess.Color | None:
        for color, plies in self._plies_ahead.items():
            if self._resign and plies >= 2 * self._resign.moves:
                return color
        return None

    def is_drawn(self, move_number: int) -> bool:
        rule = self._draw
        return rule is not None and move_number >= rule.from_move and self._plies_level >= 2 * rule.moves
