"""`zermelo analyse`: the best lines in a position and why, or a table of scores for a file."""

import os
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer
from chess.engine import Limit

from engine.errors import InputError
from engine.human.file import HIGHEST_RATING
from engine.mate._solver import LONGEST_MATE
from engine.searcher.options import MAX_LINES
from zermelo.analysis import table, view
from zermelo.analysis.lines import Analysis
from zermelo.analysis.position import DEFAULT_LIMIT, UNWATCHED, examine, parse_root_moves
from zermelo.cli import options as flags
from zermelo.cli.options import count_option
from zermelo.cli.output import note, print_json, progress, say, show, stderr, stdout
from zermelo.cli.own_engine import Chess960, Plain, checked_options, open_engine
from zermelo.cli.searching import Searching, with_search_flags
from zermelo.display.board_view import Look
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn import game_text
from zermelo.formats.positions import parse_position
from zermelo.formats.text import STDIN


@with_search_flags
def command(
    searching: Searching,
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POSITION | FILE]", help="A FEN, moves from the start, or both. With --csv, a file."),
    ] = None,
    multipv: Annotated[int | None, count_option("--multipv", MAX_LINES, "Give this many lines for a position.")] = None,
    searchmoves: Annotated[
        list[str] | None, typer.Option(metavar="MOVES", help="Search only these moves, such as e4,Nf3.")
    ] = None,
    mate: Annotated[int | None, count_option("--mate", LONGEST_MATE, "List every key to a mate in N, if any.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show the terms of the score, each piece's worth, and the threat.")
    ] = False,
    elo: Annotated[int | None, count_option("--elo", HIGHEST_RATING, "Also show the moves of players rated N.")] = None,
    pgn: Annotated[Path | None, typer.Option(metavar="OUT", help="Write the lines as a game.")] = None,
    csv: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write a row for each position of a file: FENs, EPD, CSV or PGN.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="With --csv: go on with a run that was stopped.")] = False,
    encoding: flags.Encoding = None,
    chess960: Chess960 = False,
    plain: Plain = False,
    infinite: Annotated[bool, typer.Option("--infinite", help="Search until Ctrl-C.")] = False,
    jobs: Annotated[int | None, count_option("--jobs", flags.MAX_JOBS, "With --csv: searches to run at once.")] = None,
    cluster: flags.Cluster = None,
    as_json: flags.Json = False,
) -> None:
    """Show the best lines as the search deepens, for three seconds unless told otherwise. Ctrl-C ends it early."""
    options = searching.options()
    if csv is not None:
        single = "is for one position, not for --csv"
        _refuse(single, searchmoves=searchmoves, mate=mate, explain=explain, elo=elo, pgn=pgn, infinite=infinite)
        if not position or len(position) > 1:
            raise InputError("--csv needs one file of positions or games to read: zermelo analyse FILE --csv OUT")
        each = searching.limit(table.DEFAULT_LIMIT)
        run = table.TableRun(position[0], csv, each, checked_options(options), multipv, chess960, encoding)
        _write_table(run, resume, jobs, cluster, as_json)
        return
    _refuse("is for a file of positions, with --csv OUT", jobs=jobs, cluster=cluster, resume=resume, encoding=encoding)
    if infinite:
        _refuse("cannot limit an --infinite search", depth=searching.depth, nodes=searching.nodes, time=searching.time)
    text = " ".join(position or ())
    try:
        board = parse_position(text, chess960=chess960)
    except InputError:
        if os.path.isfile(text):
            raise InputError(f"{text} is a file: add --csv OUT to analyse each of its positions") from None
        raise
    among = None if searchmoves is None else parse_root_moves(board, searchmoves)
    limit = None if infinite else searching.limit(Limit() if mate else DEFAULT_LIMIT)
    if pgn:
        check_output(pgn)
    look = Look.of(stdout, plain)
    watcher = view.live_lines(stdout) if stdout.is_interactive and not as_json else UNWATCHED
    result: dict[str, object] = {"fen": board.fen(), **({"explanation": None} if explain else {})}
    with open_engine(options) as engine:
        show([] if as_json else view.position_text(board, look))
        for finding in examine(
            engine, board, limit, multipv=multipv, among=among, mate=mate, elo=elo, explain=explain, watcher=watcher
        ):
            result.update(finding.as_json())
            show([] if as_json else view.finding_text(finding, look))
            if pgn and isinstance(finding, Analysis):
                with whole_file(pgn) as file:
                    file.write(game_text(finding.as_game()))
    if as_json:
        print_json(result)


def _write_table(run: table.TableRun, resume: bool, jobs: int | None, cluster: str | None, as_json: bool) -> None:
    if as_json and run.out == STDIN:
        raise InputError("--json and --csv - cannot share the standard output")
    started = monotonic()
    with progress("Analysed", run.count_records() if stderr.is_terminal else None) as advance:
        totals = run.write(resume=resume, jobs=jobs, cluster=cluster, on_record=advance)
    if as_json:
        seconds = monotonic() - started
        print_json({"out": run.out, "positions": totals.positions, "skipped": totals.skipped, "seconds": seconds})
    elif run.out == STDIN:
        note(str(totals))
    else:
        say(f"{totals} Wrote {run.out}.")


def _refuse(reason: str, **given: object) -> None:
    for name, value in given.items():
        if value:
            raise InputError(f"--{name} {reason}")
