"""Mating a bare king, which people do by a method that they have learnt.

The model of people sees too few plies to follow a plan. So on each move a level either knows the method, and plays the
search's move, or does not, and plays the model's. The chance of knowing is a sigmoid of the rating.
"""

from typing import NamedTuple

from engine.board import Board
from engine.threads.scores import Curve


class Technique(NamedTuple):
    known: Curve  # by the rating
    nodes: int  # enough for the search to make progress


# By the strongest piece. Fitted with tools/human/level_endings.py.
WITH_QUEEN = Technique(Curve(1400, 400), 2000)
WITH_ROOK = Technique(Curve(1200, 400), 2000)
WITH_PAWN = Technique(Curve(1400, 400), 2000)
WITH_MINOR_PIECES = Technique(Curve(1900, 300), 20_000)


def technique_for(board: Board) -> Technique | None:
    """None unless the side to move faces a bare king."""
    pawns, _, _, rooks, queens, _, white, black = board.bitboards
    if (black if board.white_to_move else white).bit_count() > 1:
        return None
    return WITH_QUEEN if queens else WITH_ROOK if rooks else WITH_PAWN if pawns else WITH_MINOR_PIECES
