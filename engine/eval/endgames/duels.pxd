"""One piece against one. Material says little here, so a bitbase says whether it is won, and a slope leads the way."""

from engine.board._position cimport Position, king_square
from engine.board.types cimport KING, PAWN, QUEEN, kind_of, rank_of, seen_by
from engine.eval.endgames.bare_king cimport squeeze
from engine.eval.endgames.bitbases cimport WON, Bitbases, has_four_pieces, probe_bitbases
from engine.eval.squares cimport king_distance
from engine.native.system cimport lowest_bit, popcount


cdef enum:
    DUEL_WIN = 650
    QUEEN_WIN = 1000  # above a pawn's win, so that the pawn promotes
    PER_RANK = 25
    PER_STEP_TO_PAWN = 8


cdef inline int duel_score(const Bitbases* bitbases, const Position* position, int us) noexcept nogil:
    """Our advantage if we win such an ending, and otherwise 0."""
    if not has_four_pieces(position) or popcount(position.colours[us]) != 2:
        return 0
    cdef int piece = lowest_bit(position.colours[us] & ~position.kinds[KING])
    cdef int other = lowest_bit(position.colours[us ^ 1] & ~position.kinds[KING])
    cdef int kind = kind_of(position.squares[piece]), against = kind_of(position.squares[other])
    if kind == QUEEN and PAWN < against < QUEEN:  # the exceptions are short tactics, which the search finds
        return QUEEN_WIN + squeeze(position, us)
    if probe_bitbases(bitbases, position, us) != WON:
        return 0
    cdef int score = QUEEN_WIN if kind == QUEEN != against else DUEL_WIN
    if kind == PAWN:
        score += PER_RANK * rank_of(seen_by(us, piece))
    if against == PAWN:
        return score + PER_STEP_TO_PAWN * (8 - king_distance(king_square(position, us), other))
    return score if kind == PAWN else score + squeeze(position, us)
