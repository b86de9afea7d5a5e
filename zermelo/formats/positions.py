"""A POSITION argument: a FEN, moves from the start, or a FEN and then moves."""

import re

import chess

from engine.errors import InputError, quoted
from zermelo.formats.fen import split_fen
from zermelo.formats.pgn.games import read_game, replay, without_null_moves
from zermelo.formats.pgn.splitter import split_text
from zermelo.formats.records import Skipped
from zermelo.formats.text import plain_symbols, tidy

# The words of UCI's `position` command are allowed, since people copy positions from engine logs.
_PREAMBLE = re.compile(r"(?:position\b\s*)?(?:(?:startpos|start)\b\s*|fen\b:?\s*)?", re.IGNORECASE)
_MOVES_KEYWORD = re.compile(r"[;,]?\s*(?:moves\b:?)?", re.IGNORECASE)
_EPD_OPERATIONS = re.compile(r"(?:bm|am|dm|id|ce|pv|c\d|acd|hmvc|fmvn)\s.*;|(?:bm|am|dm|id)\s|;\s*d\d+\s", re.I)
_RANKS = re.compile(r"[^\s/]*/[^\s/]*/[^\s/]*/")


def parse_position(text: str, *, chess960: bool = False) -> chess.Board:
    """The position meant, with the moves that led to it on its stack. Empty text is the start position."""
    return _end_of_game(text, chess960) if tidy(text).startswith("[") else _fen_and_moves(text, chess960)


def is_epd(text: str) -> bool:
    """Whether a FEN is followed by operations."""
    return bool(_RANKS.match(text) and _EPD_OPERATIONS.search(text))


def _end_of_game(pgn: str, chess960: bool) -> chess.Board:
    games = list(split_text(pgn, "the position"))
    if len(games) != 1:
        raise InputError(f"a position given as PGN must be one game, not {len(games)}")
    if chess960:
        games[0].tags.setdefault("Variant", "Chess960")
    record = read_game(games[0])
    if isinstance(record, Skipped):
        raise InputError(str(record))
    return without_null_moves(record.game.end().board())


def _fen_and_moves(typed: str, chess960: bool) -> chess.Board:
    typed = plain_symbols(tidy(typed)).strip("\"' ")
    text = _PREAMBLE.sub("", typed, count=1)
    if _RANKS.match(text) or "fen" in typed.removesuffix(text).lower():
        board, text = split_fen(text, chess960=chess960)
        if _EPD_OPERATIONS.match(text):
            return board
    else:
        board = chess.Board(chess960=chess960)
        if typed and not _MOVES_KEYWORD.sub("", text, count=1).strip() and "start" not in typed.lower():
            raise InputError(f"{quoted(typed)} is not a move or a FEN")
    return replay(board, _MOVES_KEYWORD.sub("", text, count=1))
