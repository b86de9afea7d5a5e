"""What `match` and `tune` share: some flags, and following the games."""

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from engine.errors import InputError
from zermelo.cli import output
from zermelo.jobs import open_executor

if TYPE_CHECKING:
    from zermelo.match.run import MatchRun
    from zermelo.tune.tuner import Tuner

Value = TypeVar("Value")

# Where there is no terminal for a progress bar, a line is printed this often.
SECONDS_BETWEEN_NOTES = 30

MAX_GAMES = 10_000_000

Book = Annotated[Path | None, typer.Option(metavar="FILE", help="Start from these positions: EPD, FENs or PGN.")]


def parsed(flag: str, parse: Callable[[str], Value], text: str | None) -> Value | None:
    """What a flag's text stands for. An error names the flag."""
    try:
        return None if text is None else parse(text)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def follow(run: "MatchRun | Tuner", total: int | None, jobs: int, cluster: str | None) -> bool:
    """Play a run's games and show its progress. Returns whether it was interrupted."""
    try:
        with open_executor(jobs, cluster) as executor:
            run.prepare(executor)
            shown, noted_at = run.played, time.monotonic()
            if run.played:
                output.note(f"Resuming after game {run.played}: {run.summary()}")
            with contextlib.closing(run.play(executor)) as steps, output.progress("Games", total, shown) as advance:
                for _ in steps:
                    advance(run.played - shown, run.summary())
                    shown = run.played
                    if not output.stderr.is_terminal and time.monotonic() - noted_at >= SECONDS_BETWEEN_NOTES:
                        noted_at = time.monotonic()
                        output.note(f"After {run.played} games: {run.summary()}")
    except KeyboardInterrupt:
        return True
    except (InputError, BrokenExecutor):
        if run.played:
            output.note(f"Stopped after {run.played} games: {run.summary()}")
        raise
    return False
