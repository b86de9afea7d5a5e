"""The textbook's verdicts on endings that material misjudges, and how a verdict bounds the evaluation's score.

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
    FIFTY_MOVES,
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
from engine.eval.endgames.bare_king cimport BARE_KING_WIN
from engine.eval.endgames.bitbases cimport NOT_WON, WON, Bitbases, Result, moves_to_queen, probe_bitbases
from engine.eval.material cimport on_both_colours
from engine.eval.squares cimport ahead_of, beside, king_distance
from engine.native.system cimport lowest_bit, popcount


cdef enum Prospects:  # of one side, to win
    NONE
    SLIGHT
    OPEN  # no rule applies
    WINNING

cdef enum:
    SLIGHT_CEILING = 160  # well under what is shown as a pawn
    WINNING_FLOOR = 450  # well over it
    LONGEST_WIN = 54  # of the bitbases, in plies without a capture or a pawn's move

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
    cdef int warder = king_square(position, us ^ 1)
    return (
        king_square(position, us) == corner
        and king_distance(warder, corner) == 2
        and abs(rank_of(warder) - rank_of(corner)) <= 1
        and on_both_colours(bit(warder) | non_pawns(position, us)) != (position.turn == us)
    )


cdef inline Prospects rook_pawns(const Position* position, int us, int file) noexcept nogil:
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


cdef inline Prospects lone_pawn(const Bitbases* bitbases, const Position* position, int us, int pawn) noexcept nogil:
    """A pawn that would not beat the bare king seldom beats a king with help."""
    cdef Bitboard theirs = position.colours[us ^ 1] & ~position.kinds[KING]
    if not moves_to_queen(bitbases, position, us, pawn):
        return SLIGHT if theirs else NONE
    if several(theirs) or not non_pawns(position, us ^ 1):
        return OPEN
    cdef int other = lowest_bit(theirs)
    theirs = position.colours[us ^ 1] | attacks_of(kind_of(position.squares[other]), other, occupancy(position))
    return SLIGHT if theirs & ahead_of(us, bit(pawn)) else OPEN  # a piece can give itself up for the pawn


cdef inline Prospects with_pawns(const Bitbases* bitbases, const Position* position, int us) noexcept nogil:
    cdef Bitboard pawns = pieces_of(position, PAWN, us)
    cdef int file = file_of(lowest_bit(pawns))
    if not several(pawns | non_pawns(position, us)):
        return lone_pawn(bitbases, position, us, lowest_bit(pawns))
    cdef bint on_rook_file = file % 7 == 0 and not pawns & ~file_mask(file)
    cdef Prospects verdict = rook_pawns(position, us, file) if on_rook_file else OPEN
    if verdict != OPEN or several(position.colours[us ^ 1]):
        return verdict
    # Against a bare king no pawn wins by itself, or there would be a slope. A spare move wins all but a rook's pawn.
    return SLIGHT if on_rook_file and not non_pawns(position, us) else WINNING


cdef inline Prospects without_pawns(const Position* position, int us) noexcept nogil:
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


cdef inline Prospects prospects(const Bitbases* bitbases, const Position* position, int us) noexcept nogil:
    cdef Result result = probe_bitbases(bitbases, position, us)
    if result == WON:
        return WINNING
    if result == NOT_WON:
        return SLIGHT if several(position.colours[us ^ 1]) else NONE
    return with_pawns(bitbases, position, us) if pieces_of(position, PAWN, us) else without_pawns(position, us)


cdef inline int bounded(int lead, Prospects verdict) noexcept nogil:
    """A side's lead, brought within its prospects. A larger lead stays larger, so the evaluation still guides play."""
    if verdict == WINNING:
        return max(lead, WINNING_FLOOR + max(lead, 0) // 2)
    if verdict == SLIGHT:
        return lead * SLIGHT_CEILING // (lead + SLIGHT_CEILING)
    return lead if verdict == OPEN else 0


cdef inline int textbook_score(const Bitbases* bitbases, const Position* position, int score) noexcept nogil:
    """The evaluation's score, corrected by the verdicts. Both are for the side to move."""
    cdef Prospects ours = prospects(bitbases, position, position.turn)
    cdef Prospects theirs = prospects(bitbases, position, position.turn ^ 1)
    if ours == WINNING or (score > 0 and theirs != WINNING):
        return bounded(score, ours)
    return -bounded(-score, theirs)


cdef inline int held_to_bitbases(const Bitbases* bitbases, const Position* position, int score) noexcept nogil:
    """A search's score, brought within what is known. Its lines may end in endings that it misjudges."""
    cdef Result ours = probe_bitbases(bitbases, position, position.turn)
    cdef Result theirs = probe_bitbases(bitbases, position, position.turn ^ 1)
    if WON in (ours, theirs) and position.halfmove_clock + LONGEST_WIN <= FIFTY_MOVES:
        return max(score, <int>WINNING_FLOOR) if ours == WON else min(score, -WINNING_FLOOR)
    if ours == NOT_WON:
        score = min(score, <int>SLIGHT_CEILING)
    return max(score, -SLIGHT_CEILING) if theirs == NOT_WON else score
