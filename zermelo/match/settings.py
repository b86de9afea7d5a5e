"""What a match is: two sides and the rules of their games. All of it travels to the workers with each game."""

from dataclasses import dataclass, field

from zermelo.client.players import Player
from zermelo.clock import TimeControl
from zermelo.match.adjudication import DrawRule, ResignRule

DEFAULT_MOVE_TIMEOUT = 60.0


@dataclass(frozen=True)
class Allowance:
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
            self.seconds and f"{self.seconds:g} s a move",
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Side:
    """One of the two engines. Without a name it goes by the one that it gives itself."""

    player: Player
    allowance: Allowance
    name: str = ""

    def __str__(self) -> str:
        return self.name or self.player.command


@dataclass(frozen=True)
class Rules:
    """How games are played and ended."""

    resign: ResignRule | None = field(default_factory=ResignRule)
    draw: DrawRule | None = field(default_factory=DrawRule)
    ponder: bool = False
    time_margin: float = 0.0
    """Seconds by which an engine may overstep its clock."""
    move_timeout: float = DEFAULT_MOVE_TIMEOUT
    """Seconds to wait for an engine that has no clock, beyond its time a move."""


@dataclass(frozen=True)
class Match:
    """The sides are A and B, numbered 0 and 1. Results are given from A's point of view."""

    sides: tuple[Side, Side]
    rules: Rules = field(default_factory=Rules)
    chess960: bool = False


def white_side(game_number: int) -> int:
    """Games count from 1. A has White in the first game of each pair."""
    return (game_number - 1) % 2
