"""Verdicts on endings that material misjudges, and how a verdict bounds the evaluation's score.

The rules know nothing of tactics: a piece that hangs, or a mate in the corner, is for the search to find.
"""

from engine.board._bitboards cimport (
    advance,
    attacks_of,
    dark_squares,
    file_mask,
    geometry,
    pawn_cover,
    pop_square,
    several,
)
from engine.board._position cimport Position, attackers, king_square, non_pawns, occupancy, pieces_of
from engine.board.types cimport (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    bit,
    file_of,
    forward,
    kind_of,
    rank_of,
    seen_by,
)
from engine.eval.endgames._bitbases cimport bitbase_wins, in_bitbases, moves_to_queen
from engine.eval.material cimport on_both_colours
from engine.eval.squares cimport ahead_of, beside, king_distance
from engine.native.system cimport lowest_bit, popcount


cdef enum Verdict:  # one side's chances to win
    NONE
    KNOWN_DRAW  # none against the best defence, but the opponent may go wrong
    SLIGHT
    OPEN  # no rule applies
    WINNING

cdef enum:
    KNOWN_DRAW_CEILING = 40
    SLIGHT_CEILING = 160  # well under what is shown as a pawn
    WINNING_FLOOR = 450  # well over it

cdef enum:
    A8 = 56


cdef inline bint king_is_stalemated(const Position* position) noexcept nogil:
    """With at most blocked pawns beside it. The search does not see this at its horizon, and many draws rest on it."""
    cdef int us = position.turn, king = king_square(position, us)
    cdef Bitboard pawns = pieces_of(position, PAWN, us), theirs = position.colours[us ^ 1]
    if non_pawns(position, us) or advance(us, pawns) & ~occupancy(position) or pawn_cover(us, pawns) & theirs:
        return False
    cdef Bitboard steps = geometry.king[king] & ~pawns
    while steps:
        if not attackers(position, pop_square(&steps), occupancy(position)) & theirs:
            return False
    return position.en_passant == NO_SQUARE and not attackers(position, king, occupancy(position)) & theirs


cdef inline bint reaches_corner(const Position* position, int us, Bitboard pawns, int corner) noexcept nogil:
    """Whether their king is in the corner, or gets there before our king and our first pawn can shut it out."""
    cdef int steps = king_distance(king_square(position, us ^ 1), corner)
    cdef int first = lowest_bit(pawns & ~ahead_of(us ^ 1, pawns)), pushes = min(king_distance(first, corner), 5)
    return steps <= 1 or steps + (position.turn == us) <= min(
        pushes + 1, king_distance(king_square(position, us), corner) - 1
    )


cdef inline bint stays_shut_in(const Position* position, int us, int corner) noexcept nogil:
    """Their king pens ours in front of its pawn. A knight cannot lose a move, so colours decide who gives way."""
    cdef int their_king = king_square(position, us ^ 1)
    return (
        king_square(position, us) == corner
        and king_distance(their_king, corner) == 2
        and abs(rank_of(their_king) - rank_of(corner)) <= 1
        and on_both_colours(bit(their_king) | non_pawns(position, us)) != (position.turn == us)
    )


cdef inline Verdict rook_pawns(const Position* position, int us, int file) noexcept nogil:
    """All our pawns are on this rook's file. Only the right piece can drive a king from the corner."""
    cdef int corner = seen_by(us, A8 + file)
    cdef Bitboard pieces = non_pawns(position, us), pawns = pieces_of(position, PAWN, us)
    cdef Bitboard other_colour = ~dark_squares() if dark_squares() & bit(corner) else dark_squares()
    cdef bint in_corner = king_distance(king_square(position, us ^ 1), corner) <= 1
    # Their pawn on the next file can be forced to advance, and taking it would give us a knight's pawn.
    if pieces_of(position, PAWN, us ^ 1) & beside(ahead_of(us, pawns)):
        return OPEN
    if not pieces & ~(position.kinds[BISHOP] & other_colour):  # the wrong bishop, or no piece
        if in_corner and not several(position.colours[us ^ 1]):
            return NONE
        return SLIGHT if reaches_corner(position, us, pawns, corner) else OPEN
    if pawns == bit(corner - forward(us)) and pieces & position.kinds[KNIGHT] and not several(pieces):
        # A king that comes to guard this pawn stalemates.
        return SLIGHT if in_corner or stays_shut_in(position, us, corner) else OPEN
    return OPEN


