"""A file's positions as rows of CSV. Reading, searching and writing a record are one job for a worker."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple, cast

import chess
from chess.engine import InfoDict

from engine.errors import InputError
from zermelo.api.history import searchable
from zermelo.api.many import Analyser
from zermelo.formats.epd import parse_epd
from zermelo.formats.pgn import parse_game
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.position_lists import PositionText
from zermelo.formats.records import Skipped

HEADING = "fen,move,cp,mate,depth,nodes,pv,id\n"
# A spreadsheet runs a cell that begins with one of these, in either width, as a formula.
FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


class Labels(NamedTuple):
    """What became of one record."""

    rows: str
    positions: int
    slips: Sequence[str] = ()


def label(analyser: Analyser, chess960: bool, record: PositionText | GameText) -> Labels | Skipped:
    """A row for a position, or for each position of a game's main line."""
    try:
        if isinstance(record, PositionText):
            epd = parse_epd(record.text, record.place, chess960=chess960)
            return Labels(_row(analyser, epd.board, record.name or epd.operand("id")), 1)
        return _label_game(analyser, chess960, record)
    except InputError as error:
        return Skipped(record.place, str(error))


def _label_game(analyser: Analyser, chess960: bool, text: GameText) -> Labels | Skipped:
    record = parse_game(text)
    if isinstance(record, Skipped):
        return record
    board = record.game.board()
    board.chess960 |= chess960
    rows = [_row(analyser, board, f"game {record.number} ply 0")]
    for ply, move in enumerate(record.game.mainline_moves(), 1):
        board.push(move)
        rows.append(_row(analyser, searchable(board), f"game {record.number} ply {ply}"))
    return Labels("".join(rows), len(rows), record.slips)


def _row(analyser: Analyser, board: chess.Board, name: str) -> str:
    info = cast(InfoDict, analyser(board))
    score, line = info["score"].white(), [move.uci() for move in info.get("pv", ())]
    cells = [board.fen(), line[0] if line else "", score.score(), score.mate(), info["depth"], info["nodes"]]
    row = io.StringIO()
    csv.writer(row, lineterminator="\n").writerow([*cells, " ".join(line), _as_text(name)])
    return row.getvalue()


def _as_text(cell: str) -> str:
    """Where the comma is the decimal sign, a spreadsheet may start a cell after a semicolon or a tab too."""
    parts = cell.replace("\t", " ").split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_SIGNS) else part for part in parts)
