"""Checking the move generator: against a file's counts, and against python-chess down to the position that differs."""

from dataclasses import dataclass

import chess

from engine.board import MAX_PERFT_DEPTH, Board, divide, perft
from zermelo.api.translation import board_by_fen
from zermelo.formats.perft_suites import PerftCase
from zermelo.suites.perft_reference import count_paths, divide_paths

# python-chess counts about a million paths a second, so a suite's positions meet it only this deep.
MOST_PATHS_TO_VERIFY = 10_000


@dataclass(frozen=True)
class Branch:
    """The count after one first move; python-chess's too, where it was asked and knows the move."""

    move: str
    nodes: int
    reference: int | None = None


@dataclass(frozen=True)
class Difference:
    """The first position in which we and python-chess part ways, and the moves that lead to it."""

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


@dataclass(frozen=True)
class Mismatch:
    depth: int
    expected: int
    counted: int


@dataclass(frozen=True)
class Checked:
    """What became of one position of a suite. Counting stops at its first mismatch."""

    case: PerftCase
    counts: dict[int, int]
    left_out: int
    mismatch: Mismatch | None
    difference: Difference | None

    @property
    def passed(self) -> bool:
        return self.mismatch is None and self.difference is None


@dataclass(frozen=True)
class Checker:
    """A job for an executor: checks those counts of a position that are within the bounds."""

    max_depth: int | None = None
    max_nodes: int | None = None
    verify: bool = False

    def __call__(self, case: PerftCase) -> Checked:
        wanted = {
            depth: nodes
            for depth, nodes in case.counts.items()
            if depth <= (MAX_PERFT_DEPTH if self.max_depth is None else self.max_depth)
            and nodes <= (self.max_nodes or nodes)
        }
        ours = board_by_fen(case.board)
        counts, mismatch = {}, None
        for depth, expected in wanted.items():
            counts[depth] = perft(ours, depth)
            if counts[depth] != expected:
                mismatch = Mismatch(depth, expected, counts[depth])
                break
        if not case.counts and self.max_depth is not None:
            counts[self.max_depth] = perft(ours, self.max_depth)
        difference = None
        if self.verify and counts:
            difference = first_difference(case.board, mismatch.depth if mismatch else _quick_depth(ours, max(counts)))
        return Checked(case, counts, len(case.counts) - len(wanted), mismatch, difference)


def first_moves(board: chess.Board) -> list[str]:
    """Our legal moves as UCI text, in alphabetical order."""
    return sorted(divide(board_by_fen(board), 1))


def count_branch(board: chess.Board, depth: int, verify: bool, move: str) -> Branch:
    """A job for an executor: counts the paths of `depth` plies that begin with one move."""
    ours = board_by_fen(board)
    ours.push(ours.parse_move(move))
    reference = None
    if verify and move in divide_paths(board, 1):
        after = board.copy(stack=False)
        after.push_uci(move)
        reference = count_paths(after, depth - 1)
    return Branch(move, perft(ours, depth - 1), reference)


def first_difference(board: chess.Board, depth: int) -> Difference | None:
    """The nearest position, within `depth` plies, whose moves we and python-chess count differently."""
    for plies in range(1, depth + 1):
        if difference := _walk_down(board_by_fen(board), board.copy(stack=False), plies):
            return difference
    return None


def _walk_down(ours: Board, theirs: chess.Board, depth: int) -> Difference | None:
    # The moves are played on our board too: setting it up afresh would hide a fault in making them.
    our_counts, their_counts = divide(ours, depth), divide_paths(theirs, depth)
    if our_counts == their_counts:
        return None
    if our_counts.keys() != their_counts.keys():
        missing, extra = their_counts.keys() - our_counts.keys(), our_counts.keys() - their_counts.keys()
        return _difference_at(theirs, tuple(sorted(missing)), tuple(sorted(extra)))
    move = min(move for move in our_counts if our_counts[move] != their_counts[move])
    ours.push(ours.parse_move(move))
    theirs.push_uci(move)
    return (_walk_down(ours, theirs, depth - 1) if depth > 1 else None) or _difference_at(theirs, (), ())


def _difference_at(board: chess.Board, missing: tuple[str, ...], extra: tuple[str, ...]) -> Difference:
    return Difference(tuple(move.uci() for move in board.move_stack), board.fen(), missing, extra)


def _quick_depth(ours: Board, most: int) -> int:
    depth = min(1, most)
    while depth < most and perft(ours, depth + 1) <= MOST_PATHS_TO_VERIFY:
        depth += 1
    return depth
