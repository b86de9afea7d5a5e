"""Endgame knowledge: scores that replace the general evaluation, and bounds on it and on the search's scores."""

from libc.limits cimport INT_MAX

from engine.board._bitboards cimport several
from engine.board._position cimport king_square
from engine.board.types cimport KING, PAWN, QUEEN, kind_of, rank_of, seen_by
from engine.eval.endgames._bitbases cimport LONGEST_WIN, bitbase_wins, distance_to_zeroing, in_bitbases
from engine.eval.endgames.bare_king cimport bare_king_score
from engine.eval.endgames.rules cimport KNOWN_DRAW_CEILING, WINNING_FLOOR, king_is_stalemated, within_verdicts
from engine.eval.squares cimport king_distance
from engine.native.system cimport lowest_bit


cdef enum:
    PIECE_WIN = 650
    QUEEN_WIN = 1000  # above a pawn's win, so that the pawn promotes
    PER_RANK = 25
    PER_STEP_TO_PAWN = 8
    PER_PLY = 4


cdef inline int one_against_one_score(const Position* position, int us) noexcept nogil:
    """We win with one piece against one. Material says little here, so the score rises with our progress."""
    cdef int piece = lowest_bit(position.colours[us] & ~position.kinds[KING])
    cdef int other = lowest_bit(position.colours[us ^ 1] & ~position.kinds[KING])
    cdef int kind = kind_of(position.squares[piece]), against = kind_of(position.squares[other])
    cdef int score = QUEEN_WIN if kind == QUEEN != against else PIECE_WIN
    if not position.kinds[PAWN]:
        return score + PER_PLY * (LONGEST_WIN - distance_to_zeroing(position, us))
    if kind == PAWN:
        score += PER_RANK * rank_of(seen_by(us, piece))
    if against == PAWN:
        score += PER_STEP_TO_PAWN * (8 - king_distance(king_square(position, us), other))
    return score


cdef inline int winning_score(const Position* position, int us) noexcept nogil:
    """Our advantage if we win an ending that has a score of its own, and otherwise 0."""
    if in_bitbases(position):
        if not bitbase_wins(position, us):
            return 0
        if several(position.colours[us ^ 1]):
            return one_against_one_score(position, us)
    return 0 if several(position.colours[us ^ 1]) else bare_king_score(position, us)


cdef int specialised_score(const Position* position) noexcept nogil:
    """For the side to move. NO_RULE if the ending has no score of its own."""
    if king_is_stalemated(position):
        return 0
    return winning_score(position, position.turn) - winning_score(position, position.turn ^ 1) or NO_RULE


cdef int bound_by_rules(const Position* position, int score) noexcept nogil:
    return within_verdicts(position, score)


cdef ScoreRange bitbase_range(const Position* position, bint repetition_looms) noexcept nogil:
    """The scores, for the side to move, that agree with the result of a position in the bitbases.

    They know nothing of the game's earlier positions. If one more repetition would draw, a win may be only a draw.
    """
    cdef int least_win = -KNOWN_DRAW_CEILING if repetition_looms else WINNING_FLOOR
    if bitbase_wins(position, position.turn):
        return ScoreRange(least_win, INT_MAX, WINNING_FLOOR)
    if bitbase_wins(position, position.turn ^ 1):
        return ScoreRange(-INT_MAX, -least_win, -INT_MAX)
    return ScoreRange(-KNOWN_DRAW_CEILING, KNOWN_DRAW_CEILING, -KNOWN_DRAW_CEILING)
