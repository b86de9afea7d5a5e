"""What a match is: two sides and the rules of their games. All of it travels to the workers with each game."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import ClassVar, Self

import chess

from engine.errors import InputError
from zermelo.client.players import Player
from zermelo.clock import TimeControl
from zermelo.match.statistics import parse_numbers


@dataclass(frozen=True)
class Limits:
    """What an engine may spend. With several limits, the first one reached ends a search."""

    control: TimeControl | None = None
    nodes: int | None = None
    depth: int | None = None
    seconds: float | None = None

    def __bool__(self) -> bool:
        return any((self.control, self.nodes, self.depth, self.seconds))

    def __str__(self) -> str:
        parts = [
            self.control and str(self.control),
            self.nodes and f"{self.nodes} nodes",
            self.depth and f"depth {self.depth}",
            self.seconds and f"{self.seconds:.10g} s a move",
        ]
        return ", ".join(part for part in parts if part)


DEFAULT_LIMITS = Limits(TimeControl(8, 0.08))


@dataclass(frozen=True)
class Side:
    """One of the two engines. Without a name it goes by the one that it gives itself."""

    player: Player
    limits: Limits
    name: str = ""


@dataclass(frozen=True)
class _Adjudication:
    """Whole numbers that are written with commas between them. Those that are left out keep their defaults."""

    FORM: ClassVar[str]
    LEAST_SCORE: ClassVar[int]

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if text.lower() in ("off", "no", "none"):
            return None
        rule = cls(*parse_numbers(text, int, range(1, len(fields(cls)) + 1), f"{cls.FORM} or off"))
        centipawns, *moves = astuple(rule)
        if centipawns < cls.LEAST_SCORE or min(moves) < 1:
            raise InputError(f"the score must be at least {cls.LEAST_SCORE}, and a number of moves at least 1")
        return rule

    def __str__(self) -> str:
        return ",".join(map(str, astuple(self)))


@dataclass(frozen=True)
class ResignRule(_Adjudication):
    """A side loses once both engines have put it this far behind for this many moves each."""

    FORM, LEAST_SCORE = "CP,MOVES", 1
    centipawns: int = 700
    moves: int = 3


@dataclass(frozen=True)
class DrawRule(_Adjudication):
    """From a given move on, a game is drawn once both engines have kept this near zero for this many moves each."""

    FORM, LEAST_SCORE = "CP,MOVES,FROM", 0
    centipawns: int = 10
    moves: int = 8
    from_move: int = 40


@dataclass(frozen=True)
class Rules:
    """How games are played and ended."""

    resign: ResignRule | None = ResignRule()
    draw: DrawRule | None = DrawRule()
    ponder: bool = False
    time_margin: float = 0.0
    """Seconds by which an engine may overstep its clock."""
    move_timeout: float = 60.0
    """Seconds to wait for an engine that has no clock, beyond its time a move."""


@dataclass(frozen=True)
class Match:
    """The sides are A and B, numbered 0 and 1. Results are given from A's point of view."""

    sides: tuple[Side, Side]
    rules: Rules = Rules()
    chess960: bool = False

    @property
    def is_repeatable(self) -> bool:
        """Whether nodes or depth limit both sides, so that an opening can give the very same game again."""
        return all(side.limits.nodes or side.limits.depth for side in self.sides)

    def named(self, own_names: Sequence[str]) -> Self:
        """The match with a different name for each side: the one that it was given, or else the engine's own."""
        names = [side.name or name for side, name in zip(self.sides, own_names, strict=True)]
        if names[0] == names[1]:
            names = [f"{names[0]} (A)", f"{names[1]} (B)"]
        first, second = (replace(side, name=name) for side, name in zip(self.sides, names, strict=True))
        return replace(self, sides=(first, second))

    def dependencies(self) -> dict[str, object]:
        """The settings that must stay the same when the match is resumed, apart from the engines and their options."""
        entries: dict[str, object] = {"--chess960": self.chess960}
        for name, value in vars(self.rules).items():
            entries[f"--{name.replace('_', '-')}"] = "off" if value is None else str(value)
        for label, side in zip("AB", self.sides, strict=True):
            entries |= {f"{label}'s limit": str(side.limits), f"{label}'s name": side.name or None}
        return entries


def side_of(colour: chess.Color, game_number: int) -> int:
    """Games count from 1. A has White in the first game of each pair."""
    return (game_number + colour) % 2
