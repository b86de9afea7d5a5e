"""The endings that are known exactly. tools/generate/retrograde.py solves them.

The board is turned so that the side that may win is White, and one piece, the anchor, is on the files a to d. The
anchor is the pawn, or Black's if both have one. Without pawns it is Black's piece, and is also on the ranks 1 to 4.
"""

from libc.stdint cimport uint8_t

from engine.board._position cimport Position, king_square, occupancy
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
    piece_of,
    rank_of,
)
from engine.eval.squares cimport turning
from engine.native.system cimport lowest_bit, popcount


cdef enum Result:
    UNSOLVED
    NOT_WON
    WON

cdef struct Wins:  # for one square of the anchor
    Bitboard squares[2][64][64]  # by the side to move, White's king and the second piece: where Black's king loses

cdef struct Bitbases:  # each by the anchor's rank and file
    uint8_t king_and_pawn[6][4][2][64][64]  # and by the side to move and the kings: what `moves_to_queen` gives
    Wins queen_against_pawn[6][4]
    Wins rook_against_pawn[6][4]
    Wins pawn_against_pawn[6][4]
    Wins pawn_against_knight[6][4]
    Wins bishop_and_pawn[6][4]
    Wins queen_against_queen[4][4]
    Wins rook_against_knight[4][4]
    Wins rook_against_bishop[4][4]


cdef inline int moves_to_queen(const Bitbases* bitbases, const Position* position, int us, int pawn) noexcept nogil:
    """Were this pawn of ours alone with the kings: our moves until a promotion that wins, or 0 for a draw."""
    cdef int turned = turning(us, pawn)
    cdef int king = king_square(position, us) ^ turned, prey = king_square(position, us ^ 1) ^ turned
    pawn ^= turned
    return bitbases.king_and_pawn[rank_of(pawn) - 1][file_of(pawn)][position.turn ^ us][king][prey]


cdef inline bint has_four_pieces(const Position* position) noexcept nogil:
    return popcount(occupancy(position)) == 4


cdef inline const Wins* bitbase_of(const Bitbases* bitbases, int anchor, int second) noexcept nogil:
    """By the two pieces as they are on the turned board. NULL if there is none."""
    if anchor == piece_of(PAWN, BLACK):
        if second == piece_of(QUEEN, WHITE):
            return bitbases.queen_against_pawn[0]
        if second == piece_of(ROOK, WHITE):
            return bitbases.rook_against_pawn[0]
        if second == piece_of(PAWN, WHITE):
            return bitbases.pawn_against_pawn[0]
    elif anchor == piece_of(PAWN, WHITE):
        if second == piece_of(KNIGHT, BLACK):
            return bitbases.pawn_against_knight[0]
        if second == piece_of(BISHOP, WHITE):
            return bitbases.bishop_and_pawn[0]
    elif second == piece_of(ROOK, WHITE):
        if anchor == piece_of(KNIGHT, BLACK):
            return bitbases.rook_against_knight[0]
        if anchor == piece_of(BISHOP, BLACK):
            return bitbases.rook_against_bishop[0]
    elif second == piece_of(QUEEN, WHITE) and anchor == piece_of(QUEEN, BLACK):
        return bitbases.queen_against_queen[0]
    return NULL


cdef inline Result probe_bitbases(const Bitbases* bitbases, const Position* position, int us) noexcept nogil:
    """Whether we win, were there no fifty-move rule."""
    if not has_four_pieces(position) or position.en_passant != NO_SQUARE:
        return UNSOLVED
    cdef Bitboard pair = occupancy(position) & ~position.kinds[KING], pawns = position.kinds[PAWN]
    cdef Bitboard theirs = pair & position.colours[us ^ 1]
    cdef int anchor = lowest_bit(theirs & pawns or pawns or theirs or pair), second = lowest_bit(pair ^ bit(anchor))
    cdef const Wins* wins = bitbase_of(bitbases, position.squares[anchor] ^ us, position.squares[second] ^ us)
    if not wins:
        return UNSOLVED
    cdef int turned = turning(us, anchor)
    if not pawns and rank_of(anchor ^ turned) > 3:
        turned ^= 56
    wins += 4 * (rank_of(anchor ^ turned) - (pawns != 0)) + file_of(anchor ^ turned)
    cdef int king = king_square(position, us) ^ turned, prey = king_square(position, us ^ 1) ^ turned
    return WON if wins.squares[position.turn ^ us][king][second ^ turned] >> prey & 1 else NOT_WON
