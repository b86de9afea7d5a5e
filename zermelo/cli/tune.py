"""`zermelo tune`: fits the search's numbers by self-play."""

import contextlib
import dataclasses
import os
import time
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from engine.errors import InputError
from engine.interrupts import interrupts_deferred
from engine.search.tunables import DEFAULTS, TUNABLES
from engine.searcher import Option, Searcher
from zermelo.cli import match_flags as flags
from zermelo.cli import options, output
from zermelo.formats.output import check_output, write_whole
from zermelo.jobs import open_executor
from zermelo.match.openings import drawn_from, endless
from zermelo.tune import spsa, trials
from zermelo.tune.plot import plot
from zermelo.tune.run import CLOCK_PREFIX, Run, Settings, check_fits, read_run, tunables_named

DEFAULT_GAMES = 20_000
DEFAULT_NODES = 10_000
SECONDS_BETWEEN_SAVES = 15
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

app = typer.Typer()


def _share(value: float | None) -> float | None:
    if value is not None and not 0 < value <= 0.5:
        raise typer.BadParameter(f"{value:g} is not above 0 and at most 0.5")
    return value


@app.command()
def tune(
    more_names: Annotated[list[str] | None, typer.Argument(metavar="NAME", hidden=True)] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keeps the run and its values. If it exists, the run goes on.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", callback=options.from_one_to(flags.MAX_GAMES), help="Games in all: 20,000."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME...", help="Tune just these. `reduction_*` is a pattern.")
    ] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="NAME,...", help="Leave these alone.")] = None,
    nodes: options.Nodes = None,
    tc: Annotated[
        str | None, typer.Option(metavar="CONTROL", help="A clock, such as 2+0.02, in place of 10,000 nodes a move.")
    ] = None,
    openings: flags.Openings = None,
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
    page: Annotated[
        Path | None, typer.Option("--plot", metavar="OUT", help="The page of charts: FILE's name, ending in .html.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Show the tunables, and do no more.")] = False,
    jobs: options.Jobs = CORES,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Tune the search's numbers by SPSA, in games of Zermelo against itself."""
    if listing:
        return _list(as_json)
    if more_names and not only:
        raise InputError(f"{more_names[0]!r} follows no --only")
    if out is None:
        raise InputError("--out FILE must say where to keep the run")
    page, inputs = page or out.with_name(f"{out.stem}.html"), [openings] if openings else []
    check_output(out, inputs)
    check_output(page, [out, *inputs])
    asked: dict[str, Any] = {"openings": openings and str(openings), "seed": seed, "step": step, "rate": rate}
    asked = {name: value for name, value in asked.items() if value is not None}
    if nodes or tc:
        control = flags.allowance("--tc", tc, None, None, None).control
        asked |= {"nodes": nodes, "tc": control and str(control)}
    if option or hash_mb:
        asked["start"], asked["options"] = _sort_options(options.engine_options(None, hash_mb, option))
    saved = read_run(out) if out.is_file() else None
    if only or skip or not saved:
        on_clock = bool(asked.get("tc", saved and saved.settings.tc))
        asked["tuned"] = _choose(only and [*only, *(more_names or ())], skip or [], on_clock)
    run = _taken_up(saved, asked, out) if saved else _begun(asked)
    run.games = games or run.games

    interrupted = False
    try:
        _play(run, out, page, jobs, cluster)
    except KeyboardInterrupt:
        interrupted = True
    _report(run, page, interrupted, as_json)
    if interrupted:
        output.note(f"`zermelo tune --out {out}` goes on from here.")
        raise KeyboardInterrupt
    return None


def _sort_options(assignments: dict[str, str]) -> tuple[dict[str, int], dict[str, str]]:
    """The tunables' first values, and the other options, which are tried here so that no worker fails on them."""
    start, others, searcher = dict(DEFAULTS), {}, Searcher()
    for name, value in assignments.items():
        if (key := name.lower()) in TUNABLES:
            start[key] = cast(int, Option(key, "spin", *TUNABLES[key][:3]).parse(value))
        else:
            searcher.set_option(name, value)
            others[searcher.option(name).name] = value
    return start, others


def _choose(only: list[str] | None, skip: list[str], on_clock: bool) -> list[str]:
    skipped = tunables_named(skip)
    wanted = [name for name in tunables_named(only or ["*"]) if name not in skipped]
    tuned = [name for name in wanted if on_clock or not name.startswith(CLOCK_PREFIX)]
    if wanted and not tuned:
        raise InputError(f"{wanted[0]} counts only in games on a clock; give --tc")
    if not tuned:
        raise InputError("no tunable is left to tune")
    if only and tuned != wanted:
        output.warn("the clock's tunables are left alone without --tc")
    return tuned


def _begun(asked: dict[str, Any]) -> Run:
    rate = spsa.default_rate(len(asked["tuned"]))
    defaults = Settings(dict(DEFAULTS), [], {}, DEFAULT_NODES, None, None, 1, spsa.DEFAULT_STEP, rate)
    settings = dataclasses.replace(defaults, **asked)
    return Run(settings, DEFAULT_GAMES, {name: settings.start[name] for name in settings.tuned})


def _taken_up(run: Run, asked: dict[str, Any], path: Path) -> Run:
    check_fits(run, path)
    for name, value in asked.items():
        if getattr(run.settings, name) != value:
            flag = {"start": "--option", "options": "--option", "tuned": "--only"}.get(name, f"--{name}")
            raise InputError(f"{path} holds a run with another {flag}; leave that out to go on, or name another file")
    output.note(f"Resuming after game {run.played}")
    return run


def _play(run: Run, out: Path, page: Path, jobs: int, cluster: str | None) -> None:
    def save() -> float:
        run.save(out)
        write_whole(page, plot(run).encode())
        return time.monotonic()

    starts = None
    if book := run.settings.openings:
        pairs = (run.games + 1) // 2
        drawn = drawn_from(Path(book), pairs, run.settings.seed, False, lambda bad: output.warn(f"skipped {bad}"))
        starts = endless(drawn, lambda _: None)
    saved_at = save()
    try:
        with (
            open_executor(jobs if run.played < run.games else 1, cluster) as executor,
            contextlib.closing(trials.results(executor, run, starts)) as results,
            output.progress("Games", run.games, run.played) as advance,
        ):
            for trial, lead in results:
                with interrupts_deferred():
                    spsa.learn(run, trial, lead)
                advance(2)
                if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                    saved_at = save()
                    if not output.stderr.is_terminal:
                        output.note(f"{run.played} of {run.games} games")
    finally:
        save()


def _report(run: Run, page: Path, interrupted: bool, as_json: bool) -> None:
    start = {name: run.settings.start[name] for name in run.values}
    if as_json:
        output.print_json(
            {"values": run.rounded, "start": start, "games": run.played, "plot": str(page), "interrupted": interrupted}
        )
        return
    rows = []
    for name, value in run.values.items():
        _, lowest, highest, _ = TUNABLES[name]
        rows.append((name, start[name], round(value), f"{(value - start[name]) / (highest - lowest):+z.1%}"))
    output.print_table(["Tunable", ">Start", ">Tuned", ">Of its range"], rows)
    output.say(f"{run.played} of {run.games} games at {run.settings.allowance}; the charts are in {page}", style="bold")


def _list(as_json: bool) -> None:
    if as_json:
        output.print_json({"values": DEFAULTS})
    else:
        rows = ((name, *row) for name, row in TUNABLES.items())
        output.print_table(["Tunable", ">Value", ">Lowest", ">Highest", "Meaning"], rows)