cdef inline Verdict lone_pawn(const Position* position, int us, int pawn) noexcept nogil:
    """A pawn that would not beat the bare king seldom beats a king with help."""
    cdef Bitboard theirs = position.colours[us ^ 1] & ~position.kinds[KING]
    if not moves_to_queen(position, us, pawn):
        return SLIGHT if theirs else NONE
    if several(theirs) or not non_pawns(position, us ^ 1):
        return OPEN
    cdef int other = lowest_bit(theirs)
    theirs = position.colours[us ^ 1] | attacks_of(kind_of(position.squares[other]), other, occupancy(position))
    return SLIGHT if theirs & ahead_of(us, bit(pawn)) else OPEN  # a piece can give itself up for the pawn


cdef inline Verdict with_pawns(const Position* position, int us) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us)
    cdef int file = file_of(lowest_bit(pawns))
    if not several(pawns | non_pawns(position, us)):
        return lone_pawn(position, us, lowest_bit(pawns))
    cdef bint on_rook_file = file % 7 == 0 and not pawns & ~file_mask(file)
    cdef Verdict verdict = rook_pawns(position, us, file) if on_rook_file else OPEN
    if verdict != OPEN or several(position.colours[us ^ 1]):
        return verdict
    # Against a bare king no pawn wins by itself here. A spare move wins with all but a rook's pawn.
    return SLIGHT if on_rook_file and not non_pawns(position, us) else WINNING


cdef inline Verdict without_pawns(const Position* position, int us) noexcept nogil:
    cdef Bitboard ours = non_pawns(position, us)
    if several(ours):
        if ours & ~position.kinds[KNIGHT] or popcount(ours) > 2:
            return OPEN
        return SLIGHT if pieces_of(position, PAWN, us ^ 1) else NONE  # a pawn's moves lift the stalemate
    if not ours & (position.kinds[ROOK] | position.kinds[QUEEN]):
        return NONE
    if ours & position.kinds[QUEEN] and pieces_of(position, QUEEN, us ^ 1):
        return SLIGHT
    if ours & position.kinds[ROOK] and non_pawns(position, us ^ 1):
        return SLIGHT
    return OPEN


cdef inline Verdict verdict_for(const Position* position, int us) noexcept nogil:
    cdef Bitboard can_mate
    if in_bitbases(position):
        if bitbase_wins(position, us):
            return WINNING
        can_mate = position.colours[us] & (position.kinds[PAWN] | position.kinds[ROOK] | position.kinds[QUEEN])
        return KNOWN_DRAW if can_mate and several(position.colours[us ^ 1]) else NONE
    return with_pawns(position, us) if pieces_of(position, PAWN, us) else without_pawns(position, us)


cdef inline int bounded_lead(int lead, Verdict verdict) noexcept nogil:
    """A side's lead, brought within the verdict. Larger leads stay larger, so the evaluation still guides play."""
    if verdict == WINNING:
        return max(lead, WINNING_FLOOR + max(lead, 0) // 2)
    if verdict == SLIGHT:
        return lead * SLIGHT_CEILING // (lead + SLIGHT_CEILING)
    if verdict == KNOWN_DRAW:
        return lead * KNOWN_DRAW_CEILING // (lead + SLIGHT_CEILING)
    return lead if verdict == OPEN else 0


cdef inline int within_verdicts(const Position* position, int score) noexcept nogil:
    """The evaluation's score, corrected by the verdicts. Both are for the side to move."""
    cdef Verdict ours = verdict_for(position, position.turn)
    cdef Verdict theirs = verdict_for(position, position.turn ^ 1)
    if ours == WINNING or (score > 0 and theirs != WINNING):
        return bounded_lead(score, ours)
    return -bounded_lead(-score, theirs)
