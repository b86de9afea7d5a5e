"""`zermelo perft`: counts the move paths from a position, or checks a file of counts."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated

import chess
import typer

from engine.board import MAX_PERFT_DEPTH
from engine.errors import InputError
from perft_data.files import CHESS960, STANDARD
from zermelo.cli import options, output
from zermelo.cli.app import CHECK_FAILED
from zermelo.cli.suite_files import SuiteFile
from zermelo.formats.perft_suites import PerftCase, read_perft_suite
from zermelo.formats.positions import parse_position
from zermelo.formats.text import STDIN
from zermelo.jobs import open_executor, stream
from zermelo.suites.perft import Branch, Checked, Checker, count_branch, first_difference, first_moves

DEFAULT_DEPTH = 5
DEFAULT_DEPTH_TO_VERIFY = 4
# No FEN or move has a file's extension or begins as a path does.
FILE_NAME = re.compile(r"\.(?:[a-z]{3,5}|gz|xz|bz2|7z)$|^(?:[/~]|\.+[/\\]|[a-z]:\\)", re.IGNORECASE)

app = typer.Typer()


@app.command()
def perft(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION or FILE", help="A FEN, moves, or both; or files of counts to check."),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            "--depth", metavar="N", help="Plies to count (default 5). For a file, the deepest count to check."
        ),
    ] = None,
    divide: Annotated[bool, typer.Option("--divide", help="Show the count after each first move.")] = False,
    verify: Annotated[
        bool,
        typer.Option(
            "--verify",
            help="Compare with python-chess, and find the first position that differs. Alone, runs our own suites.",
        ),
    ] = False,
    max_nodes: Annotated[
        int | None,
        typer.Option(
            "--max-nodes",
            callback=options.from_one_to(options.MAX_NODES),
            metavar="N",
            help="Leave out a file's counts above N.",
        ),
    ] = None,
    chess960: Annotated[bool, typer.Option("--chess960", help="Read positions as Chess960.")] = False,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Count the move paths from a position, or check files of counts."""
    if depth is not None and not int(divide) <= depth <= MAX_PERFT_DEPTH:
        raise InputError(f"--depth is from {int(divide)} to {MAX_PERFT_DEPTH}, not {depth}")
    words = words or []
    is_file = any(os.path.isfile(word) or FILE_NAME.search(word) for word in words) or _is_one_path(words)
    if is_file or (verify and not words and not divide):
        if divide:
            raise InputError("--divide takes a position, not a file")
        read = partial(read_perft_suite, chess960=chess960, need_counts=depth is None)
        files = [SuiteFile(path, read) for path in words] or [
            SuiteFile(path, read, f"built-in {path.stem}") for path in (STANDARD, CHESS960)
        ]
        with open_executor(jobs, cluster) as executor:
            passed = _check_files(executor, files, Checker(depth, max_nodes, verify), as_json)
    else:
        if max_nodes is not None:
            raise InputError("--max-nodes chooses among a file's counts; for a position, give --depth")
        if len(words) == 1 and words[0].isdecimal():
            raise InputError(f"{words[0]} is not a position; did you mean --depth {words[0]}?")
        board = parse_position(" ".join(words), chess960=chess960).copy(stack=False)
        if depth is None:
            depth = DEFAULT_DEPTH_TO_VERIFY if verify else DEFAULT_DEPTH
        with open_executor(jobs, cluster) as executor:
            passed = _count_position(executor, board, depth, divide, verify, as_json)
    if not passed:
        raise typer.Exit(CHECK_FAILED)


def _is_one_path(words: Sequence[str]) -> bool:
    """A folder or a pipe. The words of a position are not taken for folders that happen to share their names."""
    return len(words) == 1 and (words[0] == STDIN or os.path.exists(words[0]))


def _count_position(
    executor: Executor, board: chess.Board, depth: int, divide: bool, verify: bool, as_json: bool
) -> bool:
    moves = first_moves(board) if depth else []
    branches: list[Branch] = []
    started = time.perf_counter()
    with output.progress(f"depth {depth}", len(moves)) as advance:
        for branch in stream(executor, partial(count_branch, board, depth, verify), moves):
            branches.append(branch)
            advance()
    seconds = time.perf_counter() - started
    nodes = sum(branch.nodes for branch in branches) if depth else 1
    difference = None
    if verify and depth:
        agreed = all(branch.nodes == branch.reference for branch in branches)
        difference = first_difference(board, 1 if agreed else depth)

    # With --verify, nearly all the time is python-chess's.
    speed = None if verify else round(nodes / seconds)
    if as_json:
        result = {"fen": board.fen(), "depth": depth, "nodes": nodes, "seconds": round(seconds, 6), "nps": speed}
        splits = {"divide": {branch.move: branch.nodes for branch in branches}} if divide else {}
        verdict = {"verified": not difference, "difference": difference and asdict(difference)} if verify else {}
        output.print_json({**result, **splits, **verdict})
        return not difference
    if divide:
        # Written as engines answer `go perft`, so that the two can be compared line by line.
        for branch in branches:
            differs = verify and branch.nodes != branch.reference
            output.say(f"{branch.move}: {branch.nodes}" + (f" (python-chess: {branch.reference})" if differs else ""))
        output.say()
    rate = f" ({speed:,} a second)" if speed else ""
    output.say(f"Depth {depth}: {nodes} nodes in {seconds:.3f} s{rate}", style="bold")
    if verify:
        output.say(f"python-chess differs: {difference}" if difference else "python-chess agrees")
    return not difference


