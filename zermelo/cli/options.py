"""The flags that commands share, as annotations: `def command(depth: Depth = None, jobs: Jobs = 1) -> None`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import InputError

MAX_DEPTH = 1000
MAX_NODES = 2**63 - 1
MAX_SECONDS = 10_000_000
MAX_JOBS = 1024
MAX_SEED = 2**62
# Each engine has its own, lower, limits on threads and table size.
MAX_SPIN = 2**31 - 1


def from_one_to(most: int) -> Callable[[int | None], int | None]:
    """A flag's callback that checks a count. Typer's own `min` and `max` clutter the help."""

    def check(count: int | None) -> int | None:
        if count is not None and not 1 <= count <= most:
            raise typer.BadParameter(f"{count} is not between 1 and {most:,}")
        return count

    return check


def check_seconds(seconds: float | None) -> float | None:
    # Written so that NaN fails too.
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise typer.BadParameter(f"{seconds:g} is not a number of seconds above 0 and at most {MAX_SECONDS:,}")
    return seconds


def count_option(flag: str, most: int, description: str, metavar: str = "N") -> Any:
    """A flag that takes a whole number from 1 to `most`."""
    return typer.Option(flag, callback=from_one_to(most), metavar=metavar, help=description)


Depth = Annotated[int | None, count_option("--depth", MAX_DEPTH, "Search this many plies deep.")]
Nodes = Annotated[int | None, count_option("--nodes", MAX_NODES, "Search this many nodes a position.")]
Time = Annotated[
    float | None, typer.Option("--time", callback=check_seconds, metavar="SECONDS", help="Search this long a position.")
]
Threads = Annotated[int | None, count_option("--threads", MAX_SPIN, "Threads for each search.")]
Hash = Annotated[int | None, count_option("--hash", MAX_SPIN, "Size of the transposition table.", "MB")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="Set a UCI option. May be repeated.")
]
Jobs = Annotated[int, count_option("--jobs", MAX_JOBS, "Jobs to run at once.")]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Run the jobs on this Dask scheduler's workers.")
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The input's encoding, such as windows-1251.")
]
LibraryFile = Annotated[
    Path | None, typer.Option("--library", metavar="FILE", help="A library other than that in your data folder.")
]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, metavar="N", help="Where the random choices start.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def engine_options(threads: int | None, hash_mb: int | None, assignments: Iterable[str] | None) -> dict[str, str]:
    """The UCI options that `--threads`, `--hash` and `--option` ask for. Of two with one name, the later holds."""
    pairs = [(name, str(value)) for name, value in (("Threads", threads), ("Hash", hash_mb)) if value is not None]
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise InputError(f"an option is written NAME=VALUE, not {assignment!r}")
        pairs.append((" ".join(name.split()), value.strip()))
    # UCI ignores the case of names.
    return dict({name.lower(): (name, value) for name, value in pairs}.values())
