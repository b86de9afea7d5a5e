"""Strict SAN on the core's board, for whole databases. A test holds it to the forgiving reader in `formats.moves`."""

from engine.board._board cimport Board
from engine.board._movegen cimport legal_moves
from engine.board._position cimport moved_piece
from engine.board.types cimport (
    CASTLING,
    MAX_MOVES,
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

import chess

cdef object WORD = re.compile(
    r"""(?:([0-9]{1,4})\.(\.\.)?)?  # a move number, then castling, a piece's move or a pawn's
    (?:(?:(O-O(?:-O)?) | (?:([NBRQK])([a-h]?)([1-8]?)x? | ([a-h])x(?!\7))? ([a-h][1-8]) (?:=([NBRQ]))?) [+#]?)?
    (?:\$[0-9]{1,3}|[!?]*)""",
    re.VERBOSE,
)
cdef str KIND_LETTERS = "PNBRQK"


@lru_cache(maxsize=1 << 16)
def fields_of(str word):
    """The ply that a number gives or -1, and the move if there is one, in the terms in which `play_words` tests it."""
    if not (found := WORD.fullmatch(word)):
        return None
    number, black, castling, piece, file, rank, pawn_file, target, promotion = found.groups("")
    ply = 2 * int(number) - 2 + bool(black) if number else -1
    if castling:
        return ply, (chess.BB_ALL, chess.BB_FILE_H if castling == "O-O" else chess.BB_FILE_A, -1, PAWN)
    if not target:
        return ply, None
    file = file if piece else pawn_file or target[0]
    origins = chess.BB_FILES[chess.FILE_NAMES.index(file)] if file else chess.BB_ALL
    origins &= chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL
    return ply, (origins, 1 << chess.parse_square(target), KIND_LETTERS.index(piece), KIND_LETTERS.index(promotion))


def play_words(Board board not None, words):
    """Play movetext and return its moves, or None at a wrong number or a word that is not one legal move's SAN."""
    cdef Move moves[MAX_MOVES]
    cdef Move move, meant = 0
    cdef unsigned long long origins, targets
    cdef int kind, promotion, index, found
    cdef list played = []
    for word in words:
        if (fields := fields_of(word)) is None or fields[0] not in (-1, len(played)):
            return None
        if fields[1] is None:
            continue
        origins, targets, kind, promotion = fields[1]
        found = 0
        for index in range(legal_moves(board.now(), moves)):
            move = moves[index]
            if (
                targets >> target_of(move) & origins >> origin_of(move) & 1
                and kind == (-1 if flag_of(move) == CASTLING else kind_of(moved_piece(board.now(), move)))
                and promotion == (promoted_kind(move) if is_promotion(move) else PAWN)
            ):
                meant, found = move, found + 1
        if found != 1:
            return None
        board.play(meant)
        played.append(meant)
    return played
