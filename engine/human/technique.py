"""Mating a bare king, which people do by a method that they have learnt.

The model of people sees too few plies to follow a plan. So on each move a level either knows the method, and plays the
search's move, or does not, and plays the model's unchecked. The chance of knowing is a sigmoid of the rating.
"""

from typing import NamedTuple

from engine.board import Board
from engine.threads.scores import Curve


class Technique(NamedTuple):
    known: Curve  # by the rating
    nodes: int  # enough for the search to make progress


# Fitted with tools/human/level_endings.py.
BASIC_MATES = Technique(Curve(1650, 220), 2000)
ROOK_MATE = Technique(Curve(1420, 140), 2000)  # against a good defence it needs the method on most moves
BISHOP_AND_KNIGHT = Technique(Curve(2100, 200), 20_000)
# Stalemate is likelier than the model says: one time more for each step by which the rating is under the first.
STALEMATE_FREE_ELO, ELO_PER_STALEMATE = 2000, 200


def technique_for(board: Board) -> Technique | None:
    """None unless the side to move faces a bare king."""
    pawns, knights, _, rooks, queens, _, white, black = board.bitboards
    if (black if board.white_to_move else white).bit_count() > 1:
        return None
    if queens or pawns:
        return BASIC_MATES
    return ROOK_MATE if rooks else BISHOP_AND_KNIGHT if knights else BASIC_MATES


def without_technique(board: Board, chances: dict[int, float], elo: int) -> dict[int, float]:
    """The chances of the moves for a player who does not know the method."""
    factor = 1 + max(0, STALEMATE_FREE_ELO - elo) / ELO_PER_STALEMATE
    odds = {move: chance * (factor if _stalemates(board, move) else 1) for move, chance in chances.items()}
    total = sum(odds.values())
    return {move: share / total for move, share in odds.items()}


def _stalemates(board: Board, move: int) -> bool:
    after = board.copy()
    after.push(move)
    return after.ending() == "stalemate"
