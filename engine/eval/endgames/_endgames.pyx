"""Endgame knowledge: scores that replace the general evaluation, and rules that bound it."""

from cpython.memoryview cimport PyMemoryView_GET_BUFFER

from engine.board._bitboards cimport several
from engine.eval.endgames.bare_king cimport bare_king_score
from engine.eval.endgames.bitbases cimport Bitbases
from engine.eval.endgames.duels cimport duel_score
from engine.eval.endgames.endings cimport held_to_bitbases, king_is_stalemated, textbook_score

from engine.eval.endgames.bitbase_file import map_bitbases

cdef object mapped_bitbases = memoryview(map_bitbases(sizeof(Bitbases)))
cdef const Bitbases* bitbases = <const Bitbases*>PyMemoryView_GET_BUFFER(mapped_bitbases).buf


cdef inline int slope_score(const Position* position, int us) noexcept nogil:
    """Our advantage if we are the stronger side of an ending that has a score of its own, and otherwise 0."""
    if several(position.colours[us ^ 1]):
        return duel_score(bitbases, position, us)
    return bare_king_score(bitbases, position, us)


cdef int specialised_score(const Position* position) noexcept nogil:
    if king_is_stalemated(position):
        return 0
    return slope_score(position, position.turn) - slope_score(position, position.turn ^ 1) or NO_RULE


cdef int bound_by_rules(const Position* position, int score) noexcept nogil:
    return textbook_score(bitbases, position, score)


cdef int within_bitbase_bounds(const Position* position, int score) noexcept nogil:
    return held_to_bitbases(bitbases, position, score)
