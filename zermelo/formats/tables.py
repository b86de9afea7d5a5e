"""Tables of positions, as spreadsheets save them: CSV with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, tee

from zermelo.formats.limits import MAX_LINE_CHARACTERS
from zermelo.formats.text import NumberedLine, is_blank_or_comment, tidy

Cells = tuple[str, ...]

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a table of one column.
_NOT_TEXT = str.maketrans("", "", "\0\x1a\ufeff" + _NO_DELIMITER)
_FEN = re.compile(r"(?:[a-z0-9]{1,9}/){7}[a-z0-9]{1,9}\s", re.IGNORECASE)
_HEADER_LIKE_A_COMMENT = re.compile(r'\s*(?:#(?! )|# *[,;\t|]|;+"?\w)')  # Such as `#,fen` and `;fen`.
_UCI_MOVES = re.compile(r"(?:(?:[a-h][1-8]){2}[nbrq]?\s*)+")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def layout_of(line: str) -> tuple[str, Cells] | None:
    """The delimiter and the columns of the table that begins with this line, if one does.

    That is a header with a column `fen`, or else a row with a FEN after an id.
    """
    line = line.translate(_NOT_TEXT)
    is_comment = is_blank_or_comment(line.strip())
    if is_comment and not _HEADER_LIKE_A_COMMENT.match(line):
        return None
    for delimiter in (_NO_DELIMITER, *_DELIMITERS):
        cells = _cells(line, delimiter)
        if _is_header(cells):
            return delimiter, tuple(map(str.strip, cells))
    if _FEN.match(line.lstrip(' \t"')) or (is_comment and not re.match(r"#\w", line)):
        return None
    for delimiter in _DELIMITERS:
        cells = [cell.strip() for cell in _cells(line, delimiter)]
        if fen := next((index for index, cell in enumerate(cells) if _FEN.match(cell)), 0):
            names = {fen - 1: "id", fen: "fen"}
            if _UCI_MOVES.fullmatch("".join(cells[fen + 1 : fen + 2])):
                names[fen + 1] = "moves"
            return delimiter, tuple(names.get(index, f"column {index + 1}") for index in range(len(cells)))
    return None


def read_rows(lines: Iterator[NumberedLine]) -> Iterator[tuple[int, Cells, Cells]]:
    """The line, columns and cells of each row that is not empty. Titles above the table are passed over.

    A quoted cell may hold line breaks. A stray quote ends with its line, and does not swallow the next rows.
    """
    layout = None
    while first := next(lines, None):
        if not (layout := layout or layout_of(first.text)):
            continue
        delimiter, columns = layout
        lines, ahead = tee(lines)
        texts = (line.text.translate(_NOT_TEXT) + "\n" for line in chain([first], ahead))
        try:
            cells = next(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
            lines = ahead
        except csv.Error:
            cells = _cells(first.text.translate(_NOT_TEXT), delimiter)
        if _is_header(cells):  # Also where two tables were joined.
            layout = delimiter, tuple(map(str.strip, cells))
        elif any(map(str.strip, cells)):
            yield first.number, columns, (*cells, *[""] * (len(columns) - len(cells)))


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _is_header(cells: list[str]) -> bool:
    names_fen = any("fen" in cell.lower() and column_key(cell) == "fen" for cell in cells)
    return names_fen and not any(map(_FEN.match, cells))


def column_key(column: str) -> str:
    """A heading without its case and spacing."""
    return re.sub(r"[\s_#:-]", "", tidy(column)).lower()
