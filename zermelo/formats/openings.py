"""Opening positions for matches, from EPD, FENs or PGN."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import chess

from engine.errors import InputError
from zermelo.formats.kinds import Kind, open_text
from zermelo.formats.pgn.games import read_game
from zermelo.formats.pgn.splitter import GameText
from zermelo.formats.position_lists import PositionText, records_in
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.text import FilePath


@dataclass(frozen=True)
class Opening:
    """A position to play on from. The moves of a PGN opening are on the board's stack."""

    place: Place
    board: chess.Board


Unparsed = Callable[[], Iterator[Opening | Skipped]]
"""The text of one record. Calling it parses it."""


def read_openings(
    path: FilePath, parsed: float = math.inf, *, chess960: bool = False, encoding: str | None = None
) -> Iterator[Opening | Skipped | Unparsed]:
    """Stream the openings of a file. Only the first `parsed` are parsed, since that takes far longer than reading."""
    file = open_text(path, {Kind.EPD, Kind.PERFT, Kind.TABLE, Kind.PGN}, "openings as EPD, FENs, CSV or PGN", encoding)
    texts = (partial(_parse, record, chess960) for record in records_in(file))
    records = (next(text()) if count < parsed else text for count, text in enumerate(texts))
    return at_least_one(records, file.name, "openings")


def _parse(text: PositionText | GameText, chess960: bool) -> Iterator[Opening | Skipped]:
    try:
        if isinstance(text, GameText):
            yield _from_game(text, chess960)
        else:
            yield _playable(text.place, text.parse(chess960=chess960)[0])
    except InputError as error:
        yield Skipped(text.place, str(error))


def _from_game(text: GameText, chess960: bool) -> Opening | Skipped:
    record = read_game(text)
    if isinstance(record, Skipped):
        return record
    board = record.game.board()
    board.chess960 |= chess960
    for move in record.game.mainline_moves():
        if not move:
            return text.skipped("an opening cannot hold a null move")
        board.push(move)
    return _playable(text.place, board)


def _playable(place: Place, board: chess.Board) -> Opening | Skipped:
    if outcome := board.outcome():
        return Skipped(place, f"the game is already over ({outcome.termination.name.lower().replace('_', ' ')})")
    return Opening(place, board)
