"""Finding a FEN in a line, for the engine's reader, and why a position cannot arise."""

import re

import chess

from engine.board.fen import MAX_COUNTER, Setup
from engine.errors import InputError, quoted
from zermelo.formats.text import plain_symbols, tidy

_WORD = r'[^\s;,"]++'
_END = r'(?![^\s;,"])'
_NUMBER = rf"-?[0-9]+{_END}"
# Only where the FEN ends is decided here. A word with a proper field after it was meant as a field itself.
_FIELDS = re.compile(
    rf"""\s*({_WORD})? (?:\s+({_WORD})
    (?:\s+((?:-|[KQkqA-Ha-h]{{1,4}}){_END} | (?=KQ|kq){_WORD} | {_WORD}(?=\ -))
    (?:\s+((?:-|[a-hA-H][1-8]){_END} | (?![^\W\d_]+{_END}){_WORD}(?=\s+{_NUMBER}))
    (?:\s+({_NUMBER}) (?:\s+({_NUMBER}))? )? )? )? )?""",
    re.VERBOSE,
)
_SIDES = {"white": "w", "black": "b"}
_LONGEST_COUNTER = 20

_FAULTS = {
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.STATUS_INVALID_EP_SQUARE: "no pawn can just have passed the en passant square",
    chess.STATUS_IMPOSSIBLE_CHECK: "no move can have given this check",
}


def parse_fen(text: str, *, chess960: bool = False) -> chess.Board:
    """The position of a FEN. Chess960 is also recognised from the castling rights."""
    board, rest = split_fen(plain_symbols(tidy(text)), chess960=chess960)
    if rest.strip(" ;"):
        raise InputError(f"bad FEN: {quoted(rest)} is not a valid field here")
    return board


def split_fen(text: str, *, chess960: bool = False) -> tuple[chess.Board, str]:
    """The position at the start of the text, and what follows it. The fields after the side to move are optional."""
    found = _FIELDS.match(text)
    assert found is not None
    fields = [field for field in found.groups() if field]
    if len(fields) > 1:
        fields[1] = _SIDES.get(fields[1].lower(), fields[1])
        fields += ["-"] * (4 - len(fields))
    for counter in fields[4:]:
        if len(counter) > _LONGEST_COUNTER or not 0 <= int(counter) <= MAX_COUNTER:
            raise InputError(f"bad FEN: the move counter {quoted(counter)} is not from 0 to {MAX_COUNTER:,}")
    board = _board(Setup(" ".join(fields), chess960=True))
    if max(sum(map(str.isupper, fields[2])), sum(map(str.islower, fields[2]))) > 2:
        raise InputError(f"bad FEN: {quoted(fields[2])} gives a side more than two castling rights")
    # Board editors leave `KQkq` standing after the king has moved, and such stale rights do not make it Chess960.
    meant = board.castling_rights.bit_count() == len(set(fields[2])) or bool(fields[2].strip("KQkq-"))
    board.chess960 = chess960 or (meant and board.has_chess960_castling_rights())
    board.castling_rights = board.clean_castling_rights()
    if fault := _fault(board):
        raise InputError(f"the position cannot arise in play: {fault}")
    return board, text[found.end() :].strip()


def _fault(board: chess.Board) -> str | None:
    """Why no game can reach the position, if the board shows it. python-chess 1.11 and 2 must agree here."""
    if not board.occupied:
        return "the board is empty"
    kings = [(board.kings & side).bit_count() for side in board.occupied_co]
    if kings != [1, 1]:
        return "a king is missing" if 0 in kings else "a side has more than one king"
    status = board.status()
    # Of two checks one is discovered, and so comes from a line piece.
    if (board.checkers_mask() & (board.pawns | board.knights)).bit_count() > 1:
        status |= chess.STATUS_IMPOSSIBLE_CHECK
    for flag, fault in _FAULTS.items():
        if flag in status:
            return fault
    if any(_pawns_needed(board, side) > len(chess.FILE_NAMES) for side in board.occupied_co):
        return "a side has more pieces than promotions can give"
    return None


def _pawns_needed(board: chess.Board, side: chess.Bitboard) -> int:
    """One for each pawn, and one for each piece beyond those that a side starts with."""
    light, dark = board.bishops & chess.BB_LIGHT_SQUARES, board.bishops & chess.BB_DARK_SQUARES
    at_start = ((board.pawns, 0), (board.knights, 2), (light, 1), (dark, 1), (board.rooks, 2), (board.queens, 1))
    return sum(max(0, (pieces & side).bit_count() - count) for pieces, count in at_start)


def _board(setup: Setup) -> chess.Board:
    board = chess.Board.empty(chess960=True)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = setup.kinds
    board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK] = setup.colours
    board.occupied = sum(setup.colours)
    board.turn, board.castling_rights, board.ep_square = setup.white_to_move, setup.castling_rooks, setup.en_passant
    board.halfmove_clock, board.fullmove_number = setup.halfmove_clock, max(1, setup.fullmove_number)
    return board
