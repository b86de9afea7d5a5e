"""A tuning run: what it was asked to do, how far it has come, and the file that holds both."""

import dataclasses
import fnmatch
import json
import logging
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, NonNegativeInt, PositiveInt, TypeAdapter, with_config

from engine.errors import InputError, quoted
from engine.search.tunables import RENAMED, TUNABLES
from zermelo.clock import TimeControl
from zermelo.formats.output import write_whole
from zermelo.jobs.dependencies import of_options, this_build
from zermelo.match.openings import Openings
from zermelo.match.settings import Limits

logger = logging.getLogger(__name__)

FORMAT = "zermelo-tune"
# Version 1 had no dependencies, held every path as it was typed, and had other names for some tunables.
VERSIONS = (1, 2)
# The tunables of time management. Games without a clock say nothing of them.
CLOCK_PREFIX = "clock_"
MOST_SNAPSHOTS = 400
_OUTSIDE_THE_FOLDER = re.compile(r"(?:^|[:;\"])[/\\~]|\.\.[/\\]")


@dataclass(frozen=True)
class Settings:
    """All that stays the same through a run."""

    start: dict[str, int]
    """Every tunable's first value."""
    tuned: list[str]
    options: dict[str, str]
    nodes: PositiveInt | None
    tc: str | None
    openings: str | None
    seed: int
    step: float
    """How far a trial moves each value, as a share of its range."""
    rate: float
    """The share of that step which a value keeps for each game that it wins by."""
    encoding: str | None = None

    @property
    def limits(self) -> Limits:
        return Limits(TimeControl.parse(self.tc) if self.tc else None, self.nodes)

    @property
    def book(self) -> Openings:
        return Openings(Path(self.openings) if self.openings else None, self.seed, encoding=self.encoding)

    def dependencies(self) -> dict[str, object]:
        flags = {f"--{name}": getattr(self, name) for name in ("nodes", "tc", "step", "rate")}
        starts = {f"the start of {name}": value for name, value in self.start.items() if value != TUNABLES[name][0]}
        ours = {"Zermelo": this_build(), "--only": " ".join(self.tuned)}
        return ours | flags | starts | of_options(self.options) | self.book.dependencies()

    def with_paths(self, change: Callable[[str], str]) -> Self:
        """The same settings, with each text that may name a file changed."""
        options = {name: change(value) for name, value in self.options.items()}
        return dataclasses.replace(self, options=options, openings=self.openings and change(self.openings))


@with_config(ConfigDict(allow_inf_nan=False))
@dataclass
class Run:
    settings: Settings
    games: PositiveInt
    """How many it is to play."""
    values: dict[str, float]
    played: NonNegativeInt = 0
    history: list[list[float]] = field(default_factory=list)
    """Evenly spaced snapshots: the games played, then the values in the order of `settings.tuned`."""
    dependencies: dict[str, Any] | None = None
    seen: dict[str, None] = field(default_factory=dict)
    """An ordered set of the digests of trials that could come again with the same games."""
    repeated: NonNegativeInt = 0
    """The games of the trials that did."""

    def __post_init__(self) -> None:
        settings, names = self.settings, list(self.values)
        fits = settings.tuned == names and self.values.keys() <= settings.start.keys()
        if not (names and fits and settings.limits and all(len(row) == len(names) + 1 for row in self.history)):
            raise ValueError("the parts of the run do not agree")

    @property
    def rounded(self) -> dict[str, int]:
        return {name: round(value) for name, value in self.values.items()}

    def moved(self, name: str) -> float:
        """How far a value is from its start, as a share of its range."""
        return (self.values[name] - self.settings.start[name]) / range_of(name)

    def snapshot(self) -> list[float]:
        return [float(self.played), *(round(float(self.values[name]), 2) for name in self.settings.tuned)]

    def add_snapshot(self) -> None:
        """Call it after each pair. The snapshots grow further apart as the run grows longer."""
        if len(self.history) == MOST_SNAPSHOTS:
            del self.history[::2]
        if not self.history or self.played - self.history[-1][0] >= self.history[0][0]:
            self.history.append(self.snapshot())

    def save(self, path: Path) -> None:
        """A path that leads out of the current folder is cut down to its file's name."""
        settings = self.settings.with_paths(lambda text: Path(text).name if _OUTSIDE_THE_FOLDER.search(text) else text)
        fields = vars(self) | {"settings": vars(settings)}
        write_whole(path, json.dumps({"format": FORMAT, "version": VERSIONS[-1], **fields}).encode())


def read_run(path: Path) -> Run:
    """The files that it names are looked for in the current folder, and then beside it."""
    try:
        saved = json.loads(path.read_bytes(), object_hook=_with_present_names)
        kind, version = saved["format"], saved["version"]
    except (ValueError, KeyError, TypeError, RecursionError):
        kind = version = None
    if kind != FORMAT:
        raise InputError(f"{path} is not a tuning run, or is cut short; choose another name for a new run")
    if version not in VERSIONS:
        raise InputError(f"{path} has format version {version}; this Zermelo reads up to {VERSIONS[-1]}")
    try:
        run = TypeAdapter(Run).validate_python(saved)
    except ValueError:
        raise InputError(f"{path} is damaged: a part of the run is missing or has been changed") from None
    for name, value in (run.settings.start | run.rounded).items():
        if name not in TUNABLES or not TUNABLES[name][1] <= value <= TUNABLES[name][2]:
            raise InputError(f"{path} has {name} at {value}, which this version of the search does not take")

    def located(text: str) -> str:
        beside = os.path.join(path.parent, text)
        return beside if text and os.path.exists(beside) and not (text.isdigit() or os.path.exists(text)) else text

    return dataclasses.replace(run, settings=run.settings.with_paths(located))


def _with_present_names(entries: dict[str, Any]) -> dict[str, Any]:
    if isinstance(entries.get("tuned"), list):
        entries["tuned"] = [RENAMED.get(str(name), name) for name in entries["tuned"]]
    return {RENAMED.get(name, name): value for name, value in entries.items()}


def range_of(name: str) -> int:
    return TUNABLES[name][2] - TUNABLES[name][1]


def choose_tunables(only: Iterable[str], skip: Iterable[str], settings: Settings) -> list[str]:
    """A pattern leaves out the tunables that were added after the run began."""
    skipped = _tunables_named(skip)
    wanted = [name for name in _tunables_named(only or ["*"]) if name in settings.start and name not in skipped]
    tuned = [name for name in wanted if settings.tc or not name.startswith(CLOCK_PREFIX)]
    if not tuned:
        raise InputError(f"{wanted[0]} counts only on a clock; give --tc" if wanted else "no tunable is left to tune")
    if only and tuned != wanted:
        logger.warning("the clock's tunables are left alone without --tc")
    return tuned


def _tunables_named(patterns: Iterable[str]) -> list[str]:
    """The tunables that names, or patterns such as `reduction_*`, stand for, in the table's order."""
    chosen = set()
    for pattern in (part.lower() for text in patterns for part in text.replace(",", " ").split()):
        if not (found := fnmatch.filter(TUNABLES, pattern)):
            near = get_close_matches(pattern, TUNABLES, n=1)
            advice = f"did you mean {near[0]}?" if near else "`zermelo tune --list` shows them"
            raise InputError(f"there is no tunable {quoted(pattern)}; {advice}")
        chosen.update(found)
    return [name for name in TUNABLES if name in chosen]
