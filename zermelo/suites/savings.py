"""What each technique of the search saves: the nodes needed for each depth, as they are switched on in turn."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.board import Board, perft
from engine.errors import InputError
from engine.searcher import Control, PvLine, Request, Techniques, ThreadPool
from zermelo.textbook.alphabeta import best_case_leaves

# Quiescence stays off until the last, so that the others all search the tree that perft counts.
_BARE = Techniques(pruning=False, capture_order=False, killers=False, table=False, windows=False, quiescence=False)
TECHNIQUES = {
    "alphabeta": _BARE,
    "capture_order": _BARE._replace(capture_order=True),
    "killers": _BARE._replace(capture_order=True, killers=True),
    # These two pay only together: the table's scores cut only in a null window, and a failed scout needs the table.
    "table": _BARE._replace(capture_order=True, killers=True, windows=True, table=True),
    "pruning": Techniques(),
}
COLUMNS = ("minimax", "best_case", *TECHNIQUES)

DEFAULT_MAX_NODES = 30_000_000
PERFT_NODES_PER_SEARCH_NODE = 100
"""Perft is about this much faster than the search, so it may count this much further."""


class Cost(NamedTuple):
    """The work of reaching `depth`. For the core, that includes the earlier passes of iterative deepening."""

    depth: int
    nodes: int
    is_estimate: bool = False

    @property
    def branching(self) -> float:
        """The effective branching factor: a uniform tree this wide and as deep would have as many leaves."""
        return float(self.nodes ** (1 / self.depth))


def savings(pool: ThreadPool, board: Board, depth: int, max_nodes: int) -> Iterator[tuple[str, list[Cost]]]:
    """Each of `COLUMNS` with its costs from depth 1. A search that passes `max_nodes` ends its column early."""
    if not board.legal_moves():
        raise InputError(f"there is nothing to search: the position is {board.ending()}")
    leaves = _leaves(board, depth, max_nodes * PERFT_NODES_PER_SEARCH_NODE)
    yield "minimax", [cost._replace(nodes=sum(row.nodes for row in leaves[: cost.depth])) for cost in leaves]
    yield "best_case", [cost._replace(nodes=_best_case(cost)) for cost in leaves]
    for name, techniques in TECHNIQUES.items():
        yield name, _search(pool, techniques, Request(board, Control(), depth=depth, nodes=max_nodes))


def _best_case(leaves: Cost) -> int:
    return round(best_case_leaves(leaves.branching, leaves.depth)) if leaves.nodes else 0


def _leaves(board: Board, depth: int, most: int) -> list[Cost]:
    """Perft at each depth. Past `most` it is estimated: a side has about as many moves as it had the turn before."""
    counts = [1]
    rows: list[Cost] = []
    for ply in range(1, depth + 1):
        guess = counts[-1] * counts[-2] // counts[-3] if ply > 2 and counts[-3] else 0
        is_estimate = guess > most or any(row.is_estimate for row in rows)
        counts.append(guess if is_estimate else perft(board, ply))
        rows.append(Cost(ply, counts[-1], is_estimate))
    return rows


def _search(pool: ThreadPool, techniques: Techniques, request: Request) -> list[Cost]:
    costs: list[Cost] = []

    def note_pass(lines: list[PvLine]) -> None:
        line = lines[0]
        if line.bound is None:
            costs.append(Cost(line.depth, line.nodes))

    pool.set_techniques(techniques)
    pool.clear()
    pool.search(request._replace(on_lines=note_pass))
    return costs
