"""A tuning run: what it was asked to do, how far it has come, and the file that holds both."""

import dataclasses
import fnmatch
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from engine.errors import InputError, quoted
from engine.search.tunables import TUNABLES
from zermelo.clock import TimeControl
from zermelo.formats.output import write_whole
from zermelo.match.settings import Allowance

FORMAT = "zermelo-tune"
VERSION = 1
# The tunables of time management. Games without a clock say nothing of them.
CLOCK_PREFIX = "clock_"
MOST_SNAPSHOTS = 400


@dataclass(frozen=True)
class Settings:
    """All that stays the same through a run."""

    start: dict[str, int]
    """Every tunable's first value."""
    tuned: list[str]
    options: dict[str, str]
    nodes: int | None
    tc: str | None
    openings: str | None
    seed: int
    step: float
    """How far a trial moves each value, as a share of its range."""
    rate: float
    """The share of that step which a value keeps for each game that it wins by."""

    @property
    def allowance(self) -> Allowance:
        return Allowance(TimeControl.parse(self.tc) if self.tc else None, self.nodes)


@dataclass
class Run:
    settings: Settings
    games: int
    """How many it is to play."""
    values: dict[str, float]
    played: int = 0
    history: list[list[float]] = field(default_factory=list)
    """Evenly spaced snapshots: the games played, then the values in the order of `settings.tuned`."""

    @property
    def rounded(self) -> dict[str, int]:
        return {name: round(value) for name, value in self.values.items()}

    def snapshot(self) -> list[float]:
        return [float(self.played), *(round(float(self.values[name]), 2) for name in self.settings.tuned)]

    def remember(self) -> None:
        """Call it after each pair. The snapshots grow further apart as the run grows longer."""
        if len(self.history) == MOST_SNAPSHOTS:
            del self.history[::2]
        if not self.history or self.played - self.history[-1][0] >= self.history[0][0]:
            self.history.append(self.snapshot())

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps({"format": FORMAT, "version": VERSION, **dataclasses.asdict(self)}).encode())


def read_run(path: Path) -> Run:
    try:
        saved: dict[str, Any] = json.loads(path.read_bytes())
        kind, version = saved["format"], saved["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        kind = version = None
    if kind != FORMAT:
        raise InputError(f"{path} is not a tuning run, or is cut short; choose another name for a new run")
    if version != VERSION:
        raise InputError(f"{path} has format version {version}, and this Zermelo reads version {VERSION}")
    try:
        given = saved["settings"]
        settings = Settings(
            {name: int(value) for name, value in given["start"].items()},
            [str(name) for name in given["tuned"]],
            {name: str(value) for name, value in given["options"].items()},
            given["nodes"] and int(given["nodes"]),
            given["tc"] and str(given["tc"]),
            given["openings"] and str(given["openings"]),
            int(given["seed"]),
            float(given["step"]),
            float(given["rate"]),
        )
        values = {name: float(saved["values"][name]) for name in settings.tuned}
        history = [[float(row[index]) for index in range(len(values) + 1)] for row in saved["history"]]
        run = Run(settings, int(saved["games"]), values, int(saved["played"]), history)
        if not (settings.allowance and values and run.rounded.keys() <= settings.start.keys() and run.played >= 0):
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError(f"{path} is damaged: a part of the run is missing or has been changed") from None
    return run


def check_fits(run: Run, path: Path) -> None:
    """Refuse to go on with a run whose numbers the search no longer takes."""
    for name, value in (run.settings.start | run.rounded).items():
        if name not in TUNABLES or not TUNABLES[name][1] <= value <= TUNABLES[name][2]:
            raise InputError(f"{path} has {name} at {value}, which this version of the search does not take")


def tunables_named(patterns: Iterable[str]) -> list[str]:
    """The tunables that names, or patterns such as `reduction_*`, stand for, in the table's order."""
    chosen = set()
    for pattern in (part.lower() for text in patterns for part in text.replace(",", " ").split()):
        if not (found := fnmatch.filter(TUNABLES, pattern)):
            near = get_close_matches(pattern, TUNABLES, n=1)
            advice = f"did you mean {near[0]}?" if near else "`zermelo tune --list` shows them"
            raise InputError(f"there is no tunable {quoted(pattern)}; {advice}")
        chosen.update(found)
    return [name for name in TUNABLES if name in chosen]
