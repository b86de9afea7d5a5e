"""Tables of positions, as spreadsheets save them: CSV with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from typing import NamedTuple

from zermelo.formats.limits import MAX_LINE_CHARACTERS
from zermelo.formats.records import Place
from zermelo.formats.text import NumberedLine, is_blank_or_comment, tidy

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a table of one column.
_NOT_TEXT = str.maketrans("", "", "\0\x1a\ufeff" + _NO_DELIMITER)
_FEN = re.compile(r"(?:[a-z0-9]{1,9}/){7}[a-z0-9]{1,9}\s", re.IGNORECASE)
_HEADER_LIKE_A_COMMENT = re.compile(r'\s*(?:#(?! )|# *[,;\t|]|;+"?\w)')  # Such as `#,fen` and `;fen`.
_UCI_MOVES = re.compile(r"(?:(?:[a-h][1-8]){2}[nbrq]?\s*)+")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


class Layout(NamedTuple):
    """A table's delimiter and the names of its columns, as its first line shows them."""

    delimiter: str
    columns: tuple[str, ...]

    @property
    def holds_puzzles(self) -> bool:
        return "moves" in map(_key, self.columns)


class Row(NamedTuple):
    """A row's cells as they are written, and the names of its table's columns. No column is without a cell."""

    place: Place
    columns: tuple[str, ...]
    cells: tuple[str, ...]

    def get(self, *names: str) -> str:
        """The tidy cell of the first of these columns that the table has, whatever the heading's case and spacing."""
        keys = list(map(_key, self.columns))
        return next((tidy(self.cells[keys.index(name)]) for name in names if name in keys), "")


def layout_of(line: str) -> Layout | None:
    """The table that begins with this line: a header with a column `fen`, or else a row with a FEN after an id."""
    line = line.translate(_NOT_TEXT)
    is_comment = is_blank_or_comment(line.strip())
    if is_comment and not _HEADER_LIKE_A_COMMENT.match(line):
        return None
    for delimiter in (_NO_DELIMITER, *_DELIMITERS):
        cells = _cells(line, delimiter)
        if _is_header(cells):
            return Layout(delimiter, tuple(map(str.strip, cells)))
    if _FEN.match(line.lstrip(' \t"')) or (is_comment and not re.match(r"#\w", line)):
        return None
    for delimiter in _DELIMITERS:
        cells = [cell.strip() for cell in _cells(line, delimiter)]
        if fen := next((index for index, cell in enumerate(cells) if _FEN.match(cell)), 0):
            names = {fen - 1: "id", fen: "fen"}
            if _UCI_MOVES.fullmatch("".join(cells[fen + 1 : fen + 2])):
                names[fen + 1] = "moves"
            return Layout(delimiter, tuple(names.get(index, f"column {index + 1}") for index in range(len(cells))))
    return None


def read_rows(lines: Iterable[NumberedLine], file: str) -> Iterator[Row]:
    """The rows that are not empty, all by the first line's delimiter. Titles above the table are passed over."""
    rest = iter(lines)
    for first in rest:
        if layout := layout_of(first.text):
            break
    else:
        return
    columns = layout.columns
    for number, cells in _records(chain([first], rest), layout.delimiter):
        if _is_header(cells):  # Also where two tables were joined.
            columns = tuple(map(str.strip, cells))
        elif any(map(str.strip, cells)):
            yield Row(Place(file, number), columns, (*cells, *[""] * (len(columns) - len(cells))))


def _records(lines: Iterator[NumberedLine], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """A quoted cell may hold line breaks. A stray quote ends with its line, and does not swallow the next rows."""
    while first := next(lines, None):
        lines, ahead = tee(lines)
        texts = (line.text.translate(_NOT_TEXT) + "\n" for line in chain([first], ahead))
        try:
            cells = next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
            lines = ahead
        except csv.Error:
            cells = _cells(first.text.translate(_NOT_TEXT), delimiter)
        yield first.number, cells


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _is_header(cells: list[str]) -> bool:
    return any("fen" in cell.lower() and _key(cell) == "fen" for cell in cells) and not any(map(_FEN.match, cells))


def _key(column: str) -> str:
    return re.sub(r"[\s_#:-]", "", tidy(column)).lower()
