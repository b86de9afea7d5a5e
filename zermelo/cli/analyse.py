"""`zermelo analyse`: the best lines in a position, and why."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Protocol

import chess
import typer
from chess.engine import Limit
from rich.live import Live
from rich.text import Text

from engine.errors import InputError
from engine.eval.nnue._network import Network
from engine.eval.nnue.loading import load_network, usable_kernel
from engine.human.file import HIGHEST_RATING
from engine.mate._solver import LONGEST_MATE
from engine.searcher.options import MAX_LINES, spelling
from zermelo.analysis.as_pgn import game_of
from zermelo.analysis.explanation import explain_position
from zermelo.analysis.explanation_view import explanation_text
from zermelo.analysis.lines import Analysis, analyse
from zermelo.analysis.mates import solve
from zermelo.analysis.people import weigh_choices
from zermelo.api import Engine
from zermelo.cli.analyse_file import write_csv
from zermelo.cli.options import (
    MAX_JOBS,
    Cluster,
    Depth,
    Hash,
    Json,
    Nodes,
    Options,
    Threads,
    Time,
    engine_options,
    from_one_to,
    search_limit,
)
from zermelo.cli.output import print_json, show, stdout, warn
from zermelo.cli.own_engine import Chess960, Plain, open_engine
from zermelo.display.board_view import BoardView, Look
from zermelo.display.notation import side_name
from zermelo.formats.moves import parse_move
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn_output import game_text
from zermelo.formats.positions import parse_position

DEFAULT_LIMIT = Limit(time=3.0)
NO_MATE_LIMIT = Limit(nodes=100_000)
FILE_LIMIT = Limit(nodes=20_000)
THREAT_LIMIT = Limit(nodes=300_000)
REFRESHES_PER_SECOND = 8

app = typer.Typer()


class Section(Protocol):
    """One part of what is found out about a position. Its keys join those of the others in the JSON."""

    def text(self) -> Iterable[Text]: ...

    def as_json(self) -> Mapping[str, object]: ...


@app.command("analyse")
def command(
    position: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POSITION | FILE]", help="A FEN, moves from the start, or both. With --csv, a file."),
    ] = None,
    multipv: Annotated[
        int | None,
        typer.Option("--multipv", callback=from_one_to(MAX_LINES), metavar="N", help="Show this many lines."),
    ] = None,
    searchmoves: Annotated[
        list[str] | None,
        typer.Option("--searchmoves", metavar="MOVES", help="Show a line for each of these moves, such as e4,Nf3."),
    ] = None,
    mate: Annotated[
        int | None,
        typer.Option(
            "--mate",
            callback=from_one_to(LONGEST_MATE),
            metavar="N",
            help="Prove a mate in at most N moves and list every key, or prove that there is none.",
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show the terms of the score, each piece's worth, and the threat.")
    ] = False,
    elo: Annotated[
        int | None,
        typer.Option(
            "--elo",
            callback=from_one_to(HIGHEST_RATING),
            metavar="N",
            help="Also show the moves that a player of this rating would choose, and what each costs.",
        ),
    ] = None,
    pgn: Annotated[Path | None, typer.Option("--pgn", metavar="OUT", help="Write the lines as a game.")] = None,
    csv: Annotated[
        str | None,
        typer.Option("--csv", metavar="OUT", help="Write a row for each position of a file of FENs, EPD, CSV or PGN."),
    ] = None,
    chess960: Chess960 = False,
    plain: Plain = False,
    depth: Depth = None,
    nodes: Nodes = None,
    time: Time = None,
    infinite: Annotated[bool, typer.Option("--infinite", help="Search until Ctrl-C.")] = False,
    threads: Threads = None,
    hash_mb: Hash = None,
    option: Options = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            callback=from_one_to(MAX_JOBS),
            metavar="N",
            help="With --csv: searches to run at once. One for each core unless given.",
        ),
    ] = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Show the best lines as the search deepens, for three seconds unless told otherwise. Ctrl-C ends it early."""
    options = engine_options(threads, hash_mb, option)
    if csv is not None:
        _refuse(
            "is for one position, not for --csv",
            multipv=multipv,
            searchmoves=searchmoves,
            mate=mate,
            explain=explain,
            elo=elo,
            pgn=pgn,
            infinite=infinite,
        )
        if not position or len(position) > 1:
            raise InputError("--csv needs one file of positions or games to read: zermelo analyse FILE --csv OUT")
        file_limit = search_limit(depth, nodes, time, FILE_LIMIT)
        write_csv(position[0], csv, file_limit, options, chess960=chess960, jobs=jobs, cluster=cluster, as_json=as_json)
        return
    _refuse("is for a file of positions, with --csv OUT", jobs=jobs, cluster=cluster)
    if infinite:
        _refuse("cannot limit an --infinite search", depth=depth, nodes=nodes, time=time)
    board = _board(" ".join(position or ()), chess960)
    root_moves = None if searchmoves is None else _root_moves(board, searchmoves)
    limit = None if infinite else search_limit(depth, nodes, time, DEFAULT_LIMIT)
    if pgn:
        check_output(pgn)
    look = Look.of(stdout, plain)
    result: dict[str, object] = {"fen": board.fen()}

    def report(section: Section) -> None:
        if as_json:
            result.update(section.as_json())
        else:
            show(section.text())

    with open_engine(options) as engine:
        if not as_json:
            show([*BoardView(board, look).lines(), Text(), Text(_state(board))])
        analysis = Analysis()
        if mate:
            megabytes = int(engine.protocol.config["Hash"] or 1)
            solution = solve(board, mate, search_limit(depth, nodes, time, Limit()), megabytes, root_moves)
            report(solution)
            analysis, limit = solution.analysis, NO_MATE_LIMIT
        if not analysis.lines:
            count = multipv or len(root_moves or ()) or 1
            analysis = _search(engine, board, limit, count, root_moves, live=not as_json)
        report(analysis)
        if pgn:
            with whole_file(pgn) as file:
                file.write(game_text(game_of(board, analysis)))
        if elo:
            best = analysis.lines[0].moves[0] if analysis.lines else None
            report(weigh_choices(engine, board, elo, best, limit or DEFAULT_LIMIT, _option(options, "HumanFile")))
        if explain:
            report(_Explained(board, options, engine, look))
    if as_json:
        print_json(result)


