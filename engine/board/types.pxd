"""The words of the core: colours, pieces, squares and moves.

Squares run from a1 = 0 to h8 = 63, rank by rank. A piece is `kind * 2 + colour`.
"""

from libc.stdint cimport uint16_t, uint64_t

ctypedef uint64_t Bitboard
ctypedef uint64_t Key
ctypedef uint16_t Move  # bits 0-5 target, 6-11 origin, 12-15 flag

cdef enum:
    WHITE = 0
    BLACK = 1

cdef enum:
    PAWN = 0
    KNIGHT = 1
    BISHOP = 2
    ROOK = 3
    QUEEN = 4
    KING = 5
    NO_KIND = 6
    NO_PIECE = 12
    NO_SQUARE = 64

cdef enum:
    FIFTY_MOVES = 100  # in plies
    MAX_PLY = 240  # the longest line that a search follows

cdef enum:
    NO_MOVE = 0
    MAX_MOVES = 416  # fifteen queens with 27 moves each, and the king
    # Move flags. Castling is "king takes own rook", which is unambiguous in Chess960 too.
    PLAIN = 0
    CASTLING = 1
    EN_PASSANT = 2
    PROMOTION = 3  # plus the new kind, so 4 to 7


cdef inline int piece_of(int kind, int colour) noexcept nogil:
    return kind * 2 + colour


cdef inline int kind_of(int piece) noexcept nogil:
    return piece >> 1


cdef inline int colour_of(int piece) noexcept nogil:
    return piece & 1


cdef inline int file_of(int square) noexcept nogil:
    return square & 7


cdef inline int rank_of(int square) noexcept nogil:
    return square >> 3


cdef inline int seen_by(int colour, int square) noexcept nogil:
    """The square as that side sees it, with its own pieces starting on the first rank."""
    return square ^ (56 * colour)


cdef inline int forward(int colour) noexcept nogil:
    return 8 - 16 * colour


cdef inline Bitboard bit(int square) noexcept nogil:
    return (<Bitboard>1) << square


cdef inline Move move_of(int origin, int target, int flag) noexcept nogil:
    return <Move>(target | origin << 6 | flag << 12)


cdef inline int origin_of(Move move) noexcept nogil:
    return move >> 6 & 63


cdef inline int target_of(Move move) noexcept nogil:
    return move & 63


cdef inline int path_of(Move move) noexcept nogil:
    """Origin and target as one index below 4096."""
    return move & 4095


cdef inline int flag_of(Move move) noexcept nogil:
    return move >> 12


cdef inline bint is_promotion(Move move) noexcept nogil:
    return flag_of(move) > PROMOTION


cdef inline int promoted_kind(Move move) noexcept nogil:
    return flag_of(move) - PROMOTION


cdef inline uint64_t next_random(uint64_t* state) noexcept nogil:
    """SplitMix64: the seeded source of hash keys, magic numbers and training games."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t mixed = state[0]
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL
    return mixed ^ mixed >> 31
