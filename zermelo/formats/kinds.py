"""Telling what a text file holds from its first lines, whatever its name says."""

import enum
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from engine.errors import InputError
from zermelo.formats.records import Place
from zermelo.formats.session import warn_once
from zermelo.formats.tables import column_key, layout_of
from zermelo.formats.text import (
    FilePath,
    NumberedLine,
    decoded_lines,
    is_blank_or_comment,
    name_of,
    plain_symbols,
    tidy,
)

_LINES_TO_LOOK_AT = 500
_CHARACTERS_TO_LOOK_AT = 1_000_000
_START_OF_LINE = 2000


class Kind(enum.Enum):
    """What a file holds. The value is how an error describes it."""

    PGN = "a PGN file of games"
    EPD = "an EPD file of positions"
    PERFT = "a perft suite"
    PUZZLE_TABLE = "a CSV file of puzzles"
    TABLE = "a CSV file of positions"
    MARKUP = "an HTML or XML page"
    RTF = "an RTF document (save it as plain text)"
    JSON = "a JSON file"
    BINARY = "a binary file"
    EMPTY = "empty"
    OTHER = "text without chess positions or games"


_PLACEMENT = r"(?:[a-z0-9]{1,9}/){7}[a-z0-9]{1,9}"
_SIGNATURES = {
    Kind.MARKUP: r"<(?:!doctype|html|\?xml)",
    Kind.RTF: r"\{\\rtf",
    Kind.JSON: r'(?:\[\s*)?\{\s*"[^"]*"\s*:',
    Kind.PGN: r'\[\s*\w+\s*"|\d+\s*\.[. ]*(?:[a-z]?[a-h]?[1-8]?[x-]?[a-h][1-8](?![\w/]*/)|[o0]-[o0])',
    Kind.PERFT: rf'epd\s+{_PLACEMENT}|"?{_PLACEMENT}[^"]*[;,\s]\s*(?:d|perft\s*)\d+[\s:=]+\d[\d,_]*\s*(?:;|"?$)',
    Kind.EPD: rf'(?:\d+[.):]?\s+)?(?:(?:fen|epd):?\s+)?"?{_PLACEMENT}',
}
_PATTERNS = {kind: re.compile(signature, re.IGNORECASE) for kind, signature in _SIGNATURES.items()}
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x19]")


@dataclass(frozen=True)
class TextFile:
    """An open file: its name as the user gave it, its kind, and all its lines as written, to be read once."""

    name: str
    kind: Kind
    raw_lines: Iterator[NumberedLine]

    @property
    def lines(self) -> Iterator[NumberedLine]:
        """The same lines, tidied."""
        return (NumberedLine(number, tidy(text)) for number, text, _ in self.raw_lines)


def open_text(path: FilePath, accepted: Collection[Kind], expected: str, encoding: str | None = None) -> TextFile:
    """Open a file of one of the accepted kinds, or say what it is and what was expected."""
    name = name_of(path)
    lines = decoded_lines(path, expected, encoding)
    kind, seen = _recognise(lines)
    if kind is Kind.TABLE and kind not in accepted:  # EPD may have a title such as "FEN; counts".
        below, more = _recognise(lines)
        kind, seen = below if below in {Kind.EPD, Kind.PERFT} & set(accepted) else kind, more
    if kind not in accepted:
        raise InputError(f"{name} is {kind.value}; expected {expected}")
    return TextFile(name, kind, _with_encoding_warning(chain(seen, lines), name))


def _with_encoding_warning(lines: Iterator[NumberedLine], file: str) -> Iterator[NumberedLine]:
    for line in lines:
        if not line.is_unicode:
            warn_once(
                f"{Place(file, line.number)}: text that is not Unicode is read as Windows-1252; "
                "if names look wrong, give the file's --encoding, such as windows-1251"
            )
            yield from chain([line], lines)
            return
        yield line


def _recognise(lines: Iterator[NumberedLine]) -> tuple[Kind, list[NumberedLine]]:
    """The kind that the first recognisable line shows, and the lines up to it."""
    seen: list[NumberedLine] = []
    characters, last = 0, ""
    for line in lines:
        text = tidy(line.text)
        if kind := _kind_shown_by(line.text[:_CHARACTERS_TO_LOOK_AT]):
            return kind, [*seen, line]
        # Of a run of comments or blank lines only the first is kept, so that a preamble of any length costs no memory.
        if not (is_blank_or_comment(text) and is_blank_or_comment(last) and bool(text) == bool(last)):
            seen.append(line)
        characters, last = characters + len(text) * (not is_blank_or_comment(text)), text
        if len(seen) >= _LINES_TO_LOOK_AT or characters >= _CHARACTERS_TO_LOOK_AT:
            break
    if any(_CONTROL_CHARACTER.search(line.text) for line in seen):
        return Kind.BINARY, seen
    return Kind.OTHER if seen else Kind.EMPTY, seen


def _kind_shown_by(line: str) -> Kind | None:
    text = plain_symbols(tidy(line[:_START_OF_LINE]))
    kind = next((kind for kind, pattern in _PATTERNS.items() if pattern.match(text)), None)
    if kind in (None, Kind.EPD) and (layout := layout_of(line)):
        return Kind.PUZZLE_TABLE if "moves" in map(column_key, layout[1]) else kind or Kind.TABLE
    return kind
