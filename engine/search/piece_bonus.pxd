"""A bonus for one side's pieces, which makes it avoid trades. People make more mistakes with more pieces on the board.

Like contempt, it is no part of the position's true value, so only the opponent model's searches count it.
"""

from engine.board._position cimport Position
from engine.eval.material cimport non_pawn_units


cdef struct PieceBonus:
    int colour
    int worth  # in the evaluation's units, for each pawn's worth of that side's pieces; 0 in the plain search


cdef inline int piece_bonus_score(PieceBonus bonus, const Position* position) noexcept nogil:
    """For the side to move."""
    cdef int score = bonus.worth * non_pawn_units(position, bonus.colour)
    return score if position.turn == bonus.colour else -score
