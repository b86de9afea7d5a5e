"""Time controls as people write them, and the clock that keeps one."""

import re
from dataclasses import dataclass
from typing import Self

from engine.errors import InputError

SECONDS_PER_MINUTE = 60
_SECONDS = r"\d{1,7}(?:\.\d*)?|\.\d+"
_TIME_CONTROL = re.compile(
    rf"(?:(?P<moves>\d{{1,4}})/)?(?:(?P<minutes>\d{{1,5}}):)?(?P<base>{_SECONDS})s?(?:\+(?P<increment>{_SECONDS})s?)?"
)


@dataclass(frozen=True)
class TimeControl:
    """`base` seconds for the game, or again after every `moves` moves, and `increment` seconds after each move."""

    base: float
    increment: float = 0.0
    moves: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `8+0.08`, `60`, `40/2` or `2:30+1`."""
        found = _TIME_CONTROL.fullmatch(re.sub(r"\s*([/+])\s*", r"\1", text.strip()))
        if not found:
            raise InputError(
                f"{text!r} is not a time control; write [MOVES/]SECONDS[+INCREMENT], as in 8+0.08 or 40/60"
            )
        base = int(found["minutes"] or 0) * SECONDS_PER_MINUTE + float(found["base"])
        moves = int(found["moves"]) if found["moves"] else None
        if base == 0 or moves == 0:
            raise InputError(
                f"the time control {text!r} leaves no {'time for the first move' if moves != 0 else 'moves'}"
            )
        return cls(base, float(found["increment"] or 0), moves)

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        increment = f"+{self.increment:.10g}" if self.increment else ""
        return f"{period}{self.base:.10g}{increment}"


class Clock:
    """One player's clock. The moves of the opening are not on it."""

    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.remaining = control.base
        self.moves_to_go = control.moves

    def press(self, seconds: float) -> None:
        """Charge a move that was made in time."""
        self.remaining = max(0.0, self.remaining - seconds) + self.control.increment
        if self.moves_to_go is not None:
            self.moves_to_go -= 1
            if self.moves_to_go == 0:
                self.moves_to_go = self.control.moves
                self.remaining += self.control.base
