"""Solves endings of the kings and two more pieces by retrograde analysis: does White win?

A table is an array of bitboards. Its axes are the squares of the two pieces and of White's king, and its bits the
squares of Black's king, so that one operation steps back from 64 positions. A piece that has been captured has an axis
of length one.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce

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


@cache
def attacks(ending: Ending, axis: int, piece: Piece) -> Table:
    """What that piece attacks, were Black's king not in the way."""
    occupied = occupancy(ending)
    found = np.zeros_like(occupied)
    for origin in chess.SQUARES:
        blockers, attacked = occupied.take(origin, axis), np.moveaxis(found, axis, 0)[origin]
        for target in open_attacks(piece, origin):
            attacked |= where(blockers & BETWEEN[origin, target] == 0) & BITS[target]
    return found


@cache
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

    def can_reach(self, aim: Aim, their_aim: Aim | None = None) -> Table:
        """The positions with a move that meets the aim, and allows no capture en passant that meets theirs."""
        goals, pawn = arrivals(self.ending, self.colour, aim), Piece(PAWN, self.colour)
        found: Table
        if self.colour == WHITE:
            steps = (open_attacks(Piece(chess.KING, WHITE), origin) for origin in chess.SQUARES)
            found = np.stack([np.bitwise_or.reduce(goals[..., targets], KING_AXIS) for targets in steps], KING_AXIS)
        else:
            found = around(goals)
        for axis, moves in self.moves.items():
            by_origin, by_target = np.moveaxis(found, axis, 0), np.moveaxis(goals, axis, 0)
            faces_pawn = self.ending[axis] == pawn and self.ending[1 - axis] == Piece(PAWN, not self.colour)
            for origin, target, allowed in moves:
                good = by_target[target] & allowed
                if their_aim and faces_pawn and abs(target - origin) == 16:
                    skipped, after_capture = (origin + target) // 2, their_aim(replaced(self.ending, axis, None))
                    good[open_attacks(pawn, skipped)] &= ~after_capture.squeeze()[skipped]
                by_origin[origin] |= good
        return found & legal(self.ending, self.colour)


def solve(ending: Ending) -> Iterator[dict[Color, Table]]:
    """White's wins, by the side to move: in no moves, in one at most, and so on.

    The count ends at mate, or at a capture or a promotion that wins.
    """
    white, black = Side(ending, WHITE), Side(ending, BLACK)
    known = dict.fromkeys(chess.COLORS, np.zeros_like(occupancy(ending)))

    def lost(other: Ending) -> Table:
        return (known if other == ending else wins(other))[BLACK]

    def held(other: Ending) -> Table:
        return legal(other, WHITE) & ~(known if other == ending else wins(other))[WHITE]

    stalemate = legal(ending, WHITE) & ~black.can_reach(lambda other: legal(other, WHITE))
    while True:
        known[BLACK] = legal(ending, BLACK) & ~black.can_reach(held, lost) & ~stalemate
        yield known.copy()
        earlier, known[WHITE] = known[WHITE], white.can_reach(lost, held)
        if np.array_equal(earlier, known[WHITE]):
            return


@cache
def wins(ending: Ending) -> dict[Color, Table]:
    """All of White's wins, by the side to move."""
    return reduce(lambda _, later: later, solve(ending))
