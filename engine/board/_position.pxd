from libc.stdint cimport uint8_t, uint32_t

from engine.board._bitboards cimport bishop_attacks, dark_squares, geometry, pop_square, rook_attacks, several
from engine.board.types cimport (
    BISHOP,
    BLACK,
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    NO_KIND,
    NO_MOVE,
    NO_PIECE,
    PAWN,
    PROMOTION,
    QUEEN,
    ROOK,
    WHITE,
    Bitboard,
    Key,
    Move,
    flag_of,
    kind_of,
    origin_of,
    target_of,
)
from engine.native.system cimport lowest_bit


# A move is made into a copy, so taking it back costs nothing.
cdef struct Position:
    Bitboard kinds[6]
    Bitboard colours[2]
    uint8_t squares[64]
    Bitboard castling_rooks
    Bitboard checkers
    Bitboard pinned  # pieces of the side to move that shield their king
    Key key
    Key pawn_key
    uint32_t piece_keys[2]  # each side's pieces other than pawns
    int turn
    int en_passant  # NO_SQUARE unless the capture is legal
    int halfmove_clock
    int reversible  # earlier positions that this one could repeat

cdef struct Zobrist:
    Key pieces[12][64]
    Key castling_rook[64]
    Key en_passant[8]
    Key black_to_move

cdef Zobrist zobrist

cdef void clear_position(Position* position) noexcept nogil
cdef void place(Position* position, int piece, int square) noexcept nogil
cdef void finish_setup(Position* position) noexcept nogil
cdef void make_move(const Position* before, Move move, Position* after) noexcept nogil
cdef void make_unhashed_move(const Position* before, Move move, Position* after) noexcept nogil
cdef void make_null_move(const Position* before, Position* after) noexcept nogil
cdef bint en_passant_is_legal(const Position* position, int origin, int target) noexcept nogil


cdef inline Bitboard occupancy(const Position* position) noexcept nogil:
    return position.colours[WHITE] | position.colours[BLACK]


cdef inline Bitboard pieces_of(const Position* position, int kind, int colour) noexcept nogil:
    return position.kinds[kind] & position.colours[colour]


cdef inline Bitboard non_pawns(const Position* position, int colour) noexcept nogil:
    """That side's pieces other than pawns and the king."""
    return position.colours[colour] & ~(position.kinds[PAWN] | position.kinds[KING])


cdef inline Bitboard diagonal_sliders(const Position* position) noexcept nogil:
    return position.kinds[BISHOP] | position.kinds[QUEEN]


cdef inline Bitboard straight_sliders(const Position* position) noexcept nogil:
    return position.kinds[ROOK] | position.kinds[QUEEN]


cdef inline int king_square(const Position* position, int colour) noexcept nogil:
    return lowest_bit(pieces_of(position, KING, colour))


cdef inline int castled_king_square(int king, int rook) noexcept nogil:
    return king & 56 | (6 if rook > king else 2)


cdef inline int castled_rook_square(int king, int rook) noexcept nogil:
    return king & 56 | (5 if rook > king else 3)


cdef inline Bitboard attackers(const Position* position, int square, Bitboard occupied) noexcept nogil:
    """The pieces of both sides that attack a square, were the board occupied like this."""
    return (
        geometry.pawn[WHITE][square] & pieces_of(position, PAWN, BLACK)
        | geometry.pawn[BLACK][square] & pieces_of(position, PAWN, WHITE)
        | geometry.knight[square] & position.kinds[KNIGHT]
        | geometry.king[square] & position.kinds[KING]
        | bishop_attacks(square, occupied) & diagonal_sliders(position)
        | rook_attacks(square, occupied) & straight_sliders(position)
    )


cdef inline Bitboard shields(const Position* position, int colour) noexcept nogil:
    """The pieces of that side that alone stand between their king and an enemy slider."""
    cdef int king = king_square(position, colour)
    cdef Bitboard found = 0, between
    cdef Bitboard snipers = position.colours[colour ^ 1] & (
        geometry.diagonals[king] & diagonal_sliders(position) | geometry.straights[king] & straight_sliders(position)
    )
    while snipers:
        between = geometry.between[king][pop_square(&snipers)] & occupancy(position)
        found |= 0 if several(between) else between
    return found & position.colours[colour]


cdef inline int moved_piece(const Position* position, Move move) noexcept nogil:
    return position.squares[origin_of(move)]


cdef inline bint moves_a_piece(const Position* position, Move move) noexcept nogil:
    """Enough to index tables safely by a move that may be another position's. It need not be legal."""
    return move != NO_MOVE and moved_piece(position, move) != NO_PIECE


cdef inline int captured_kind(const Position* position, Move move) noexcept nogil:
    if flag_of(move) == EN_PASSANT:
        return PAWN
    return NO_KIND if flag_of(move) == CASTLING else kind_of(position.squares[target_of(move)])


cdef inline bint is_noisy(const Position* position, Move move) noexcept nogil:
    """A capture or a promotion to a queen. Underpromotions count as quiet, even when they capture."""
    if flag_of(move) == 0:
        return position.squares[target_of(move)] != NO_PIECE
    return flag_of(move) == EN_PASSANT or flag_of(move) == PROMOTION + QUEEN


cdef inline Key key_after(const Position* position, Move move) noexcept nogil:
    """The next key, right for all but special moves: good enough to fetch its table entry early."""
    cdef int piece = moved_piece(position, move), victim = position.squares[target_of(move)]
    cdef Key key = position.key ^ zobrist.black_to_move
    key ^= zobrist.pieces[piece][origin_of(move)] ^ zobrist.pieces[piece][target_of(move)]
    return key if victim == NO_PIECE else key ^ zobrist.pieces[victim][target_of(move)]


cdef inline bint is_insufficient_material(const Position* position) noexcept nogil:
    """No mate is possible: a lone minor piece, or only bishops that share a colour of square."""
    if position.kinds[PAWN] | straight_sliders(position):
        return False
    cdef Bitboard bishops = position.kinds[BISHOP]
    if position.kinds[KNIGHT]:
        return not several(position.kinds[KNIGHT] | bishops)
    return not (bishops & dark_squares()) or not (bishops & ~dark_squares())
