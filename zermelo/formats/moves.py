"""Moves as people type them."""

import re
from dataclasses import dataclass

import chess

from engine.errors import InputError, quoted
from zermelo.formats.illegal import why_no_castling, why_not
from zermelo.formats.text import plain_symbols, tidy

_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN", "♙♟")
_LONGEST_MOVE = 40
_DECORATION = re.compile(r"(?:[\s+#!?†‡]|\(?e\.?\s?p\.?\)?|mate)+$", re.IGNORECASE)
NULL_MOVES = {"--", "Z0", "0000", "@@@@", "<>"}
_CASTLING = re.compile(r"[o0]-?[o0](?P<long>-?[o0])?", re.IGNORECASE)
_SQUARES = r"(?P<file>[a-h])?(?P<rank>[1-8])?[-x:]?(?P<target>[a-h][1-8]):?(?:[=/(]?(?P<promotion>[nbrqkp])\)?)?"
_PIECE_MOVE = re.compile(rf"(?P<piece>[nbrqkp]){_SQUARES}", re.IGNORECASE | re.ASCII)
_PLAIN_MOVE = re.compile(_SQUARES, re.IGNORECASE | re.ASCII)
_FOREIGN_PIECE = re.compile(r"[^\W\d_]{1,2}[a-h]?[1-8]?[-x:]?[a-h][1-8]|.*[a-h][18]=?[^\W\d_]")
_CASTLING_FILES = {chess.square_file(chess.G1): True, chess.square_file(chess.C1): False}


class MoveError(InputError):
    """Text that is no move, or an illegal or ambiguous one. The message names the text and says why."""


@dataclass(frozen=True)
class _Reading:
    """One way to understand the text: which pieces may be meant, and where they go."""

    piece_type: chess.PieceType | None  # None when the text names the square and leaves the piece open.
    origins: chess.Bitboard
    target: chess.Square
    promotion: chess.PieceType | None


def parse_move(board: chess.Board, text: str, *, allow_null: bool = False) -> chess.Move:
    """The legal move that the text means. Where `b` could be a pawn or a bishop, the pawn comes first, as in SAN."""
    typed = tidy(text)
    bare = _bare(typed)
    if bare in NULL_MOVES:
        if not allow_null or board.is_check():
            raise MoveError(f"{typed} is illegal: a player cannot pass{' while in check' * board.is_check()}")
        return chess.Move.null()
    if castling := _CASTLING.fullmatch(bare):
        return _castle(board, typed, kingside=not castling["long"])

    readings = _readings(bare)
    if not readings:
        advice = "the piece letters are K, Q, R, B and N" if _FOREIGN_PIECE.fullmatch(bare) else "try e4, Nf3 or g1f3"
        raise MoveError(f"{quoted(typed)} is not a move: {advice}")
    for reading in readings:
        if (kingside := _castling_side(board, reading)) is not None:
            return _castle(board, typed, kingside=kingside)
        if moves := _legal_moves(board, reading):
            _check_not_a_knight(board, typed, bare, moves[0])
            return _choose(board, typed, reading, moves)
    reading = readings[-1] if len(readings) > 1 and not _pawn_was_meant(board, readings[0]) else readings[0]
    raise MoveError(f"{typed} is illegal: {why_not(board, reading.piece_type, reading.origins, reading.target)}")


def looks_like_move(text: str) -> bool:
    """Whether the text has the shape of a move, legal or not."""
    bare = _bare(text)
    return bare in NULL_MOVES or bool(_CASTLING.fullmatch(bare) or _readings(bare))


def _bare(text: str) -> str:
    if len(text) > _LONGEST_MOVE:
        return ""
    return _DECORATION.sub("", plain_symbols(text).translate(_FIGURINES)).replace(" ", "")


def _readings(bare: str) -> list[_Reading]:
    readings = []
    if (match := _PLAIN_MOVE.fullmatch(bare)) and _is_pawn_or_square(match):
        readings.append(_reading(match, None if match["file"] and match["rank"] else chess.PAWN))
    if match := _PIECE_MOVE.fullmatch(bare):
        reading = _reading(match, _piece_type(match["piece"]))
        readings.insert(len(readings) if match["piece"].islower() or match["rank"] else 0, reading)
    return readings


