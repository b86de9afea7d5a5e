"""`zermelo perft`: counts the move paths from a position, or checks a file of counts."""

import os
import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated

import chess
import typer

from engine.board import MAX_PERFT_DEPTH
from engine.errors import InputError
from perft_data.files import CHESS960, STANDARD
from zermelo.cli import options, output
from zermelo.cli.main import CHECK_FAILED
from zermelo.cli.options import MAX_NODES, count_option
from zermelo.formats.epd.perft import PerftCase, read_perft_suite
from zermelo.formats.positions import parse_position
from zermelo.formats.text import STDIN, name_of
from zermelo.jobs import open_executor
from zermelo.suites.files import Suite
from zermelo.suites.perft import Checked, Count, check, count_position

DEFAULT_DEPTH = 5
DEFAULT_DEPTH_TO_VERIFY = 4
# No FEN or move has a file's extension or begins as a path does.
FILE_NAME = re.compile(r"\.(?:[a-z]{3,5}|gz|xz|bz2|7z)$|^(?:[/~]|\.+[/\\]|[a-z]:\\)", re.IGNORECASE)
BUILT_IN = [("built-in standard", STANDARD), ("built-in chess960", CHESS960)]
COLUMNS = ("positions", "counts", "nodes", "failed", "left_out", "skipped")


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="POSITION or FILE", help="A FEN, moves, or both; or files of counts to check."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="N", help="Plies to count (default 5). For a file, the deepest to check.")
    ] = None,
    divide: Annotated[bool, typer.Option("--divide", help="Show the count after each first move.")] = False,
    verify: Annotated[bool, typer.Option("--verify", help="Compare with python-chess. Alone, run our suites.")] = False,
    max_nodes: Annotated[int | None, count_option("--max-nodes", MAX_NODES, "Leave out counts above N.")] = None,
    chess960: Annotated[bool, typer.Option("--chess960", help="Read positions as Chess960.")] = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Count the move paths from a position, or check files of counts."""
    if depth is not None and not int(divide) <= depth <= MAX_PERFT_DEPTH:
        raise InputError(f"--depth is from {int(divide)} to {MAX_PERFT_DEPTH}, not {depth}")
    words = words or []
    # The words of a position are not taken for folders that happen to share their names.
    is_path = len(words) == 1 and (words[0] == STDIN or os.path.exists(words[0]))
    if (
        is_path
        or any(os.path.isfile(word) or FILE_NAME.search(word) for word in words)
        or (verify and not words and not divide)
    ):
        if divide:
            raise InputError("--divide takes a position, not a file")
        read = partial(read_perft_suite, chess960=chess960, need_counts=depth is None, encoding=encoding)
        paths = [(name_of(word), word) for word in words] or BUILT_IN
        suite = Suite((name, read(path)) for name, path in paths)
        job = partial(check, max_depth=depth, max_nodes=max_nodes, verify=verify)
        with open_executor(jobs, cluster) as executor:
            failed = _check_files(suite, suite.run(executor, job, keep_skipped=as_json), verify, as_json)
    else:
        if max_nodes is not None:
            raise InputError("--max-nodes chooses among a file's counts; for a position, give --depth")
        if len(words) == 1 and words[0].isdecimal():
            raise InputError(f"{words[0]} is not a position; did you mean --depth {words[0]}?")
        board = parse_position(" ".join(words), chess960=chess960).copy(stack=False)
        if depth is None:
            depth = DEFAULT_DEPTH_TO_VERIFY if verify else DEFAULT_DEPTH
        moves = board.legal_moves.count()
        with open_executor(jobs, cluster) as executor, output.progress(f"depth {depth}", moves) as advance:
            count = count_position(executor, board, depth, verify, advance)
        _show_count(count, board, depth, divide, verify, as_json)
        failed = bool(count.difference)
    if failed:
        raise typer.Exit(CHECK_FAILED)


def _show_count(count: Count, board: chess.Board, depth: int, divide: bool, verify: bool, as_json: bool) -> None:
    nodes, seconds, difference = count.nodes, count.seconds, count.difference
    # With --verify, nearly all the time is python-chess's.
    speed = None if verify else round(nodes / seconds)
    if as_json:
        result = {"fen": board.fen(), "depth": depth, "nodes": nodes, "seconds": round(seconds, 6), "nps": speed}
        splits = {"divide": {move: ours for move, (ours, _) in count.branches.items()}} if divide else {}
        verdict = {"verified": not difference, "difference": difference and difference._asdict()} if verify else {}
        output.print_json({**result, **splits, **verdict})
        return
    if divide:
        # Written as engines answer `go perft`, so that the two can be compared line by line.
        for move, (ours, theirs) in count.branches.items():
            output.say(f"{move}: {ours}" + (f" (python-chess: {theirs})" if verify and ours != theirs else ""))
        output.say()
    rate = f" ({speed:,} a second)" if speed else ""
    output.say(f"Depth {depth}: {nodes} nodes in {seconds:.3f} s{rate}", style="bold")
    if verify:
        output.say(f"python-chess differs: {difference}" if difference else "python-chess agrees")


def _check_files(suite: Suite[PerftCase], results: Iterable[Checked], verify: bool, as_json: bool) -> bool:
    failures, counted = [], []
    with output.progress("Positions", suite.length) as advance:
        for checked in results:
            advance(status=f"{suite.total['failed']} failed")
            if as_json:
                failures += [] if checked.passed else [checked.as_json()]
                counted += [] if checked.case.counts else [checked.as_json()]
            else:
                for line in checked.report(verify):
                    output.say(line)
    total = suite.total
    if not total["counts"]:
        raise InputError(f"nothing was checked: all {total['left_out']} counts lie beyond --depth or --max-nodes")
    if as_json:
        output.print_json(suite.as_json() | {"failures": failures, "counted": counted})
    else:
        headings = ["Suite", *(f">{key.replace('_', ' ').capitalize()}" for key in COLUMNS)]
        output.print_table(headings, ([name, *(f"{row[key]:,}" for key in COLUMNS)] for name, row in suite.by_file))
        verdict = (
            f"{total['failed']} of {total['positions']} positions failed" if total["failed"] else "No count differs"
        )
        skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
        summary = f"{total['counts']} counts, {total['nodes']} nodes in {suite.seconds:.1f} s{skipped}"
        output.say(f"{verdict}: {summary}", style="bold red" if total["failed"] else "bold")
    return bool(total["failed"])
