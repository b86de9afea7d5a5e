"""`zermelo suite`: runs tactical suites."""

from collections import Counter
from functools import partial
from typing import Annotated

import chess.engine
import typer

from zermelo.cli import options, output
from zermelo.cli.main import CHECK_FAILED
from zermelo.cli.options import MAX_SPIN, count_option
from zermelo.cli.searching import Searching, with_search_flags
from zermelo.client.players import OURSELVES, Player
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.text import name_of
from zermelo.jobs import open_executor
from zermelo.suites.files import Suite
from zermelo.suites.tactics import BUILT_IN, Attempt, attempt_problem

DEFAULT_LIMIT = chess.engine.Limit(time=0.1)


@with_search_flags
def command(
    searching: Searching,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="EPD, the Lichess puzzle CSV, or PGN puzzles. Default: our own suite."),
    ] = None,
    engine: Annotated[str, typer.Option("--engine", metavar="CMD", help="The UCI engine to test.")] = OURSELVES,
    first: Annotated[int | None, count_option("--first", MAX_SPIN, "Take the first N of each file.")] = None,
    at_least: Annotated[int, typer.Option(min=0, metavar="N", help="Exit with status 1 if fewer are solved.")] = 0,
    chess960: Annotated[bool, typer.Option("--chess960", help="Read EPD positions as Chess960.")] = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Run tactical suites, at 0.1 seconds a move unless a limit is given."""
    player = Player.of(engine, searching.options())
    job = partial(attempt_problem, player, searching.limit(DEFAULT_LIMIT))
    read = partial(read_problems, chess960=chess960, encoding=encoding)
    paths = [(name_of(file), file) for file in files or ()] or [("built-in", str(BUILT_IN))]
    problems, positions = Suite(((name, read(path)) for name, path in paths), first), []
    with open_executor(jobs, cluster) as executor, output.progress("Problems", problems.length) as advance:
        for attempt in problems.run(executor, job, keep_skipped=as_json):
            advance(status=f"{problems.total['solved']} solved")
            _report(attempt, as_json)
            if as_json:
                positions.append(attempt.as_json())

    total = problems.total
    if as_json:
        output.print_json(problems.as_json() | {"positions": positions})
    else:
        if total["solved"] < total["total"]:
            output.say()
        rows = [{"Suite": name, **_cells(row, total)} for name, row in problems.by_file]
        output.print_table(list(rows[0]), (list(row.values()) for row in rows))
        skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
        output.say(f"Solved {total['solved']} of {total['total']} in {problems.seconds:.1f} s{skipped}", style="bold")
    if total["solved"] < at_least:
        output.note(f"solved {total['solved']}, fewer than the {at_least} required")
        raise typer.Exit(CHECK_FAILED)


def _report(attempt: Attempt, as_json: bool) -> None:
    problem = attempt.problem
    if attempt.error:
        output.warn(f"{problem.place}: {attempt.error}")
    if attempt.false_mate is not None:
        output.warn(f"{problem.place}: the engine claimed #{attempt.false_mate}, but the file gives #{problem.mate}")
    if not attempt.solved and not as_json:
        played = (" ".join(attempt.played) or "nothing") + ("" if attempt.mate is None else f" (#{attempt.mate})")
        output.say(f"missed {problem.name or problem.place}: played {played}, expected {attempt.expected}")


def _cells(row: Counter[str], total: Counter[str]) -> dict[str, object]:
    """A row of the table, without the columns that no file has a use for."""
    cells = {">Solved": row["solved"], ">Total": row["total"], ">Share": f"{row['solved'] / row['total']:.1%}"}
    if total["max_points"]:
        cells[">Points"] = f"{row['points']}/{row['max_points']}" if row["max_points"] else ""
    if total["mates"]:
        cells[">Mates found"] = f"{row['mates_found']}/{row['mates']}" if row["mates"] else ""
        cells[">False mates"] = row["false_mates"] if row["mates"] else ""
    return cells | {f">{key.title()}": row[key] for key in ("errors", "skipped") if total[key]}
