"""`zermelo analyse`: the best lines in a position, and why."""

from collections.abc import Mapping
from typing import Annotated

import chess
import typer
from chess.engine import Limit
from rich.live import Live
from rich.text import Text

from engine.network._network import Network
from engine.searcher.networks import load_network, usable_kernel
from engine.searcher.options import MAX_LINES
from zermelo.api import Engine
from zermelo.cli.options import (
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
from zermelo.cli.own_engine import Chess960, Plain, Position, open_engine
from zermelo.coach.analysis.explanation import explain_position
from zermelo.coach.analysis.explanation_view import explanation_text
from zermelo.coach.analysis.lines import Analysis, analyse
from zermelo.coach.board_view import BoardView, Look
from zermelo.coach.notation import side_name
from zermelo.formats.positions import parse_position

DEFAULT_LIMIT = Limit(time=3.0)
THREAT_LIMIT = Limit(nodes=300_000)
REFRESHES_PER_SECOND = 8

app = typer.Typer()


@app.command("analyse")
def command(
    position: Position = None,
    multipv: Annotated[
        int, typer.Option("--multipv", callback=from_one_to(MAX_LINES), metavar="N", help="Show this many lines.")
    ] = 1,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show the terms of the score, each piece's worth, and the threat.")
    ] = False,
    chess960: Chess960 = False,
    plain: Plain = False,
    depth: Depth = None,
    nodes: Nodes = None,
    time: Time = None,
    threads: Threads = None,
    hash_mb: Hash = None,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Show the best lines as the search deepens, for three seconds unless told otherwise. Ctrl-C ends it early."""
    board = parse_position(" ".join(position or ()), chess960=chess960)
    limit = search_limit(depth, nodes, time, DEFAULT_LIMIT)
    options = engine_options(threads, hash_mb, option)
    look = Look.of(stdout, plain)
    with open_engine(options) as engine:
        if not as_json:
            show([*BoardView(board, look).lines(), Text(), Text(_state(board))])
        can_move = any(board.legal_moves)
        analysis = _search(engine, board, limit, multipv, live=not as_json) if can_move else Analysis()
        if analysis.lines and not as_json:
            show(analysis.text())
        explanation = explain_position(board, _network(options), engine, THREAT_LIMIT) if explain and can_move else None
    if as_json:
        reasons = {"explanation": explanation and explanation.as_json()} if explain else {}
        print_json({"fen": board.fen(), **analysis.as_json(), **reasons})
    elif explanation:
        show(explanation_text(explanation, look))


def _state(board: chess.Board) -> str:
    if board.is_checkmate():
        return f"Checkmate: {side_name(not board.turn)} has won."
    if board.is_stalemate():
        return "Stalemate: a draw."
    return f"{side_name(board.turn)} to move{', in check' * board.is_check()}."


def _search(engine: Engine, board: chess.Board, limit: Limit, count: int, *, live: bool) -> Analysis:
    if not (live and stdout.is_interactive):
        return analyse(engine, board, limit, count, lambda analysis: None)
    latest = [Analysis()]

    def draw() -> Text:
        return Text("\n", no_wrap=True, overflow="crop").join(latest[0].text())

    def remember(analysis: Analysis) -> None:
        latest[0] = analysis

    with Live(console=stdout, get_renderable=draw, transient=True, refresh_per_second=REFRESHES_PER_SECOND):
        return analyse(engine, board, limit, count, remember)


def _network(options: Mapping[str, str]) -> Network:
    paths = (value for name, value in options.items() if name.lower() == "evalfile")
    return load_network(next(paths, ""), usable_kernel(warn))
