"""The exact result of every ending of up to four pieces. tools/generate/retrograde.py solves them.

The board is turned so that the side that may win is White, and one piece, the anchor, is on the files a to d. The
anchor is the piece with the lower code, so a pawn if there is one. Without pawns it is also in the triangle a1-d1-d4.

The file has blocks for each ending and square of the anchor. A block is decompressed when it is first needed, and kept.
"""

from libc.stdint cimport uint8_t, uint64_t, uintptr_t

from engine.board._movegen cimport legal_moves
from engine.board._position cimport king_square, make_unhashed_move
from engine.board.types cimport (
    FIFTY_MOVES,
    KING,
    MAX_MOVES,
    NO_SQUARE,
    PAWN,
    WHITE,
    Bitboard,
    Move,
    file_of,
    piece_of,
    rank_of,
)
from engine.eval.squares cimport turning
from engine.native.system cimport highest_bit, lowest_bit, shared_load, shared_store

import zlib

from engine.eval.endgames.bitbase_file import read_bitbases


cdef enum:  # the kinds of block
    WINS  # Bitboard[second piece][side to move][White's king]: where Black's king loses
    PLIES  # uint8_t[Black's king][second piece][White's king]: the distance to zeroing of a win, with White to move
    MOVES_TO_QUEEN  # uint8_t[side to move][White's king][Black's king], for a lone pawn
    BLOCK_KINDS

cdef enum:
    ABSENT = 10  # the code of the second piece in an ending of three, whose axis has one entry

cdef struct Turned:  # a position on the turned board
    int anchor
    int second
    int anchor_square
    int second_square
    int white_king
    int black_king
    int turn

cdef dict compressed = read_bitbases()
cdef dict decompressed = {}
cdef uint64_t addresses[ABSENT][ABSENT + 1][64][BLOCK_KINDS]  # of those, for threads without the GIL; 0 until then
cdef uint64_t zeros[64 * 64 * 8]


cdef uint64_t decompress(int anchor, int second, int square, int kind) noexcept with gil:
    """No Python code runs in here, so Ctrl-C cannot be lost. Without the memory, the position counts as not won."""
    cdef const char* block = <const char*>zeros
    try:
        key = anchor, second, square, kind
        if key in compressed:
            kept = decompressed.setdefault(key, zlib.decompress(compressed[key]))  # another thread may have been first
            block = <bytes>kept
        shared_store(&addresses[anchor][second][square][kind], <uintptr_t>block)
    except MemoryError:
        pass
    return <uintptr_t>block


cdef inline const uint8_t* block_of(int anchor, int second, int square, int kind) noexcept nogil:
    cdef uint64_t address = shared_load(&addresses[anchor][second][square][kind])
    return <const uint8_t*><uintptr_t>(address or decompress(anchor, second, square, kind))


cdef inline int turned_square(int square, int flip, bint transposes) noexcept nogil:
    square ^= flip
    return 8 * file_of(square) + rank_of(square) if transposes else square


cdef inline Turned turned(const Position* position, int us) noexcept nogil:
    cdef Bitboard pieces = occupancy(position) & ~position.kinds[KING]
    cdef int anchor = lowest_bit(pieces), second = highest_bit(pieces)
    if position.squares[second] ^ us < position.squares[anchor] ^ us:
        anchor, second = second, anchor
    cdef int flip = turning(us, anchor)
    cdef bint transposes = False
    if not position.kinds[PAWN]:
        flip ^= 56 if rank_of(anchor ^ flip) > 3 else 0
        transposes = rank_of(anchor ^ flip) > file_of(anchor ^ flip)
    return Turned(
        position.squares[anchor] ^ us,
        position.squares[second] ^ us if second != anchor else ABSENT,
        turned_square(anchor, flip, transposes),
        turned_square(second, flip, transposes) if second != anchor else 0,
        turned_square(king_square(position, us), flip, transposes),
        turned_square(king_square(position, us ^ 1), flip, transposes),
        position.turn ^ us,
    )


cdef bint wins_given_time(const Position* position, int us) noexcept nogil:
    """Whether we win if the halfmove clock is 0. The blocks hold no right to capture en passant, so look past it."""
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef bint ours = position.turn == us
    cdef int index
    if position.en_passant != NO_SQUARE:
        for index in range(legal_moves(position, moves)):
            make_unhashed_move(position, moves[index], &child)
            if wins_given_time(&child, us) == ours:
                return ours
        return not ours
    if not position.colours[us] & ~position.kinds[KING]:
        return False
    cdef Turned at = turned(position, us)
    cdef const Bitboard* wins = <const Bitboard*>block_of(at.anchor, at.second, at.anchor_square, WINS)
    return wins[(2 * at.second_square + at.turn) * 64 + at.white_king] >> at.black_king & 1


cdef int distance_to_zeroing(const Position* position, int us) noexcept nogil:
    """For a position that we win: the plies until mate, or a capture or a pawn's move that keeps the win (DTZ)."""
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef Turned at
    cdef bint ours = position.turn == us
    cdef int best = LONGEST_WIN if ours else 0, plies, index
    if ours and position.en_passant == NO_SQUARE:
        at = turned(position, us)
        index = (at.black_king if at.second == ABSENT else 64 * at.black_king + at.second_square) * 64 + at.white_king
        return block_of(at.anchor, at.second, at.anchor_square, PLIES)[index]
    for index in range(legal_moves(position, moves)):
        make_unhashed_move(position, moves[index], &child)
        if not ours or wins_given_time(&child, us):
            plies = 1 + (distance_to_zeroing(&child, us) if child.halfmove_clock else 0)
            best = min(best, plies) if ours else max(best, plies)
    return best


cdef bint bitbase_wins(const Position* position, int us) noexcept nogil:
    """Whether we win before the fifty-move rule draws. A mate on the board outranks that rule."""
    cdef int plies_left = max(0, FIFTY_MOVES - position.halfmove_clock)
    if not wins_given_time(position, us):
        return False
    return plies_left >= LONGEST_WIN or distance_to_zeroing(position, us) <= plies_left


cdef int moves_to_queen(const Position* position, int us, int pawn) noexcept nogil:
    """Were this pawn of ours alone with the kings: our moves until a promotion that wins, or 0 for a draw."""
    cdef int flip = turning(us, pawn)
    cdef int king = king_square(position, us) ^ flip, their_king = king_square(position, us ^ 1) ^ flip
    cdef const uint8_t* moves = block_of(piece_of(PAWN, WHITE), ABSENT, pawn ^ flip, MOVES_TO_QUEEN)
    return moves[(64 * (position.turn ^ us) + king) * 64 + their_king]
