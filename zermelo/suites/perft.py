"""Checking the move generator: against a file's counts, and against python-chess down to the position that differs."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import chess

from engine.board import MAX_PERFT_DEPTH, Board, divide, perft
from zermelo.api._convert import core_board
from zermelo.formats.epd.perft import PerftCase
from zermelo.jobs import stream
from zermelo.suites.perft_reference import count_paths, divide_paths

# python-chess counts about a million paths a second, so a suite's positions meet it only this deep.
MOST_PATHS_TO_VERIFY = 10_000


class Difference(NamedTuple):
    """The first position in which our moves differ from python-chess's, and the moves that lead to it."""

    moves: tuple[str, ...]
    fen: str
    missing: tuple[str, ...]
    extra: tuple[str, ...]

    def __str__(self) -> str:
        faults = [
            f"{verb} {' '.join(moves)}" for verb, moves in (("lacks", self.missing), ("adds", self.extra)) if moves
        ]
        where = f"after {' '.join(self.moves)}, in" if self.moves else "in"
        return f"{where} {self.fen}, Zermelo {' and '.join(faults) or 'lists the right moves but miscounts them'}"


class Mismatch(NamedTuple):
    depth: int
    expected: int
    counted: int


class Checked(NamedTuple):
    """What became of one position of a suite. Counting stops at its first mismatch."""

    case: PerftCase
    counts: dict[int, int]
    left_out: int
    mismatch: Mismatch | None
    difference: Difference | None

    @property
    def passed(self) -> bool:
        return self.mismatch is None and self.difference is None

    def totals(self) -> dict[str, int]:
        counts = {"positions": 1, "counts": len(self.counts), "nodes": sum(self.counts.values())}
        return counts | {"failed": int(not self.passed), "left_out": self.left_out}

    def report(self, verified: bool) -> Iterator[str]:
        """The counts of a position that had none, and how a check failed."""
        case, mismatch = self.case, self.mismatch
        if not case.counts:
            yield from (f"{case.board.fen()} ;D{depth} {nodes}" for depth, nodes in self.counts.items())
        where = f"{case.place} ({case.name})" if case.name else str(case.place)
        if mismatch:
            yield f"FAILED {where}: depth {mismatch.depth} has {mismatch.counted} nodes, not {mismatch.expected}"
            yield f"  {case.board.fen()}"
        if self.difference:
            yield f"{' ' if mismatch else f'FAILED {where}:'} python-chess differs: {self.difference}"
        elif mismatch and verified:
            yield "  python-chess agrees with Zermelo, so the file's count is wrong"

    def as_json(self) -> dict[str, object]:
        where = {**vars(self.case.place), "id": self.case.name, "fen": self.case.board.fen()}
        faults = {"mismatch": self.mismatch, "difference": self.difference}
        return where | {"counts": self.counts} | {name: fault and fault._asdict() for name, fault in faults.items()}


def check(case: PerftCase, max_depth: int | None = None, max_nodes: int | None = None, verify: bool = False) -> Checked:
    """A job for an executor: checks those counts of a position that are within the bounds."""
    deepest = MAX_PERFT_DEPTH if max_depth is None else max_depth
    wanted = {
        depth: nodes for depth, nodes in case.counts.items() if depth <= deepest and nodes <= (max_nodes or nodes)
    }
    ours = core_board(case.board)
    counts, mismatch, difference = {}, None, None
    for depth, expected in wanted.items():
        counts[depth] = perft(ours, depth)
        if counts[depth] != expected:
            mismatch = Mismatch(depth, expected, counts[depth])
            break
    if not case.counts and max_depth is not None:
        counts[max_depth] = perft(ours, max_depth)
    if verify and counts:
        difference = first_difference(case.board, mismatch.depth if mismatch else _quick_depth(ours, max(counts)))
    return Checked(case, counts, len(case.counts) - len(wanted), mismatch, difference)


class Count(NamedTuple):
    """The paths from a position. `branches` has our count after each first move, and python-chess's if it was asked."""

    nodes: int
    seconds: float
    branches: dict[str, tuple[int, int | None]]
    difference: Difference | None


def count_position(
    executor: Executor, board: chess.Board, depth: int, verify: bool = False, on_move: Callable[[], object] = object
) -> Count:
    """Each first move is a job. `on_move` is called as each ends."""
    moves = sorted(divide(core_board(board), 1)) if depth else []
    branches, difference, started = {}, None, time.perf_counter()
    for move, counts in zip(moves, stream(executor, partial(_count_branch, board, depth, verify), moves), strict=True):
        branches[move] = counts
        on_move()
    seconds = time.perf_counter() - started
    if verify and depth:
        agreed = all(ours == theirs for ours, theirs in branches.values())
        difference = first_difference(board, 1 if agreed else depth)
    return Count(sum(ours for ours, _ in branches.values()) if depth else 1, seconds, branches, difference)


def _count_branch(board: chess.Board, depth: int, verify: bool, move: str) -> tuple[int, int | None]:
    ours = core_board(board)
    ours.push(ours.parse_move(move))
    reference = None
    if verify and move in divide_paths(board, 1):
        after = board.copy(stack=False)
        after.push_uci(move)
        reference = count_paths(after, depth - 1)
    return perft(ours, depth - 1), reference


def first_difference(board: chess.Board, depth: int) -> Difference | None:
    """The nearest position, within `depth` plies, whose moves we and python-chess count differently."""
    for plies in range(1, depth + 1):
        if difference := _walk_down(core_board(board), board.copy(stack=False), plies):
            return difference
    return None


def _walk_down(ours: Board, theirs: chess.Board, depth: int) -> Difference | None:
    # The moves are played on our board too: setting it up afresh would hide a fault in making them.
    our_counts, their_counts = divide(ours, depth), divide_paths(theirs, depth)
    if our_counts == their_counts:
        return None
    missing, extra = sorted(their_counts.keys() - our_counts), sorted(our_counts.keys() - their_counts)
    if depth == 1 or missing or extra:
        return Difference(tuple(map(str, theirs.move_stack)), theirs.fen(), tuple(missing), tuple(extra))
    move = min(move for move in our_counts if our_counts[move] != their_counts[move])
    ours.push(ours.parse_move(move))
    theirs.push_uci(move)
    return _walk_down(ours, theirs, depth - 1) or Difference(tuple(map(str, theirs.move_stack)), theirs.fen(), (), ())


def _quick_depth(ours: Board, most: int) -> int:
    depth = min(1, most)
    while depth < most and perft(ours, depth + 1) <= MOST_PATHS_TO_VERIFY:
        depth += 1
    return depth
