"""The records of a file of positions, unparsed so that workers can share the parsing: EPD, FENs, CSV or PGN."""

from collections.abc import Iterator
from typing import NamedTuple

from zermelo.formats.epd import looks_like_position
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.pgn_tokens import GameText, split_games
from zermelo.formats.records import Place
from zermelo.formats.tables import DELIMITERS, PLACEMENT, cells_of, headings
from zermelo.formats.text import FilePath, is_remark

# A table whose first column is not the FEN has no sign to be known by, so plain text gets its chance.
_KINDS = {Kind.EPD, Kind.PERFT, Kind.PUZZLE_TABLE, Kind.PGN, Kind.OTHER}


class PositionText(NamedTuple):
    """A line for `parse_epd`, and the name that a table gives it."""

    place: Place
    text: str
    name: str = ""


def open_positions(path: FilePath) -> TextFile:
    return open_text(path, _KINDS, "positions as EPD, FENs or CSV, or games as PGN")


def records_in(file: TextFile) -> Iterator[PositionText | GameText]:
    return split_games(file.lines, file.name) if file.kind is Kind.PGN else _positions(file)


def _positions(file: TextFile) -> Iterator[PositionText]:
    """After a row of headings with `fen` among them, lines are rows of a table."""
    columns = ["id", "fen"] if file.kind is Kind.PUZZLE_TABLE else []
    for number, text in file.lines:
        place = Place(file.name, number)
        if not columns and looks_like_position(text):
            yield PositionText(place, text)
        elif not is_remark(text.lstrip(DELIMITERS)) and any(cells := cells_of(text)):
            if len(cells) > 1 and "fen" in (names := headings(cells)):
                columns = names
            elif columns:
                yield _from_row(place, cells, columns)


def _from_row(place: Place, cells: list[str], columns: list[str]) -> PositionText:
    # Tidying a line drops leading empty cells when tabs separate them, so columns count from the FEN's.
    expected = columns.index("fen")
    found = max((index for index, cell in enumerate(cells[: expected + 1]) if PLACEMENT.match(cell)), default=expected)
    row = dict(zip(columns[expected - found :], cells, strict=False))
    return PositionText(place, row.get("fen", ""), row.get("id") or row.get("puzzleid", ""))
