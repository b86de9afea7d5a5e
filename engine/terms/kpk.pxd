"""King and pawn against king (KPK), solved by retrograde analysis.

The pawn is White's, on the files a to d. One bitboard holds the bare king's squares for a placing of the other two, so
a step back takes a few operations for 64 positions, and the whole ending less than a millisecond.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memset

from engine.board._bitboards cimport attacks_of, geometry, pop_square
from engine.board._position cimport Position, king_square
from engine.board.types cimport BLACK, QUEEN, ROOK, WHITE, Bitboard, bit, file_of, rank_of
from engine.terms.squares cimport around, turning


# By the side to move, the pawn's file and rank, its king and the bare king.
cdef struct KpkTable:
    uint8_t moves[2][4][6][64][64]  # White's moves until a promotion that wins, and 0 in a draw

cdef struct Wins:  # for each square of White's king, the bare king's squares that are known to lose
    Bitboard squares[2][4][6][64]


cdef inline Bitboard lost_to_move(int king, int piece, Bitboard attacks, Bitboard lost) noexcept nogil:
    """Where the bare king is mated or can only step onto `lost` squares. Taking the piece saves it."""
    cdef Bitboard free = ~(geometry.king[king] | bit(king) | attacks)
    cdef Bitboard stalemated = ~around(free) & ~attacks
    return ~(around(free & (~lost | bit(piece))) | stalemated | geometry.king[king] | bit(king) | bit(piece))


cdef inline Bitboard lost_to_promotion(int king, int square) noexcept nogil:
    """A queen wins unless it is taken or stalemates, and then a rook may."""
    cdef Bitboard anywhere = ~<Bitboard>0
    return (
        lost_to_move(king, square, attacks_of(QUEEN, square, bit(king)), anywhere)
        | lost_to_move(king, square, attacks_of(ROOK, square, bit(king)), anywhere)
    )


cdef inline Bitboard lost_after_a_move(const Wins* wins, int king, int pawn) noexcept nogil:
    """Where the bare king stands if White has a move to a known win."""
    cdef int file = file_of(pawn), row = rank_of(pawn) - 1, stop = pawn + 8
    cdef Bitboard steps = geometry.king[king] & ~bit(pawn), lost = 0
    while steps:
        lost |= wins.squares[BLACK][file][row][pop_square(&steps)]
    if king != stop:
        lost |= lost_to_promotion(king, stop) if row == 5 else wins.squares[BLACK][file][row + 1][king]
        if row == 0:
            lost |= wins.squares[BLACK][file][2][king] & ~bit(stop)
    return lost & ~(geometry.king[king] | bit(king) | geometry.pawn[WHITE][pawn])


cdef inline bint step_back(KpkTable* table, Wins* wins, int turn, int file, int moves) noexcept nogil:
    """Add the wins that take this many moves, with that side to move. False if there are none."""
    cdef int row, pawn, king
    cdef Bitboard lost
    cdef bint found = False
    for row in range(6):
        pawn = 8 * (row + 1) + file
        for king in range(64):
            if king == pawn:
                continue
            if turn == WHITE:
                lost = lost_after_a_move(wins, king, pawn)
            else:
                lost = lost_to_move(king, pawn, geometry.pawn[WHITE][pawn], wins.squares[WHITE][file][row][king])
            lost &= ~wins.squares[turn][file][row][king]
            wins.squares[turn][file][row][king] |= lost
            found |= lost != 0
            while lost:
                table.moves[turn][file][row][king][pop_square(&lost)] = moves
    return found


cdef inline void solve_kpk(KpkTable* table) noexcept nogil:
    """Fill a table of zeros."""
    cdef Wins wins
    cdef int file, moves
    memset(&wins, 0, sizeof(Wins))
    for file in range(4):
        moves = 1
        while step_back(table, &wins, WHITE, file, moves):
            step_back(table, &wins, BLACK, file, moves)
            moves += 1


cdef inline int moves_to_queen(const KpkTable* table, const Position* position, int us, int pawn) noexcept nogil:
    """Were this pawn of ours alone with the kings: our moves until a promotion that wins, or 0 for a draw."""
    cdef int turned = turning(us, pawn), king = king_square(position, us), prey = king_square(position, us ^ 1)
    pawn ^= turned
    return table.moves[position.turn ^ us][file_of(pawn)][rank_of(pawn) - 1][king ^ turned][prey ^ turned]
