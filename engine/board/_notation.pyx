"""Positions as FEN and moves as coordinates, fast enough to feed a teacher engine."""

from engine.board._movegen cimport is_legal
from engine.board._position cimport castled_king_square
from engine.board.types cimport (
    CASTLING,
    EN_PASSANT,
    KING,
    KNIGHT,
    NO_MOVE,
    NO_PIECE,
    NO_SQUARE,
    PAWN,
    PLAIN,
    PROMOTION,
    QUEEN,
    WHITE,
    Bitboard,
    bit,
    file_of,
    flag_of,
    is_promotion,
    kind_of,
    move_of,
    origin_of,
    promoted_kind,
    rank_of,
    target_of,
)
from engine.board._bitboards cimport own_rank, pop_square
from engine.board._position cimport king_square
from engine.native.system cimport highest_bit


cdef const char* PIECE_LETTERS = "PpNnBbRrQqKk"
cdef const char* KIND_LETTERS = "pnbrqk"

cdef enum:
    LOWER_CASE = 32  # the bit that makes an ASCII letter small


cdef inline char* write_letter(char* end, int letter) noexcept nogil:
    end[0] = <char>letter
    return end + 1


cdef inline char* write_square(char* end, int square) noexcept nogil:
    return write_letter(write_letter(end, c"a" + file_of(square)), c"1" + rank_of(square))


cdef char* write_pieces(const Position* position, char* end) noexcept nogil:
    cdef int index, piece, gap = 0
    for index in range(64):
        piece = position.squares[index ^ 56]
        gap += piece == NO_PIECE
        if gap and (piece != NO_PIECE or file_of(index) == 7):
            end = write_letter(end, c"0" + gap)
            gap = 0
        if piece != NO_PIECE:
            end = write_letter(end, PIECE_LETTERS[piece])
        if file_of(index) == 7 and index != 63:
            end = write_letter(end, c"/")
    return end


cdef char* write_castling(const Position* position, bint chess960, char* end) noexcept nogil:
    cdef int colour, rook, letter
    cdef Bitboard rooks
    for colour in range(2):
        rooks = position.castling_rooks & own_rank(colour, 0)
        while rooks:
            rook = highest_bit(rooks)
            rooks ^= bit(rook)
            letter = c"A" + file_of(rook) if chess960 else c"K" if rook > king_square(position, colour) else c"Q"
            end = write_letter(end, letter | LOWER_CASE * colour)
    return end if position.castling_rooks else write_letter(end, c"-")


cdef int write_fen(const Position* position, bint chess960, char* text) noexcept nogil:
    """Write the first four fields, with Shredder's castling letters in Chess960, and return their length."""
    cdef char* end = write_letter(write_pieces(position, text), c" ")
    end = write_letter(write_letter(end, c"w" if position.turn == WHITE else c"b"), c" ")
    end = write_letter(write_castling(position, chess960, end), c" ")
    end = write_letter(end, c"-") if position.en_passant == NO_SQUARE else write_square(end, position.en_passant)
    return <int>(end - text)


cdef int write_move(Move move, bint chess960, char* text) noexcept nogil:
    cdef int target = target_of(move)
    if flag_of(move) == CASTLING and not chess960:
        target = castled_king_square(origin_of(move), target)
    cdef char* end = write_square(write_square(text, origin_of(move)), target)
    if is_promotion(move):
        end = write_letter(end, KIND_LETTERS[promoted_kind(move)])
    return <int>(end - text)


cdef inline int read_square(const char* text) noexcept nogil:
    cdef int file = (text[0] | LOWER_CASE) - c"a", rank = text[1] - c"1"
    return rank * 8 + file if 0 <= file < 8 and 0 <= rank < 8 else NO_SQUARE


cdef Move castling_meant(const Position* position, int king, int target) noexcept nogil:
    """Castling may be written as the king's move onto his rook, or onto the square where he ends."""
    cdef Bitboard rooks = position.castling_rooks & own_rank(position.turn, 0)
    cdef int rook
    if rooks & bit(target):
        return move_of(king, target, CASTLING)
    while rooks:
        rook = pop_square(&rooks)
        if castled_king_square(king, rook) == target and abs(target - king) != 1:
            return move_of(king, rook, CASTLING)
    return move_of(king, target, PLAIN)


cdef Move read_move(const Position* position, const char* text, Py_ssize_t length) noexcept nogil:
    """The legal move that text such as e2e4 or e7e8q names, or NO_MOVE."""
    if not 4 <= length <= MAX_MOVE_LENGTH:
        return NO_MOVE
    cdef int origin = read_square(text), target = read_square(text + 2), kind
    if origin == NO_SQUARE or target == NO_SQUARE:
        return NO_MOVE
    cdef Move move = NO_MOVE
    if length == MAX_MOVE_LENGTH:
        for kind in range(KNIGHT, QUEEN + 1):
            if text[4] | LOWER_CASE == KIND_LETTERS[kind]:
                move = move_of(origin, target, PROMOTION + kind)
    elif kind_of(position.squares[origin]) == KING:
        move = castling_meant(position, origin, target)
    elif kind_of(position.squares[origin]) == PAWN and target == position.en_passant:
        move = move_of(origin, target, EN_PASSANT)
    else:
        move = move_of(origin, target, PLAIN)
    return move if is_legal(position, move) else NO_MOVE
