"""Telling what a text file holds from its first lines, whatever its name says."""

import enum
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from engine.errors import InputError
from zermelo.formats.text import FilePath, NumberedLine, is_remark, name_of, plain_symbols, read_lines

_LINES_TO_LOOK_AT = 500
_CHARACTERS_TO_LOOK_AT = 1_000_000
_START_OF_LINE = 2000


class Kind(enum.Enum):
    """What a file holds. The value is how an error describes it."""

    PGN = "a PGN file of games"
    EPD = "an EPD file of positions"
    PERFT = "a perft suite"
    PUZZLE_TABLE = "a CSV file of puzzles"
    MARKUP = "an HTML or XML page"
    RTF = "an RTF document (save it as plain text)"
    JSON = "a JSON file"
    OTHER = "text without chess positions or games"


_PLACEMENT = r"(?:[a-z0-9]{1,9}/){7}[a-z0-9]{1,9}"
_CELL_END = r'"?\s*(?:[,;\t|]|$)'
_PUZZLE_HEADING = rf"(?=.*\bfen{_CELL_END}).*\bmoves{_CELL_END}"
_PUZZLE_ROW = rf'[^/]*[,;\t|]\s*"?{_PLACEMENT}[^,;\t|]*[,;\t|]\s*"?[a-h][1-8]'
_SIGNS = {
    Kind.MARKUP: r"<(?:!doctype|html|\?xml)",
    Kind.RTF: r"\{\\rtf",
    Kind.JSON: r'(?:\[\s*)?\{\s*"[^"]*"\s*:',
    Kind.PGN: r'\[\s*\w+\s*"|\d+\s*\.[. ]*(?:[a-z]?[a-h]?[1-8]?[x-]?[a-h][1-8](?![\w/]*/)|[o0]-[o0])',
    Kind.PERFT: rf'epd\s+{_PLACEMENT}|"?{_PLACEMENT}[^"]*[;,\s]\s*(?:d|perft\s*)\d+[\s:=]+\d[\d,_]*\s*(?:;|"?$)',
    Kind.PUZZLE_TABLE: f"{_PUZZLE_HEADING}|{_PUZZLE_ROW}",
    Kind.EPD: rf'(?:\d+[.):]?\s+)?(?:(?:fen|epd):?\s+)?"?{_PLACEMENT}',
}
_PATTERNS = {kind: re.compile(sign, re.IGNORECASE) for kind, sign in _SIGNS.items()}


@dataclass(frozen=True)
class TextFile:
    """An open file: its name as the user gave it, its kind, and all its lines, to be read once."""

    name: str
    kind: Kind
    lines: Iterator[NumberedLine]


def open_text(path: FilePath, accepted: Collection[Kind], expected: str) -> TextFile:
    """Open a file of one of the accepted kinds, or say what it is and what was expected."""
    name = name_of(path)
    lines = read_lines(path, expected)
    kind, seen = _recognise(lines)
    if not any(line.text for line in seen):
        raise InputError(f"{name} is empty; expected {expected}")
    if kind not in accepted:
        raise InputError(f"{name} is {kind.value}; expected {expected}")
    return TextFile(name, kind, chain(seen, lines))


def _recognise(lines: Iterator[NumberedLine]) -> tuple[Kind, list[NumberedLine]]:
    seen: list[NumberedLine] = []
    characters = 0
    for line in lines:
        if is_remark(line.text) and seen and is_remark(seen[-1].text) and seen[-1].text:
            continue  # A preamble of any length costs no memory.
        if line.text or (seen and seen[-1].text):
            seen.append(line)
        if not is_remark(line.text):
            start = plain_symbols(line.text[:_START_OF_LINE])
            for kind, pattern in _PATTERNS.items():
                if pattern.match(start):
                    return kind, seen
        characters += len(line.text)
        if len(seen) >= _LINES_TO_LOOK_AT or characters >= _CHARACTERS_TO_LOOK_AT:
            break
    return Kind.OTHER, seen
