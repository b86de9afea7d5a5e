from engine.board._position cimport Position, occupancy
from engine.board.types cimport BLACK, WHITE
from engine.eval.endgames.bare_king cimport BARE_KING_WIN
from engine.native.system cimport popcount


cdef enum:
    FEW_PIECES = 4  # with the king
    NO_RULE = 1 << 16  # not a score

cdef struct ScoreRange:
    int lowest
    int highest
    int promised  # what some move reaches, unless a repetition stops it


cdef int specialised_score(const Position* position) noexcept nogil
cdef int bound_by_rules(const Position* position, int score) noexcept nogil
cdef ScoreRange bitbase_range(const Position* position, bint repetition_looms) noexcept nogil


cdef inline bint has_few_pieces(const Position* position) noexcept nogil:
    """Whether a rule could apply. Other positions pay only for this test."""
    return min(popcount(position.colours[WHITE]), popcount(position.colours[BLACK])) <= FEW_PIECES


cdef inline bint is_endgame_score(const Position* position, int score) noexcept nogil:
    """Whether the search should leave this score alone. Its corrections would blur a mop-up, or undo a verdict."""
    return popcount(occupancy(position)) <= FEW_PIECES or abs(score) >= BARE_KING_WIN
