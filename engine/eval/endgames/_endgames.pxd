from engine.board._position cimport Position, occupancy
from engine.board.types cimport BLACK, WHITE
from engine.eval.endgames.bare_king cimport BARE_KING_WIN
from engine.native.system cimport popcount


cdef enum:
    FEW_PIECES = 4  # with the king
    NO_RULE = 1 << 16  # not a score


cdef int specialised_score(const Position* position) noexcept nogil
cdef int bound_by_rules(const Position* position, int score) noexcept nogil
cdef int within_bitbase_bounds(const Position* position, int score) noexcept nogil


cdef inline bint has_few_pieces(const Position* position) noexcept nogil:
    """Whether a rule could apply. It is all that other positions pay."""
    return min(popcount(position.colours[WHITE]), popcount(position.colours[BLACK])) <= FEW_PIECES


cdef inline bint is_endgame_score(const Position* position, int score) noexcept nogil:
    """Whether the search should leave this score alone. Its corrections would blur a slope, or undo a verdict."""
    return popcount(occupancy(position)) <= FEW_PIECES or abs(score) >= BARE_KING_WIN
