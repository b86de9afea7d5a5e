"""Solves endings of the kings and two more pieces by retrograde analysis: does White win, and in how many plies?

A table is an array of bitboards. Its axes are the squares of the two pieces and of White's king, and its bits the
squares of Black's king, so that one operation steps back from 64 positions. A piece that has been captured has an axis
of length one.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce

import chess
import numpy as np
from chess import BLACK, PAWN, WHITE, Color, Piece, Square
from numpy.typing import NDArray

Ending = tuple[Piece | None, ...]  # the pieces on the first two axes
Table = NDArray[np.uint64]
Aim = Callable[[Ending], Table]  # for each ending, the positions that a side is glad to have moved into

KING_AXIS = 2
ALL = np.uint64(chess.BB_ALL)
BITS = np.array(chess.BB_SQUARES, np.uint64)
BETWEEN = np.array([[chess.between(one, other) for other in chess.SQUARES] for one in chess.SQUARES], np.uint64)
SQUARES = np.ix_(chess.SQUARES, chess.SQUARES, chess.SQUARES)  # along each axis
WHITE_KING: Table = BITS[SQUARES[KING_AXIS]]
PROMOTIONS = (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
SOLVED: dict[Ending, dict[Color, Table]] = {}


def where(condition: NDArray[np.bool_]) -> Table:
    return np.multiply(condition, ALL, dtype=np.uint64)


def around(squares: Table) -> Table:
    """The squares from which a king can step to one of these."""
    beside = (squares & ~np.uint64(chess.BB_FILE_H)) << 1 | (squares & ~np.uint64(chess.BB_FILE_A)) >> 1
    row = squares | beside
    return np.asarray(beside | row << 8 | row >> 8, np.uint64)


def open_attacks(piece: Piece, square: Square) -> list[Square]:
    board = chess.BaseBoard(None)
    board.set_piece_at(square, piece)
    return list(board.attacks(square))


def pieces(ending: Ending, colour: Color) -> list[tuple[int, Piece]]:
    return [(axis, piece) for axis, piece in enumerate(ending) if piece and piece.color == colour]


def replaced(ending: Ending, axis: int, piece: Piece | None) -> Ending:
    return (*ending[:axis], piece, *ending[axis + 1 :])


def standing(ending: Ending, axis: int) -> Table:
    """The square of that piece."""
    return BITS[SQUARES[axis]] if ending[axis] else np.zeros((1, 1, 1), np.uint64)


def occupancy(ending: Ending) -> Table:
    return standing(ending, 0) | standing(ending, 1) | WHITE_KING


@lru_cache(32)
def attacks(ending: Ending, axis: int, piece: Piece) -> Table:
    """What that piece attacks, were Black's king not in the way."""
    occupied = occupancy(ending)
    found = np.zeros_like(occupied)
    for origin in chess.SQUARES:
        blockers, attacked = occupied.take(origin, axis), np.moveaxis(found, axis, 0)[origin]
        for target in open_attacks(piece, origin):
            attacked |= where(blockers & BETWEEN[origin, target] == 0) & BITS[target]
    return found


@lru_cache(32)
def legal(ending: Ending, turn: Color) -> Table:
    """The positions in which no two pieces share a square, and the side that has just moved is not in check."""
    first, second = standing(ending, 0), standing(ending, 1)
    table = where(WHITE_KING & (first | second) | first & second == 0) & ~(occupancy(ending) | around(WHITE_KING))
    for axis, piece in enumerate(ending):
        if piece and piece.piece_type == PAWN:
            table &= where(standing(ending, axis) & np.uint64(chess.BB_BACKRANKS) == 0)
    for axis, piece in pieces(ending, turn):
        if turn == WHITE:
            table &= ~attacks(ending, axis, piece)
        else:  # Black's king may block its own piece
            table &= where(attacks(ending, axis, piece) & WHITE_KING == 0) | BETWEEN[SQUARES[axis], SQUARES[KING_AXIS]]
    return table


def with_captures(ending: Ending, mover: Color, aim: Aim) -> Table:
    """The aim, and the positions in which the mover shares a square with a piece whose capture meets it."""
    table = aim(ending)
    for axis, _ in pieces(ending, not mover):
        victim = standing(ending, axis)
        taken = where(victim == WHITE_KING) if mover == WHITE else victim
        for taker, _ in pieces(ending, mover):
            taken = taken | where(victim == standing(ending, taker))
        table = table | taken & aim(replaced(ending, axis, None))
    return table


def arrivals(ending: Ending, mover: Color, aim: Aim) -> Table:
    """Those, and the positions with the mover's pawn on the last rank in which some promotion meets the aim."""
    table = with_captures(ending, mover, aim)
    last_rank = np.uint64(chess.BB_RANK_8 if mover == WHITE else chess.BB_RANK_1)
    for axis, piece in pieces(ending, mover):
        if piece.piece_type == PAWN:
            choices = (with_captures(replaced(ending, axis, Piece(kind, mover)), mover, aim) for kind in PROMOTIONS)
            table = table | reduce(np.bitwise_or, choices) & where(standing(ending, axis) & last_rank != 0)
    return table


