"""`zermelo tree --savings`: prints what each technique of the search saves."""

from decimal import Decimal

import chess

from engine.errors import InputError
from engine.searcher import Searcher
from zermelo.api._convert import core_board
from zermelo.cli.output import print_json, print_table, progress, say
from zermelo.suites.savings import COLUMNS, DEFAULT_MAX_NODES, Cost, savings

DEFAULT_DEPTH = 6
MAX_DEPTH = 40
LONGEST_WRITTEN_OUT = 10**10
HEADINGS = {
    "minimax": "Minimax",
    "best_case": "Best case",
    "alphabeta": "Alpha-beta",
    "capture_order": "+Captures",
    "killers": "+Killers",
    "table": "+Table",
    "pruning": "+Pruning",
}


def show_savings(board: chess.Board, depth: int | None, max_nodes: int | None, as_json: bool) -> None:
    depth, max_nodes = depth or DEFAULT_DEPTH, max_nodes or DEFAULT_MAX_NODES
    if depth > MAX_DEPTH:
        raise InputError(f"--savings goes to depth {MAX_DEPTH} at most")
    columns: dict[str, list[Cost]] = {}
    with progress("Searching", len(COLUMNS)) as advance:
        for name, costs in savings(Searcher().pool, core_board(board.copy(stack=False)), depth, max_nodes):
            columns[name] = costs
            advance()
    if as_json:
        as_data = {name: [_as_json(cost) for cost in costs] for name, costs in columns.items()}
        print_json({"fen": board.fen(), "depth": depth, "savings": as_data})
    else:
        _print_tables(columns, depth, max_nodes)


def _as_json(cost: Cost) -> dict[str, object]:
    return {"depth": cost.depth, "nodes": cost.nodes, "branching": cost.branching, "estimate": cost.is_estimate}


def _print_tables(columns: dict[str, list[Cost]], depth: int, max_nodes: int) -> None:
    headings = [">Depth", *(f">{HEADINGS[name]}" for name in columns)]
    for title, cell in (("Nodes to reach each depth", _nodes), ("Effective branching factor", _branching)):
        rows = [
            [ply + 1, *(cell(costs[ply]) if ply < len(costs) else "-" for costs in columns.values())]
            for ply in range(depth)
        ]
        print_table(headings, rows, title)
        say()
    say("Each + adds to the column before it. Killers come with the histories, and the table with null windows.")
    say("Only +Pruning, the engine as it plays, has quiescence.")
    say("The best case counts leaves: b^ceil(d/2) + b^floor(d/2) - 1, with b from perft.")
    if columns["minimax"][-1].is_estimate:
        say("~ is an estimate, from the last depths that perft counted.")
    if any(len(costs) < depth for costs in columns.values()):
        say(f"- is a search that needed more than {max_nodes:,} nodes; --nodes raises that limit.")


def _nodes(cost: Cost) -> str:
    if cost.is_estimate or cost.nodes >= LONGEST_WRITTEN_OUT:
        return f"{'~' * cost.is_estimate}{Decimal(cost.nodes):.1e}".replace("+", "")
    return f"{cost.nodes:,}"


def _branching(cost: Cost) -> str:
    return f"{'~' * cost.is_estimate}{cost.branching:.1f}"
