"""A game's main line as the core's moves. Training reads whole databases, and needs nothing else of a game's text."""

from array import array
from itertools import takewhile
from typing import NamedTuple

from engine.board import START_FEN, Board
from engine.errors import InputError
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.pgn._san import play_words
from zermelo.formats.pgn.games import read_game
from zermelo.formats.pgn.splitter import GameText, TokenType
from zermelo.formats.records import Skipped

_PLAIN = {TokenType.MOVES, TokenType.WORD, TokenType.NUMBER, TokenType.GLYPH}
_START = Board()  # Parsing its FEN takes longer than replaying a game, so it is copied.


class MainLine(NamedTuple):
    moves: "array[int]"
    fen: str = START_FEN
    chess960: bool = False

    def board(self) -> Board:
        """A new board, before the first move."""
        return _START.copy() if self.fen == START_FEN and not self.chess960 else Board(self.fen, self.chess960)


def main_line(text: GameText) -> MainLine | Skipped:
    if (moves := _plain_moves(text)) is not None:
        return MainLine(array("H", moves))
    record = read_game(text)
    if isinstance(record, Skipped):
        return record
    start = record.game.board()
    try:
        board = Board(start.fen(), start.chess960)
        line = MainLine(array("H"), board.fen(), start.chess960)
        for move in takewhile(bool, record.game.mainline_moves()):  # what follows a null move is analysis
            line.moves.append(board.parse_move(move.uci()))
            board.push(line.moves[-1])
    except InputError as error:
        return text.skipped(error)
    return line


def _plain_moves(text: GameText) -> list[int] | None:
    """The moves of a game as a database exports it. None leaves any other to the reader that knows every spelling."""
    if text.fault or text.warnings or "FEN" in text.tags or text.tags.get("Variant", "Standard") != "Standard":
        return None
    words = []
    for kind, piece, _ in text.pieces:
        if kind in _PLAIN:
            words += piece.split()
        elif kind not in (TokenType.COMMENT, TokenType.RESULT) or "{" in piece:
            return None
    return play_words(_START.copy(), words) if len(words) <= MAX_GAME_PLIES else None
