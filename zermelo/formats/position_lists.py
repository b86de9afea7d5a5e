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
from zermelo.formats.tables import Cells, column_key, read_rows
from zermelo.formats.text import FilePath, tidy

_TABLES = {Kind.TABLE, Kind.PUZZLE_TABLE}
# A file whose first positions are damaged is not recognised as EPD, so plain text is tried too.
_KINDS = {Kind.EPD, Kind.PERFT, Kind.PGN, Kind.OTHER, *_TABLES}


class PositionText(NamedTuple):
    """A line of EPD, or a row of a table with the names of its columns. No column is without a cell."""

    place: Place
    line: str = ""
    columns: Cells = ()
    cells: Cells = ()

    @property
    def name(self) -> str:
        return self.cell("id") or self.cell("puzzleid")

    def cell(self, key: str) -> str:
        """Empty if there is no such column."""
        return next((tidy(self.cells[at]) for at, column in enumerate(self.columns) if column_key(column) == key), "")

    def parse(self, *, chess960: bool = False) -> tuple[chess.Board, str]:
        """The position, with any moves that led to it on its stack, and its id."""
        if not (text := self.line or self.cell("fen")):
            raise InputError("the row's fen cell is empty")
        if self.columns and not is_epd(text):
            return parse_position(text, chess960=chess960), self.name
        epd = parse_epd(text, self.place, chess960=chess960)
        return epd.board, self.name or epd.operand("id")


def open_positions(path: FilePath, *, encoding: str | None = None) -> TextFile:
    return open_text(path, _KINDS, "positions as EPD, FENs or CSV, or games as PGN", encoding)


def records_in(file: TextFile) -> Iterator[PositionText | GameText]:
    return until_cut(split_games(file.lines, file.name) if file.kind is Kind.PGN else positions_in(file))


def positions_in(file: TextFile) -> Iterator[PositionText]:
    if file.kind in _TABLES:
        for number, columns, cells in read_rows(file.raw_lines):
            yield PositionText(Place(file.name, number), columns=columns, cells=cells)
    else:
        for line in file.lines:
            if looks_like_position(line.text):
                yield PositionText(Place(file.name, line.number), line.text)
