from engine.board._position cimport Position, occupancy
from engine.native.system cimport popcount


cdef enum:
    LONGEST_WIN = 65  # in plies to mate, a capture or a pawn's move: bishop and knight against the bare king


cdef bint bitbase_wins(const Position* position, int us) noexcept nogil
cdef int distance_to_zeroing(const Position* position, int us) noexcept nogil
cdef int moves_to_queen(const Position* position, int us, int pawn) noexcept nogil


cdef inline bint in_bitbases(const Position* position) noexcept nogil:
    """They know nothing of castling, so a position with that right is left to the search."""
    return popcount(occupancy(position)) <= 4 and not position.castling_rooks
