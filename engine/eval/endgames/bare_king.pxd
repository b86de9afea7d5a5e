"""Against a bare king the score is a slope toward mate, which neither the network nor the terms can be trusted for."""

from engine.board._bitboards cimport dark_squares, pop_square
from engine.board._position cimport Position, king_square, straight_sliders
from engine.board.types cimport BISHOP, KNIGHT, PAWN, Bitboard, file_of, rank_of
from engine.eval.endgames.bitbases cimport NOT_WON, Bitbases, moves_to_queen, probe_bitbases
from engine.eval.material cimport material_units, on_both_colours
from engine.eval.squares cimport ahead_of, king_distance, remoteness
from engine.native.system cimport lowest_bit


cdef enum:
    BARE_KING_WIN = 4000  # above what either evaluation gives for the same pieces with a defender's pawn left
    PAWN_WIN = 1500
    PER_PAWN_UNIT = 150
    PER_MOVE_TO_QUEEN = 30
    PER_EDGE_STEP = 40
    PER_CORNER_STEP = 150
    PER_KING_STEP = 30
    PER_KNIGHT_STEP = 10


cdef inline int squeeze(const Position* position, int us) noexcept nogil:
    """Their king at the edge, and ours close to it."""
    cdef int prey = king_square(position, us ^ 1)
    return PER_EDGE_STEP * remoteness(prey) - PER_KING_STEP * king_distance(king_square(position, us), prey)


cdef inline int bishop_and_knight_squeeze(const Position* position, int us) noexcept nogil:
    """The mate is only in a corner of the bishop's colour."""
    cdef int prey = king_square(position, us ^ 1), file = file_of(prey), rank = rank_of(prey)
    return (
        PER_CORNER_STEP * abs(file + rank - 7 if position.kinds[BISHOP] & dark_squares() else file - rank)
        - PER_KING_STEP * king_distance(king_square(position, us), prey)
        - PER_KNIGHT_STEP * king_distance(lowest_bit(position.kinds[KNIGHT]), prey)
    )


cdef inline int bare_king_score(const Bitbases* bitbases, const Position* position, int us) noexcept nogil:
    """With the pieces to force mate, or a pawn that would win by itself. Otherwise 0."""
    cdef int material = PER_PAWN_UNIT * material_units(position, us), best = 0, moves
    if straight_sliders(position) or on_both_colours(position.kinds[BISHOP]):
        return BARE_KING_WIN + material + squeeze(position, us)
    if position.kinds[BISHOP] and position.kinds[KNIGHT]:
        return BARE_KING_WIN + material + bishop_and_knight_squeeze(position, us)
    if probe_bitbases(bitbases, position, us) == NOT_WON:  # a piece can be in its pawn's way
        return 0
    cdef Bitboard leaders = position.kinds[PAWN] & ~ahead_of(us ^ 1, position.kinds[PAWN])
    while leaders:
        if moves := moves_to_queen(bitbases, position, us, pop_square(&leaders)):
            best = max(best, PAWN_WIN + material - PER_MOVE_TO_QUEEN * moves)
    return best
