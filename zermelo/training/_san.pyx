"""Standard algebraic notation on the core's board, which replays a database a hundred times as fast as python-chess."""

from engine.board._board cimport Board
from engine.board._movegen cimport legal_moves
from engine.board._position cimport Position, moved_piece
from engine.board.types cimport (
    CASTLING,
    MAX_MOVES,
    NO_MOVE,
    PAWN,
    Move,
    flag_of,
    is_promotion,
    kind_of,
    origin_of,
    promoted_kind,
    target_of,
)

import re
from functools import lru_cache

cdef object SAN = re.compile(r"(?:(O-O(?:-O)?)|([NBRQK]?)([a-h]?)([1-8]?)x?([a-h])([1-8])(?:=([NBRQ]))?)[+#]?")
cdef str KIND_LETTERS = "PNBRQK"

cdef struct Meaning:
    int castling  # 1 toward the h-file, -1 toward the a-file, or 0
    int kind
    int origin_mask  # the bits of the origin that are written
    int origin
    int target
    int promotion  # PAWN for none


@lru_cache(maxsize=1 << 15)
def meaning_of(str word):
    found = SAN.fullmatch(word)
    if not found:
        return None
    castling, piece, file, rank, target_file, target_rank, promotion = found.groups("")
    if castling:
        return 1 if castling == "O-O" else -1, 0, 0, 0, 0, 0
    file = file if piece else file or target_file
    return (
        0,
        KIND_LETTERS.index(piece),
        (7 if file else 0) | (56 if rank else 0),
        "abcdefgh".index(file) + 8 * "12345678".index(rank),
        "abcdefgh".index(target_file) + 8 * "12345678".index(target_rank),
        KIND_LETTERS.index(promotion),
    )


cdef bint fits(const Position* position, Move move, const Meaning* meaning) noexcept:
    if flag_of(move) == CASTLING:
        return meaning.castling == (1 if target_of(move) > origin_of(move) else -1)
    return (
        not meaning.castling
        and target_of(move) == meaning.target
        and kind_of(moved_piece(position, move)) == meaning.kind
        and origin_of(move) & meaning.origin_mask == meaning.origin
        and (promoted_kind(move) if is_promotion(move) else PAWN) == meaning.promotion
    )


def play_words(Board board not None, words):
    """Play the words and return their moves, or None at the first that is not the strict SAN of one legal move."""
    cdef Move moves[MAX_MOVES]
    cdef Move meant = NO_MOVE
    cdef Meaning meaning
    cdef int index, found
    played = []
    for word in words:
        if (parts := meaning_of(word)) is None:
            return None
        meaning.castling, meaning.kind, meaning.origin_mask, meaning.origin, meaning.target, meaning.promotion = parts
        found = 0
        for index in range(legal_moves(board.now(), moves)):
            if fits(board.now(), moves[index], &meaning):
                meant, found = moves[index], found + 1
        if found != 1:
            return None
        board.play(meant)
        played.append(meant)
    return played
