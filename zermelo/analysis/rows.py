"""One position of a file as rows of CSV. This is the job that a worker does."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

import chess
from chess.engine import InfoDict

from engine.errors import InputError
from zermelo.api.history import searchable
from zermelo.api.many import Analyser
from zermelo.formats.pgn import parse_game, report_slips
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.position_lists import PositionText
from zermelo.formats.records import Place, Skipped

COLUMNS = ("fen", "move", "cp", "mate", "depth", "nodes", "pv", "id")
# A spreadsheet runs a cell that begins with one of these signs, in either width, as a formula. Where the comma is the
# decimal sign, it may start a cell after a semicolon, a tab or a line break too.
FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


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
        elif isinstance(parsed := parse_game(record), Skipped):
            yield parsed
        else:
            report_slips(parsed)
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

    @property
    def heading(self) -> str:
        return _csv([COLUMNS])

    def __call__(self, task: Task) -> Rows | Skipped:
        if isinstance(task, Skipped):
            return task
        try:
            board, name = task.parse(chess960=self.chess960) if isinstance(task, PositionText) else task[1:]
            info = cast(InfoDict, self.analyser(board))
        except InputError as error:
            return Skipped(task.place, str(error))
        return Rows(task.place, _csv([[*_results(board, info), _as_text(name)]]))


def _results(board: chess.Board, info: InfoDict) -> list[object]:
    score, line = info["score"].white(), [move.uci() for move in info.get("pv", ())]
    return [board.fen(), "".join(line[:1]), score.score(), score.mate(), info["depth"], info["nodes"], " ".join(line)]


def _as_text(cell: str) -> str:
    return FORMULA.sub("'", cell)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
