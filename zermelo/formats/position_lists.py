"""The records of a file of positions, unparsed so that workers can share the parsing: EPD, FENs, CSV or PGN."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from engine.errors import InputError
from zermelo.formats.epd.lines import looks_like_position, parse_epd
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.pgn.splitter import GameText, split_games
from zermelo.formats.positions import is_epd, parse_position
from zermelo.formats.records import Place
from zermelo.formats.session import until_cut
from zermelo.formats.tables import read_rows
from zermelo.formats.text import FilePath

_TABLES = {Kind.TABLE, Kind.PUZZLE_TABLE}
# A file whose first positions are damaged has no sign to be known by, so plain text gets its chance.
_KINDS = {Kind.EPD, Kind.PERFT, Kind.PGN, Kind.OTHER, *_TABLES}


class PositionText(NamedTuple):
    """A line of EPD, or a table's `fen` cell with its id and the whole row."""

    place: Place
    text: str
    name: str = ""
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()

    def parse(self, *, chess960: bool = False) -> tuple[chess.Board, str]:
        """The position, with any moves that led to it on its stack, and its id."""
        if not self.text:
            raise InputError("the row's fen cell is empty")
        if self.columns and not is_epd(self.text):
            return parse_position(self.text, chess960=chess960), self.name
        epd = parse_epd(self.text, self.place, chess960=chess960)
        return epd.board, self.name or epd.operand("id")


def open_positions(path: FilePath, *, encoding: str | None = None) -> TextFile:
    return open_text(path, _KINDS, "positions as EPD, FENs or CSV, or games as PGN", encoding)


def records_in(file: TextFile) -> Iterator[PositionText | GameText]:
    return until_cut(split_games(file.lines, file.name) if file.kind is Kind.PGN else positions_in(file))


def positions_in(file: TextFile) -> Iterator[PositionText]:
    if file.kind in _TABLES:
        for row in read_rows(file.raw_lines, file.name):
            yield PositionText(row.place, row.get("fen"), row.get("id", "puzzleid"), row.columns, row.cells)
    else:
        for line in file.lines:
            if looks_like_position(line.text):
                yield PositionText(Place(file.name, line.number), line.text)
