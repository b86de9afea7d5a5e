"""`zermelo suite`: runs tactical suites."""

import os
import time
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import chess.engine
import typer

from zermelo import suites
from zermelo.cli import options, output
from zermelo.cli.app import CHECK_FAILED
from zermelo.cli.suite_files import SuiteFile
from zermelo.client.players import OURSELVES, Player
from zermelo.formats.tactics import Problem, read_problems
from zermelo.jobs import open_executor, stream
from zermelo.suites.suite import Attempt, Totals, attempt_problem

BUILT_IN = Path(suites.__file__).with_name("tactics.epd")
DEFAULT_LIMIT = chess.engine.Limit(time=0.1)

app = typer.Typer()


@app.command()
def suite(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="EPD, the Lichess puzzle CSV, or PGN puzzles. Default: our own suite."),
    ] = None,
    engine: Annotated[str, typer.Option("--engine", metavar="CMD", help="The UCI engine to test.")] = OURSELVES,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    seconds: options.Time = None,
    threads: options.Threads = None,
    hash_mb: options.Hash = None,
    option: options.Options = None,
    first: Annotated[
        int | None,
        typer.Option(
            "--first",
            callback=options.from_one_to(options.MAX_SPIN),
            metavar="N",
            help="Take only the first N problems of each file.",
        ),
    ] = None,
    at_least: Annotated[
        int, typer.Option("--at-least", min=0, metavar="N", help="Exit with status 1 if fewer are solved.")
    ] = 0,
    chess960: Annotated[bool, typer.Option("--chess960", help="Read EPD positions as Chess960.")] = False,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Run tactical suites, at 0.1 seconds a move unless a limit is given."""
    player = Player.of(engine, options.engine_options(threads, hash_mb, option))
    job = partial(attempt_problem, player, options.search_limit(depth, nodes, seconds, DEFAULT_LIMIT))
    read = partial(read_problems, chess960=chess960)
    suites = [SuiteFile(path, read) for path in files] if files else [SuiteFile(BUILT_IN, read, "built-in")]
    total, tallies = Totals(), [Totals() for _ in suites]
    positions = []
    started = time.perf_counter()
    with open_executor(jobs, cluster) as executor:
        for file, tally in zip(suites, tallies, strict=True):
            length = min(filter(None, (file.length(), first)), default=None)
            with output.progress(os.path.basename(file.name), length) as advance:
                for attempt in stream(executor, job, islice(file.records(keep_skipped=as_json), first)):
                    total.add(attempt)
                    tally.add(attempt)
                    advance(status=f"{tally.solved} solved")
                    _warn_of_faults(attempt)
                    if as_json:
                        positions.append(_as_json(attempt))
                    elif not attempt.solved:
                        _print_miss(attempt)
            tally.skipped = file.skipped
            total.skipped += file.skipped
    elapsed = time.perf_counter() - started

    by_file = [(file.name, tally) for file, tally in zip(suites, tallies, strict=True)]
    if as_json:
        lists = {
            "files": [{"file": name, **asdict(tally)} for name, tally in by_file],
            "positions": positions,
            "skipped_records": [record.as_json() for file in suites for record in file.skipped_records],
        }
        output.print_json({**asdict(total), "seconds": round(elapsed, 3), **lists})
    else:
        _print_totals(by_file, total, elapsed)
    if total.solved < at_least:
        output.note(f"solved {total.solved}, fewer than the {at_least} required")
        raise typer.Exit(CHECK_FAILED)


def _warn_of_faults(attempt: Attempt) -> None:
    problem = attempt.problem
    if attempt.error:
        output.warn(f"{problem.place}: {attempt.error}")
    if attempt.false_mate is not None:
        output.warn(f"{problem.place}: the engine claimed #{attempt.false_mate}, but the file gives #{problem.mate}")


def _print_miss(attempt: Attempt) -> None:
    problem = attempt.problem
    played = (" ".join(_played(attempt)) or "nothing") + ("" if attempt.mate is None else f" (#{attempt.mate})")
    output.say(f"missed {problem.name or problem.place}: played {played}, expected {_expected(problem)}")


def _print_totals(by_file: Iterable[tuple[str, Totals]], total: Totals, seconds: float) -> None:
    if total.solved < total.total:
        output.say()
    rows = [{"Suite": name, **_cells(tally, total)} for name, tally in by_file]
    output.print_table(list(rows[0]), (list(row.values()) for row in rows))
    skipped = f", {total.skipped} skipped" if total.skipped else ""
    output.say(f"Solved {total.solved} of {total.total} in {seconds:.1f} s{skipped}", style="bold")


def _cells(tally: Totals, total: Totals) -> dict[str, object]:
    """A row of the table, without the columns that no file has a use for."""
    cells: dict[str, object] = {">Solved": tally.solved, ">Total": tally.total}
    cells[">Share"] = f"{tally.solved / tally.total:.1%}"
    if total.max_points:
        cells[">Points"] = f"{tally.points}/{tally.max_points}" if tally.max_points else ""
    if total.mates:
        cells[">Mates found"] = f"{tally.mates_found}/{tally.mates}" if tally.mates else ""
        cells[">False mates"] = tally.false_mates if tally.mates else ""
    if total.errors:
        cells[">Errors"] = tally.errors
    if total.skipped:
        cells[">Skipped"] = tally.skipped
    return cells


def _as_json(attempt: Attempt) -> dict[str, object]:
    problem = attempt.problem
    return {
        "file": problem.place.file,
        "line": problem.place.line,
        "id": problem.name,
        "fen": problem.board.fen(),
        "solved": attempt.solved,
        "played": _played(attempt),
        "expected": _expected(problem),
        "mate": attempt.mate,
        "false_mate": attempt.false_mate,
        "points": attempt.points if problem.points else None,
        "error": attempt.error,
    }


def _played(attempt: Attempt) -> list[str]:
    if not attempt.answers:
        return []
    # Every answer but the last was the line's own move.
    followed = attempt.problem.line[: 2 * (len(attempt.answers) - 1)]
    return _sans(attempt.problem, [*followed, attempt.answers[-1].move])


def _expected(problem: Problem) -> str:
    board = problem.board
    parts = [
        " ".join(_sans(problem, problem.line)),
        " or ".join(map(board.san, problem.best)),
        "" if problem.mate is None else f"#{problem.mate}",
        "not " + " or ".join(map(board.san, problem.avoid)) if problem.avoid else "",
    ]
    return ", ".join(filter(None, parts))


def _sans(problem: Problem, moves: Iterable[chess.Move]) -> list[str]:
    board = problem.board.copy(stack=False)
    return [board.san_and_push(move) for move in moves]
