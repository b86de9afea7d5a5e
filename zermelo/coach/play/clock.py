"""A chess clock with an increment."""

import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

import chess

from engine.errors import InputError, quoted

MINUTE = 60
HOUR = 60 * MINUTE
LONGEST_SETTING = 24 * HOUR
TENTHS_SHOWN_BELOW = 10  # seconds

_NUMBER = r"\s*(\d+(?:\.\d*)?|\.\d+)\s*"
_SETTING = re.compile(rf"{_NUMBER}(?:[+|]{_NUMBER})?", re.ASCII)


@dataclass(frozen=True)
class TimeControl:
    seconds: int
    increment: float = 0

    @classmethod
    def parse(cls, text: str) -> "TimeControl":
        """As players say it: minutes for the game, then seconds for each move."""
        found = _SETTING.fullmatch(text.replace(",", "."))
        if not found:
            raise InputError(f"a clock is minutes and then seconds a move, such as 10 or 5+3, not {quoted(text)}")
        seconds, increment = float(found[1]) * MINUTE, float(found[2] or 0)
        if not 1 <= seconds <= LONGEST_SETTING or increment > LONGEST_SETTING:
            raise InputError(
                f"a clock runs for between a second and {LONGEST_SETTING // HOUR} hours, not {quoted(text)}"
            )
        return cls(round(seconds), increment)


class Clock:
    def __init__(self, control: TimeControl, now: Callable[[], float] = time.monotonic) -> None:
        self.control = control
        self._now = now
        self._left = dict.fromkeys(chess.COLORS, float(control.seconds))
        self._running: chess.Color | None = None
        self._started = 0.0

    def left(self, colour: chess.Color) -> float:
        spent = self._now() - self._started if colour == self._running else 0
        return max(0.0, self._left[colour] - spent)

    def set(self, colour: chess.Color, seconds: float) -> None:
        self.stop()
        self._left[colour] = seconds

    def start(self, colour: chess.Color) -> None:
        self.stop()
        self._running, self._started = colour, self._now()

    def stop(self) -> None:
        if self._running is not None:
            self._left[self._running] = self.left(self._running)
        self._running = None

    def press(self, colour: chess.Color) -> None:
        """Ends a player's move."""
        self.set(colour, self.left(colour) + self.control.increment)


def clock_text(seconds: float) -> str:
    if seconds < TENTHS_SHOWN_BELOW:
        return f"0:{math.floor(seconds * 10) / 10:04.1f}"
    hours, rest = divmod(int(seconds), HOUR)
    minutes, whole_seconds = divmod(rest, MINUTE)
    return f"{hours}:{minutes:02}:{whole_seconds:02}" if hours else f"{minutes}:{whole_seconds:02}"
