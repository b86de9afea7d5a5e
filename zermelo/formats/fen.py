"""FENs, with or without their last fields, and why a position cannot arise."""

import re

import chess

from engine.errors import InputError, quoted
from zermelo.formats.limits import MAX_MOVE_COUNTER
from zermelo.formats.text import plain_symbols, tidy

_BOARD_SIZE = 8
_FIELD_END = r"(?=[\s;,\"]|$)"
_PLACEMENT = re.compile(r'\s*([^\s;,"]+)')
_TURN = re.compile(rf"\s+(w|b|white|black){_FIELD_END}", re.IGNORECASE)
_CASTLING = re.compile(rf"\s+(-|[KQkqA-Ha-h]{{1,4}}){_FIELD_END}")
_EN_PASSANT = re.compile(rf"\s+(-|[a-hA-H][1-8]){_FIELD_END}")
_COUNTER = re.compile(rf"\s+(-?[0-9]+){_FIELD_END}")
_LONGEST_COUNTER = 20

_FAULTS = {
    chess.STATUS_EMPTY_BOARD: "the board is empty",
    chess.STATUS_MISSING_KING: "a king is missing",
    chess.STATUS_TOO_MANY_KINGS: "a side has more than one king",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.STATUS_INVALID_EP_SQUARE: "no pawn can just have passed the en passant square",
    chess.STATUS_IMPOSSIBLE_CHECK: "no move can have given this check",
    chess.STATUS_TOO_MUCH_MATERIAL: "a side has more pieces than promotions can give",
}


def parse_fen(text: str, *, chess960: bool = False) -> chess.Board:
    """The position of a FEN. Chess960 is also recognised from the castling rights."""
    board, rest = split_fen(plain_symbols(tidy(text)), chess960=chess960)
    if rest.strip(" ;"):
        raise InputError(f"bad FEN: {quoted(rest)} is not a valid field here")
    return board


def split_fen(text: str, *, chess960: bool = False) -> tuple[chess.Board, str]:
    """The position at the start of the text, and what follows it. The fields after the side to move are optional."""
    placement = _PLACEMENT.match(text)
    if not placement:
        raise InputError("bad FEN: there is no position")
    _check_placement(placement[1])
    turn = _TURN.match(text, placement.end())
    if not turn:
        found = text[placement.end() :].split()[:1]
        instead = f", not {quoted(found[0])}" if found else ""
        raise InputError(f"bad FEN: the side to move, w or b, must follow the pieces{instead}")

    fields, end = ["-", "-", "0", "1"], turn.end()
    for index, pattern in enumerate((_CASTLING, _EN_PASSANT, _COUNTER, _COUNTER)):
        field = pattern.match(text, end)
        if not field:
            _check_not_a_field(text[end:], index)
            break
        fields[index], end = field[1], field.end()
    castling, en_passant, *counters = fields
    for counter in counters:
        if len(counter) > _LONGEST_COUNTER or not 0 <= int(counter) <= MAX_MOVE_COUNTER:
            raise InputError(f"bad FEN: the move counter {quoted(counter)} is not from 0 to {MAX_MOVE_COUNTER:,}")

    board = chess.Board(" ".join([placement[1], turn[1][0].lower(), "-", en_passant.lower(), *counters]))
    _set_castling(board, castling, chess960)
    check_possible(board)
    return board, text[end:].strip()


def check_possible(board: chess.Board) -> None:
    """Refuse a position that no game can reach, as far as the board alone shows."""
    status = board.status()
    for flag, fault in _FAULTS.items():
        if status & flag:
            raise InputError(f"the position cannot arise in play: {fault}")


def _check_not_a_field(rest: str, index: int) -> None:
    """A word with a proper field after it was meant as a field itself, and is not the start of what follows the FEN."""
    word = _PLACEMENT.match(rest)
    if not word:
        return
    if index == 0 and (rest.startswith(" -", word.end()) or word[1].startswith(("KQ", "kq"))):
        raise InputError(f"bad FEN: {quoted(word[1])} is not a set of castling rights")
    if index == 1 and _COUNTER.match(rest, word.end()) and not word[1].isalpha():
        raise InputError(f"bad FEN: {quoted(word[1])} is not an en passant square")


def _check_placement(placement: str) -> None:
    ranks = placement.split("/")
    if len(ranks) != _BOARD_SIZE:
        raise InputError(f"bad FEN: {quoted(placement)} has {len(ranks)} rank{'s' * (len(ranks) > 1)}, not 8")
    for number, rank in zip(range(_BOARD_SIZE, 0, -1), ranks, strict=True):
        if stranger := re.search(r"[^pnbrqkPNBRQK1-8]", rank):
            raise InputError(f"bad FEN: {quoted(stranger[0])} on rank {number} is not a piece or a count from 1 to 8")
        squares = sum(int(symbol) if symbol.isdigit() else 1 for symbol in rank)
        if squares != _BOARD_SIZE:
            raise InputError(f"bad FEN: rank {number}, {quoted(rank)}, has {squares} squares, not 8")
        if re.search(r"\d\d", rank):
            raise InputError(f"bad FEN: rank {number}, {quoted(rank)}, has two digits in a row")


def _set_castling(board: chess.Board, castling: str, chess960: bool) -> None:
    """Board editors leave `KQkq` standing after the king has moved, so rights that nobody could use are dropped."""
    # python-chess wants White's letters first.
    letters = "".join(sorted(castling, key=str.islower))
    board.chess960 = True
    try:
        board.set_castling_fen(letters)
    except ValueError:
        raise InputError(f"bad FEN: {quoted(castling)} is not a set of castling rights") from None
    all_usable = board.clean_castling_rights().bit_count() == len(set(letters))
    names_files = bool(letters.strip("KQkq-"))
    board.chess960 = chess960 or ((all_usable or names_files) and board.has_chess960_castling_rights())
    board.castling_rights = board.clean_castling_rights()
