"""Time controls as people write them, and the clock that keeps one."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import chess
from chess.engine import Limit

from engine.errors import InputError, quoted

MINUTE = 60
HOUR = 60 * MINUTE
LONGEST_SETTING = 24 * HOUR

_SECONDS = r"\d{1,7}(?:\.\d*)?|\.\d+"
_TIME_CONTROL = re.compile(
    rf"(?:(?P<moves>\d{{1,4}})/)?(?:(?P<minutes>\d{{1,5}}):)?(?P<base>{_SECONDS})s?(?:\+(?P<increment>{_SECONDS})s?)?"
)
_NUMBER = r"\s*(\d+(?:\.\d*)?|\.\d+)\s*"
_IN_MINUTES = re.compile(rf"{_NUMBER}(?:[+|]{_NUMBER})?", re.ASCII)


@dataclass(frozen=True)
class TimeControl:
    """`base` seconds for the game, or again after every `moves` moves, and `increment` seconds after each move."""

    base: float
    increment: float = 0.0
    moves: int | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """As engine testers write it, in seconds: `8+0.08`, `60`, `40/2` or `2:30+1`."""
        found = _TIME_CONTROL.fullmatch(re.sub(r"\s*([/+])\s*", r"\1", text.strip()))
        if not found:
            raise InputError(
                f"{text!r} is not a time control; write [MOVES/]SECONDS[+INCREMENT], as in 8+0.08 or 40/60"
            )
        base = int(found["minutes"] or 0) * MINUTE + float(found["base"])
        moves = int(found["moves"]) if found["moves"] else None
        if base == 0 or moves == 0:
            raise InputError(
                f"the time control {text!r} leaves no {'time for the first move' if moves != 0 else 'moves'}"
            )
        return cls(base, float(found["increment"] or 0), moves)

    @classmethod
    def parse_minutes(cls, text: str) -> Self:
        """As players say it: minutes for the game, then seconds for each move."""
        found = _IN_MINUTES.fullmatch(text.replace(",", "."))
        if not found:
            raise InputError(f"a clock is minutes and then seconds a move, such as 10 or 5+3, not {quoted(text)}")
        seconds, increment = float(found[1]) * MINUTE, float(found[2] or 0)
        if not 1 <= seconds <= LONGEST_SETTING or increment > LONGEST_SETTING:
            raise InputError(
                f"a clock runs for between a second and {LONGEST_SETTING // HOUR} hours, not {quoted(text)}"
            )
        return cls(round(seconds), increment)

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        increment = f"+{self.increment:.10g}" if self.increment else ""
        return f"{period}{self.base:.10g}{increment}"


class Clock:
    """Both players' time. It runs from `start`, or is told at `press` what a move took. Black may be given odds."""

    def __init__(
        self, control: TimeControl, now: Callable[[], float] = time.monotonic, *, black: TimeControl | None = None
    ) -> None:
        self.control = control
        self._controls = {chess.WHITE: control, chess.BLACK: black or control}
        self._now = now
        self._left = {colour: float(each.base) for colour, each in self._controls.items()}
        self._moves_made = dict.fromkeys(chess.COLORS, 0)
        self._running: chess.Color | None = None
        self._started = 0.0

    def left(self, colour: chess.Color) -> float:
        spent = self._now() - self._started if colour == self._running else 0
        return max(0.0, self._left[colour] - spent)

    def moves_to_go(self, colour: chess.Color) -> int | None:
        period = self._controls[colour].moves
        return period and period - self._moves_made[colour] % period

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

    def press(self, colour: chess.Color, seconds: float = 0.0) -> None:
        """Ends a move that was made in time."""
        control = self._controls[colour]
        next_period = control.base if self.moves_to_go(colour) == 1 else 0
        self.set(colour, max(0.0, self.left(colour) - seconds) + control.increment + next_period)
        self._moves_made[colour] += 1

    def added_to(self, limit: Limit, mover: chess.Color) -> Limit:
        return replace(
            limit,
            white_clock=self.left(chess.WHITE),
            black_clock=self.left(chess.BLACK),
            white_inc=self._controls[chess.WHITE].increment or None,
            black_inc=self._controls[chess.BLACK].increment or None,
            remaining_moves=self.moves_to_go(mover),
        )