@dataclass
class _Totals:
    positions: int = 0
    counts: int = 0
    nodes: int = 0
    failed: int = 0
    left_out: int = 0
    skipped: int = 0

    def add(self, checked: Checked) -> None:
        self.positions += 1
        self.counts += len(checked.counts)
        self.nodes += sum(checked.counts.values())
        self.failed += not checked.passed
        self.left_out += checked.left_out


def _check_files(executor: Executor, files: Sequence[SuiteFile[PerftCase]], checker: Checker, as_json: bool) -> bool:
    total, by_file = _Totals(), [_Totals() for _ in files]
    details: list[Checked] = []
    started = time.perf_counter()
    for file, totals in zip(files, by_file, strict=True):
        with output.progress(os.path.basename(file.name), file.length()) as advance:
            for checked in stream(executor, checker, file.records(keep_skipped=as_json)):
                total.add(checked)
                totals.add(checked)
                advance(status=f"{totals.failed} failed" if totals.failed else "")
                if checked.passed and checked.case.counts:
                    continue
                if as_json:
                    details.append(checked)
                else:
                    for line in _describe(checked, checker):
                        output.say(line)
        totals.skipped = file.skipped
        total.skipped += file.skipped
    seconds = time.perf_counter() - started
    if not total.counts:
        raise InputError(f"nothing was checked: all {total.left_out} counts lie beyond --depth or --max-nodes")

    if as_json:
        lists = {
            "files": [{"file": file.name, **asdict(totals)} for file, totals in zip(files, by_file, strict=True)],
            "failures": [_as_json(checked) for checked in details if not checked.passed],
            "counted": [_as_json(checked) for checked in details if not checked.case.counts],
            "skipped_records": [record.as_json() for file in files for record in file.skipped_records],
        }
        output.print_json({**asdict(total), "seconds": round(seconds, 3), **lists})
    else:
        _print_totals(zip((file.name for file in files), by_file, strict=True), total, seconds)
    return not total.failed


def _describe(checked: Checked, checker: Checker) -> Iterator[str]:
    case, mismatch = checked.case, checked.mismatch
    if not case.counts:
        yield from (f"{case.board.fen()} ;D{depth} {nodes}" for depth, nodes in checked.counts.items())
    where = f"{case.place} ({case.name})" if case.name else str(case.place)
    if mismatch:
        yield f"FAILED {where}: depth {mismatch.depth} has {mismatch.counted} nodes, not {mismatch.expected}"
        yield f"  {case.board.fen()}"
    if checked.difference:
        yield f"{' ' if mismatch else f'FAILED {where}:'} python-chess differs: {checked.difference}"
    elif mismatch and checker.verify:
        yield "  python-chess agrees with Zermelo, so the file's count is wrong"


def _as_json(checked: Checked) -> dict[str, object]:
    case = checked.case
    return {
        "file": case.place.file,
        "line": case.place.line,
        "id": case.name,
        "fen": case.board.fen(),
        "counts": checked.counts,
        "mismatch": checked.mismatch and asdict(checked.mismatch),
        "difference": checked.difference and asdict(checked.difference),
    }


def _print_totals(by_file: Iterable[tuple[str, _Totals]], total: _Totals, seconds: float) -> None:
    headings = ["Suite", ">Positions", ">Counts", ">Nodes", ">Failed", ">Left out", ">Skipped"]
    output.print_table(headings, ([name, *(f"{n:,}" for n in asdict(totals).values())] for name, totals in by_file))
    verdict = f"{total.failed} of {total.positions} positions failed" if total.failed else "No count differs"
    skipped = f", {total.skipped} skipped" if total.skipped else ""
    summary = f"{total.counts} counts, {total.nodes} nodes in {seconds:.1f} s{skipped}"
    output.say(f"{verdict}: {summary}", style="bold red" if total.failed else "bold")
