"""EPD lines: a position of four or six fields, then operations such as `bm Qg6; id "x";`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import chess

from engine.errors import InputError
from zermelo.formats.fen import parse_fen, split_fen
from zermelo.formats.limits import MAX_RECORD_CHARACTERS
from zermelo.formats.pgn import replay
from zermelo.formats.records import Place
from zermelo.formats.text import is_blank_or_comment, plain_symbols

_LABEL = re.compile(r"(?:\d+[.):]?\s+)?(?:(?:position fen|fen|epd):?\s+)?", re.IGNORECASE)
# Looser than a FEN, so that a damaged position is reported and not taken for a title.
_POSITION_LIKE = re.compile(
    r"""(?:^|[\s"])(?=\S*[pnbrqk])(?:[pnbrqk1-8]+/){2}  # the first ranks of a FEN
    | ^\S*/\S*\s+[wb]\s                                # ranks, and the side to move
    | \b[abd]m\s.*; | ;\s*d\d+\s+\d                     # a solution, or a count""",
    re.IGNORECASE | re.VERBOSE,
)
_START_OF_LINE = 300
# The standard has no escapes, but python-chess writes \" and \\. They count where the string then ends as one should.
_ESCAPED_STRING = r'"(?:\\.|[^"\\])*+"(?=[\s,]*+(?:;|$)|\s++")'
_STRING = rf'{_ESCAPED_STRING}|"[^"]*+"'
_OPERATION = re.compile(rf"(?:{_STRING}|[^;])++")
# Where semicolons are missing, an operation begins at one of the standard's opcodes. `c3` alone could be a move.
_NEXT_OPCODE = re.compile(rf'{_STRING}|(\s(?=(?:[abdps]m|id|ce|pv|ac[dns]|hmvc|fmvn)\s|c\d\s+"))', re.IGNORECASE)
_FREE_TEXT = re.compile(r'[\s,-]*(?:id|c\d|eco|nic)[\s:=]++[^"]', re.IGNORECASE)
_TRAILING_COMMENT = re.compile(r'\s(?:#(?![-+]?\d)|//)[^"]*$')
_OPCODE = re.compile(r"([^\s:=]*)[\s:=]*(.*)")


@dataclass(frozen=True)
class Epd:
    """A position and its operations. Opcodes are in lower case, and operands have lost their quotes."""

    place: Place
    board: chess.Board
    operations: list[tuple[str, str]]

    def operand(self, opcode: str) -> str:
        """All that the line gives for an opcode; empty if it gives nothing."""
        return " ".join(operand for name, operand in self.operations if name == opcode)


def looks_like_position(text: str) -> bool:
    """Whether a tidy line is meant as a position, valid or not, and is no title or comment."""
    return not is_blank_or_comment(text) and bool(_POSITION_LIKE.search(text[:_START_OF_LINE]))


def parse_epd(text: str, place: Place, *, chess960: bool = False) -> Epd:
    """One line's position and operations. Moves after the word `moves` are played, as in a POSITION."""
    if len(text) > MAX_RECORD_CHARACTERS:
        raise InputError(f"the record is longer than {MAX_RECORD_CHARACTERS:,} characters")
    text = plain_symbols(text)
    if text.startswith('"') and text.endswith('"'):  # A spreadsheet has saved the line as one cell.
        text = text[1:-1].replace('""', '"')
    board, rest = split_fen(_LABEL.sub("", text, count=1), chess960=chess960)
    parts = (_OPCODE.match(part.lstrip(" \t,-").rstrip(" \t,")) for part in _operations(rest))
    epd = Epd(place, board, [(part[1].lower(), _unquoted(part[2])) for part in parts if part and part[1]])
    if epd.operand("hmvc") or epd.operand("fmvn"):
        counters = f"{epd.operand('hmvc') or board.halfmove_clock} {epd.operand('fmvn') or board.fullmove_number}"
        board = parse_fen(f"{board.epd()} {counters}", chess960=board.chess960)
    return replace(epd, board=replay(board, epd.operand("moves")) if epd.operand("moves") else board)


def _operations(text: str) -> Iterator[str]:
    text = _TRAILING_COMMENT.sub("", " " + text)
    for part in _OPERATION.findall(text):
        if ";" in text and _FREE_TEXT.match(part):
            yield part
        else:
            yield from _NEXT_OPCODE.sub(lambda found: "\n" if found[1] else found[0], part).split("\n")


def _unquoted(operand: str) -> str:
    if re.fullmatch(_ESCAPED_STRING, operand):
        return re.sub(r'\\(["\\])', r"\1", operand[1:-1])
    return operand[1:-1] if len(operand) > 1 and operand[0] == operand[-1] == '"' else operand
