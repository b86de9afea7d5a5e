"""One position of a file as rows of CSV. This is the job that a worker does."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import chess
from chess.engine import InfoDict

from engine.errors import InputError
from zermelo.api.history import searchable
from zermelo.api.many import Analyser
from zermelo.formats.pgn import GameText
from zermelo.formats.pgn.games import read_game
from zermelo.formats.position_lists import PositionText
from zermelo.formats.records import Place, Skipped

COLUMNS = ("fen", "move", "cp", "mate", "depth", "nodes", "pv", "id")
RANK = "multipv"
# A spreadsheet runs a cell that begins with one of these signs, in either width, as a formula. Where the comma is the
# decimal sign, it may start a cell after a semicolon, a tab or a line break too.
FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?%?|[-+]")


class GamePosition(NamedTuple):
    place: Place
    board: chess.Board
    name: str


class Rows(NamedTuple):
    place: Place
    text: str


Task = PositionText | GamePosition | Skipped


def tasks_of(records: Iterable[PositionText | GameText], chess960: bool) -> Iterator[Task]:
    """A game gives each position of its main line, so that workers share a long game and a stop loses none of it."""
    for record in records:
        if isinstance(record, PositionText):
            yield record
        elif isinstance(parsed := read_game(record), Skipped):
            yield parsed
        else:
            board = parsed.game.board()
            board.chess960 |= chess960
            yield GamePosition(parsed.place, board.copy(), f"game {parsed.number} ply 0")
            for ply, move in enumerate(parsed.game.mainline_moves(), 1):
                board.push(move)
                yield GamePosition(parsed.place, searchable(board, least_plies=0), f"game {parsed.number} ply {ply}")


@dataclass(frozen=True)
class RowMaker:
    analyser: Analyser
    chess960: bool
    ranked: bool  # whether the analyser gives a list of lines
    input_columns: tuple[str, ...]  # of the input's first row, if it is a table

    @property
    def heading(self) -> str:
        names = [*COLUMNS, RANK] if self.ranked else list(COLUMNS)
        for name, _ in _input_cells(self.input_columns, ()):
            while name in names:
                name = f"input_{name}"
            names.append(name)
        return _csv([map(_as_text, names)])

    def __call__(self, task: Task) -> Rows | Skipped:
        if isinstance(task, Skipped):
            return task
        try:
            board, name = task.parse(chess960=self.chess960) if isinstance(task, PositionText) else task[1:]
            found = self.analyser(board)
        except InputError as error:
            return Skipped(task.place, str(error))
        kept = self._kept_cells(task) if isinstance(task, PositionText) else []
        rows = (
            [*_results(board, info), _as_text(name), *[rank] * self.ranked, *map(_as_text, kept)]
            for rank, info in enumerate(found if isinstance(found, list) else [found], 1)
        )
        return Rows(task.place, _csv(rows))

    def _kept_cells(self, row: PositionText) -> list[str]:
        """Matched by name, since tables may have been joined. Cells that have no column in the heading come last."""
        left, kept = _input_cells(row.columns, row.cells), []
        for name, _ in _input_cells(self.input_columns, ()):
            found = next((index for index, (column, _) in enumerate(left) if column == name), None)
            kept.append("" if found is None else left.pop(found)[1])
        return [*kept, *(cell for _, cell in left if cell)]


def _input_cells(columns: tuple[str, ...], cells: tuple[str, ...]) -> list[tuple[str, str]]:
    """A row's headings and cells, without those that the results replace: in a table of ours, the earlier results."""
    replaced = (*COLUMNS, RANK) if columns[: len(COLUMNS)] == COLUMNS else ("fen", "id")
    places = {columns.index(name) for name in replaced if name in columns}
    return [pair for index, pair in enumerate(zip_longest(columns, cells, fillvalue="")) if index not in places]


def _results(board: chess.Board, info: InfoDict) -> list[object]:
    score, line = info["score"].white(), [move.uci() for move in info.get("pv", ())]
    return [board.fen(), "".join(line[:1]), score.score(), score.mate(), info["depth"], info["nodes"], " ".join(line)]


def _as_text(cell: str) -> str:
    return cell if NUMBER.fullmatch(cell) else FORMULA.sub("'", cell)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
