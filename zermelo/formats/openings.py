"""Opening positions for matches, from EPD, FENs or PGN."""

from collections.abc import Iterator
from dataclasses import dataclass

import chess

from zermelo.formats.epd import read_epd
from zermelo.formats.kinds import Kind, open_text
from zermelo.formats.pgn import GameRecord, games_in
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.text import FilePath


@dataclass(frozen=True)
class Opening:
    """A position to play on from. The moves of a PGN opening are on the board's stack."""

    place: Place
    board: chess.Board


def read_openings(path: FilePath, *, chess960: bool = False) -> Iterator[Opening | Skipped]:
    """Stream the openings of a file. `chess960` marks even those whose castling rights look standard."""
    file = open_text(path, {Kind.EPD, Kind.PERFT, Kind.PGN}, "openings as EPD, FENs or PGN")
    if file.kind is Kind.PGN:
        records = (game if isinstance(game, Skipped) else _after(game, chess960) for game in games_in(file))
        return at_least_one(records, file.name, "openings")
    positions = read_epd(file, lambda epd: _playable(epd.place, epd.board), chess960=chess960)
    return at_least_one(positions, file.name, "openings")


def _after(record: GameRecord, chess960: bool) -> Opening | Skipped:
    board = record.game.board()
    board.chess960 |= chess960
    for move in record.game.mainline_moves():
        if not move:
            return Skipped(record.place, f"game {record.number}: an opening cannot hold a null move")
        board.push(move)
    return _playable(record.place, board)


def _playable(place: Place, board: chess.Board) -> Opening | Skipped:
    if outcome := board.outcome():
        return Skipped(place, f"the game is already over ({outcome.termination.name.lower().replace('_', ' ')})")
    return Opening(place, board)
