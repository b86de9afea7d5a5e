"""Against a person, a side that is behind keeps its pieces on: each is something more for the other to go wrong with.

That is no truth about the position, so only the searches of `searcher/opponent.py` count it.
"""

from engine.board._position cimport Position
from engine.eval.material cimport non_pawn_units


cdef struct Keeping:
    int colour
    int worth  # in the evaluation's units, for each pawn's worth of that side's pieces; 0 in the plain search


cdef inline int keeping_bonus(Keeping keeping, const Position* position) noexcept nogil:
    """For the side to move."""
    cdef int bonus = keeping.worth * non_pawn_units(position, keeping.colour)
    return bonus if position.turn == keeping.colour else -bonus
