"""What a match is: two sides and the rules of their games. All of it travels to the workers with each game."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from zermelo.client.players import Player
from zermelo.clock import TimeControl
from zermelo.match.adjudication import DrawRule, ResignRule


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
class Rules:
    """How games are played and ended."""

    resign: ResignRule | None = field(default_factory=ResignRule)
    draw: DrawRule | None = field(default_factory=DrawRule)
    ponder: bool = False
    time_margin: float = 0.0
    """Seconds by which an engine may overstep its clock."""
    move_timeout: float = 60.0
    """Seconds to wait for an engine that has no clock, beyond its time a move."""


@dataclass(frozen=True)
class Match:
    """The sides are A and B, numbered 0 and 1. Results are given from A's point of view."""

    sides: tuple[Side, Side]
    rules: Rules = field(default_factory=Rules)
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


def white_side(game_number: int) -> int:
    """Games count from 1. A has White in the first game of each pair."""
    return (game_number - 1) % 2