def piece_moves(ending: Ending, axis: int, piece: Piece) -> Iterator[tuple[Square, Square, Table]]:
    """Each origin and target, with the placings of the other pieces that allow the move."""
    is_pawn, forward = piece.piece_type == PAWN, 8 if piece.color == WHITE else -8
    occupied = occupancy(ending)
    targets = attacks(ending, axis, piece) & (occupied if is_pawn else ALL)
    for origin in range(8, 56) if is_pawn else chess.SQUARES:
        reach = targets.take(origin, axis)
        for target in open_attacks(piece, origin):
            yield origin, target, where(reach & BITS[target] != 0) & ~BETWEEN[origin, target]
        if is_pawn:
            unmoved = chess.square_rank(origin) == (1 if piece.color == WHITE else 6)
            for target in range(origin + forward, origin + (2 + unmoved) * forward, forward):
                path = BETWEEN[origin, target] | BITS[target]
                yield origin, target, where(occupied.take(origin, axis) & path == 0) & ~path


class Side:
    """One side's moves in an ending, taken backward."""

    def __init__(self, ending: Ending, colour: Color) -> None:
        self.ending, self.colour = ending, colour
        self.moves = {axis: list(piece_moves(ending, axis, piece)) for axis, piece in pieces(ending, colour)}

    def can_reach(self, aim: Aim, their_aim: Aim | None = None, pawn_aim: Aim | None = None) -> Table:
        """The positions with a move that meets the aim, and allows no capture en passant that meets theirs.

        A pawn's move must meet `pawn_aim` instead, if that is given.
        """
        goals, pawn = with_captures(self.ending, self.colour, aim), Piece(PAWN, self.colour)
        found: Table
        if self.colour == WHITE:
            steps = (open_attacks(Piece(chess.KING, WHITE), origin) for origin in chess.SQUARES)
            found = np.stack([np.bitwise_or.reduce(goals[..., targets], KING_AXIS) for targets in steps], KING_AXIS)
        else:
            found = around(goals)
        for axis, moves in self.moves.items():
            ends = arrivals(self.ending, self.colour, pawn_aim or aim) if self.ending[axis] == pawn else goals
            by_origin, by_target = np.moveaxis(found, axis, 0), np.moveaxis(ends, axis, 0)
            faces_pawn = self.ending[axis] == pawn and self.ending[1 - axis] == Piece(PAWN, not self.colour)
            for origin, target, allowed in moves:
                good = by_target[target] & allowed
                if their_aim and faces_pawn and abs(target - origin) == 16:
                    skipped, after_capture = (origin + target) // 2, their_aim(replaced(self.ending, axis, None))
                    good[open_attacks(pawn, skipped)] &= ~after_capture.squeeze()[skipped]
                by_origin[origin] |= good
        return found & legal(self.ending, self.colour)


def solve(ending: Ending, *, to_zeroing: bool = False) -> Iterator[dict[Color, Table]]:
    """White's wins, by the side to move: in no plies, in one at most, and so on.

    The count ends at mate, a capture or a promotion. With `to_zeroing` it also ends at any other move of a pawn, as the
    fifty-move rule's does.
    """
    white, black = Side(ending, WHITE), Side(ending, BLACK)

    def aims(results: Callable[[Ending], dict[Color, Table]]) -> tuple[Aim, Aim]:
        """White's and Black's."""
        return (lambda other: results(other)[BLACK]), (lambda other: legal(other, WHITE) & ~results(other)[WHITE])

    lost, held = aims(lambda other: known if other == ending else wins(other))
    lost_at_all, held_at_all = aims(wins) if to_zeroing else (lost, held)
    stuck = legal(ending, BLACK) & ~black.can_reach(lambda other: legal(other, WHITE))
    stalemate = stuck & legal(ending, WHITE)
    known = {WHITE: np.zeros_like(stuck), BLACK: stuck & ~stalemate}
    grown = set(chess.COLORS)
    while grown:
        yield known
        later = known.copy()
        if BLACK in grown:
            later[WHITE] = white.can_reach(lost, held, lost_at_all)
        if WHITE in grown:
            later[BLACK] = legal(ending, BLACK) & ~black.can_reach(held, lost, held_at_all) & ~stalemate
        known, grown = later, {turn for turn in chess.COLORS if not np.array_equal(known[turn], later[turn])}
    SOLVED[ending] = known


def piece_code(piece: Piece | None) -> int:
    """Pawns first, and White's piece before Black's of the same kind. These are the engine's codes for pieces."""
    return 2 * (piece.piece_type - PAWN) + (piece.color == BLACK) if piece else 2 * (chess.KING - PAWN)


def wins(ending: Ending) -> dict[Color, Table]:
    """All of White's wins, by the side to move."""
    if ending not in SOLVED:
        if piece_code(ending[0]) > piece_code(ending[1]):
            SOLVED[ending] = {turn: table.swapaxes(0, 1).copy() for turn, table in wins(ending[::-1]).items()}
        else:
            deque(solve(ending), maxlen=0)
    return SOLVED[ending]