class _Explained:
    def __init__(self, board: chess.Board, options: Mapping[str, str], engine: Engine, look: Look) -> None:
        self._found = (
            explain_position(board, _network(options), engine, THREAT_LIMIT) if any(board.legal_moves) else None
        )
        self._look = look

    def text(self) -> Iterable[Text]:
        return explanation_text(self._found, self._look) if self._found else ()

    def as_json(self) -> Mapping[str, object]:
        return {"explanation": self._found and self._found.as_json()}


def _refuse(reason: str, **flags: object) -> None:
    for name, value in flags.items():
        if value:
            raise InputError(f"--{name} {reason}")


def _board(text: str, chess960: bool) -> chess.Board:
    try:
        return parse_position(text, chess960=chess960)
    except InputError:
        if os.path.isfile(text):
            raise InputError(f"{text} is a file: add --csv OUT to analyse each of its positions") from None
        raise


def _root_moves(board: chess.Board, lists: Iterable[str]) -> list[chess.Move]:
    words = " ".join(lists).replace(",", " ").split()
    if not words:
        raise InputError("--searchmoves names no move")
    try:
        return list(dict.fromkeys(parse_move(board, word) for word in words))
    except InputError as error:
        raise InputError(f"--searchmoves: {error}") from None


def _state(board: chess.Board) -> str:
    if board.is_checkmate():
        return f"Checkmate: {side_name(not board.turn)} has won."
    if board.is_stalemate():
        return "Stalemate: a draw."
    return f"{side_name(board.turn)} to move{', in check' * board.is_check()}."


def _search(
    engine: Engine,
    board: chess.Board,
    limit: Limit | None,
    count: int,
    root_moves: list[chess.Move] | None,
    *,
    live: bool,
) -> Analysis:
    if not any(board.legal_moves):
        return Analysis()
    if not (live and stdout.is_interactive):
        return analyse(engine, board, limit, count, lambda analysis: None, root_moves)
    latest = [Analysis()]

    def draw() -> Text:
        return Text("\n", no_wrap=True, overflow="crop").join(latest[0].text())

    def remember(analysis: Analysis) -> None:
        latest[0] = analysis

    with Live(console=stdout, get_renderable=draw, transient=True, refresh_per_second=REFRESHES_PER_SECOND):
        return analyse(engine, board, limit, count, remember, root_moves)


def _network(options: Mapping[str, str]) -> Network:
    return load_network(_option(options, "EvalFile"), usable_kernel(warn))


def _option(options: Mapping[str, str], wanted: str) -> str:
    return next((value for name, value in options.items() if spelling(name) == spelling(wanted)), "")
