"""`zermelo tune`: fits the search's numbers by self-play."""

from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import InputError
from engine.search.tunables import DEFAULTS, TUNABLES
from engine.threads.machine import usable_cores
from zermelo.cli import options, output
from zermelo.cli.playing import MAX_GAMES, Book, follow, parsed
from zermelo.clock import TimeControl
from zermelo.tune.tuner import Tuner

CORES = usable_cores()


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value <= 0.5:
        raise typer.BadParameter(f"{value:g} is not above 0 and at most 0.5")
    return value


def command(
    more_names: Annotated[list[str] | None, typer.Argument(metavar="NAME", hidden=True)] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Keeps the run. If it exists, it resumes.")] = None,
    games: Annotated[int | None, options.count_option("--games", MAX_GAMES, "Games in all: 20,000.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help="Tune just these. `reduction_*` is a pattern.")
    ] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="NAME,...", help="Leave these alone.")] = None,
    nodes: options.Nodes = None,
    tc: Annotated[str | None, typer.Option(metavar="CONTROL", help="A clock, in place of 10,000 nodes a move.")] = None,
    openings: Book = None,
    encoding: options.Encoding = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Chooses the openings and the trials.")] = None,
    step: Annotated[
        float | None, typer.Option(metavar="SHARE", callback=_share, help="A trial's change, as a share of the range.")
    ] = None,
    rate: Annotated[
        float | None, typer.Option(metavar="SHARE", callback=_share, help="The share of a step that a win earns.")
    ] = None,
    hash_mb: options.Hash = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A tunable's first value, or a UCI option.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="OUT", help="The page of charts: FILE, ending in .html.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the tunables, and do no more.")] = False,
    jobs: options.Jobs = CORES,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Tune the search's numbers by SPSA, in games of Zermelo against itself."""
    if listing:
        _list(as_json)
        return
    if more_names and not only:
        raise InputError(f"{more_names[0]!r} follows no --only")
    if out is None:
        raise InputError("--out FILE must say where to keep the run")
    flags = {"openings": openings and str(openings), "encoding": encoding, "seed": seed, "step": step, "rate": rate}
    asked: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    if nodes or tc:
        asked |= {"nodes": nodes, "tc": tc and str(parsed("--tc", TimeControl.parse, tc))}
    names = [*(only or ()), *(more_names or ())]
    tuner = Tuner(out, plot, games, names, skip or (), options.engine_options(None, hash_mb, option), **asked)

    run = tuner.run
    interrupted = follow(tuner, run.games, jobs, cluster)
    if as_json:
        output.print_json(tuner.as_json() | {"interrupted": interrupted})
    else:
        rows = [
            (name, run.settings.start[name], value, f"{run.moved(name):+z.1%}") for name, value in run.rounded.items()
        ]
        output.print_table(["Tunable", ">Start", ">Tuned", ">Of its range"], rows)
        games_played = f"{run.played} of {run.games} games" + f" ({run.repeated} repeats)" * bool(run.repeated)
        output.say(f"{games_played} at {run.settings.limits}; the charts are in {tuner.page}", style="bold")
    if interrupted:
        output.note("The same command goes on from here.")
        raise KeyboardInterrupt


def _list(as_json: bool) -> None:
    if as_json:
        output.print_json({"values": DEFAULTS})
    else:
        rows = ((name, *row) for name, row in TUNABLES.items())
        output.print_table(["Tunable", ">Value", ">Lowest", ">Highest", "Meaning"], rows)