def _is_pawn_or_square(match: re.Match[str]) -> bool:
    file, target_file = match["file"], match["target"][0]
    if not file:
        return not match["rank"] and match[0].startswith(target_file)
    # A lone capital is a piece in some language: Dxe4 is a German queen, not the d-pawn.
    if file.isupper() and target_file.islower():
        return bool(match["rank"]) and file != "B"
    return bool(match["rank"]) or file.lower() != target_file.lower()


def _reading(match: re.Match[str], piece_type: chess.PieceType | None) -> _Reading:
    target = chess.parse_square(match["target"].lower())
    origins = chess.BB_ALL
    if match["file"]:
        origins &= chess.BB_FILES[chess.FILE_NAMES.index(match["file"].lower())]
    elif piece_type == chess.PAWN and "x" not in match[0].lower():
        origins &= chess.BB_FILES[chess.square_file(target)]
    if match["rank"]:
        origins &= chess.BB_RANKS[chess.RANK_NAMES.index(match["rank"])]
    return _Reading(piece_type, origins, target, _piece_type(match["promotion"]) if match["promotion"] else None)


def _piece_type(letter: str) -> chess.PieceType:
    return chess.Piece.from_symbol(letter).piece_type


def _pawn_was_meant(board: chess.Board, reading: _Reading) -> bool:
    """Which of two failed readings to explain: the first, unless it is a pawn's capture with no pawn near."""
    attackers = board.attackers_mask(board.turn, reading.target) & board.pawns
    return reading.piece_type != chess.PAWN or bool(attackers & reading.origins)


def _legal_moves(board: chess.Board, reading: _Reading) -> list[chess.Move]:
    origins = reading.origins
    if reading.piece_type is not None:
        origins &= board.pieces_mask(reading.piece_type, board.turn)
    # Masking our own pieces leaves out castling, which python-chess generates as the king taking its rook.
    return list(board.generate_legal_moves(origins, chess.BB_SQUARES[reading.target] & ~board.occupied_co[board.turn]))


def _check_not_a_knight(board: chess.Board, typed: str, bare: str, move: chess.Move) -> None:
    """P is a pawn in English and a knight (paard) in Dutch."""
    if bare.startswith(("P", "p")) and (knights := _legal_moves(board, _readings(f"N{bare[1:]}")[0])):
        either = _alternatives(board, [move, *knights])
        raise MoveError(f"{typed} is ambiguous: it could be {either}, since P is also the Dutch letter for a knight")


def _choose(board: chess.Board, typed: str, reading: _Reading, moves: list[chess.Move]) -> chess.Move:
    matching = [move for move in moves if move.promotion == reading.promotion]
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise MoveError(f"{typed} is ambiguous: it could be {_alternatives(board, matching)}")
    if not moves[0].promotion:
        raise MoveError(f"{typed} is illegal: only a pawn that reaches the last rank is promoted")
    raise MoveError(f"{typed} needs a piece to promote to: {_alternatives(board, moves)}")


def _alternatives(board: chess.Board, moves: list[chess.Move]) -> str:
    *others, last = sorted(board.san(move) for move in moves)
    return f"{', '.join(others)} or {last}"


def _castling_side(board: chess.Board, reading: _Reading) -> bool | None:
    """Whether e1g1 or e1h1 means castling short (True) or long (False); None for any other move."""
    if reading.piece_type not in (None, chess.KING) or reading.promotion:
        return None
    king = board.king(board.turn)
    if king is None or reading.origins != chess.BB_SQUARES[king]:
        return None
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    target = chess.BB_SQUARES[reading.target]
    if not (reading.origins & home and target & home):
        return None
    if target & board.clean_castling_rights():
        return reading.target > king
    if (board.chess960 or reading.origins & chess.BB_FILE_E) and chess.square_distance(king, reading.target) > 1:
        return _CASTLING_FILES.get(chess.square_file(reading.target))
    return None


def _castle(board: chess.Board, typed: str, *, kingside: bool) -> chess.Move:
    for move in board.generate_castling_moves():
        if board.is_kingside_castling(move) == kingside:
            return move
    raise MoveError(f"{typed} is illegal: {why_no_castling(board, kingside=kingside)}")
