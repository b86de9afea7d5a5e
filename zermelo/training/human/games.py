"""Rated games from PGN, reduced to what the model learns from."""

import logging
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.board import START_FEN, Board
from engine.errors import InputError, quoted, whole_number
from engine.human.file import HIGHEST_RATING
from zermelo.formats.pgn import GameText, read_game_texts
from zermelo.formats.pgn.main_line import main_line
from zermelo.formats.records import Skipped, at_least_one
from zermelo.formats.text import FilePath

HELD_OUT_ONE_IN = 20
# Lichess's speeds: each holds the games expected to last under so many seconds a side, over 40 moves.
SPEEDS = {"bullet": 180, "blitz": 480, "rapid": 1500}
EXPECTED_MOVES = 40
_TIME_CONTROL = re.compile(r"([0-9]{1,6})(?:\+([0-9]{1,6}))?")
MOST_SKIPS_NAMED = 20
_log = logging.getLogger(__name__)


class RatedGame(NamedTuple):
    ratings: tuple[int, int]  # White's and Black's
    speed: str
    moves: "array[int]"
    fen: str = START_FEN
    chess960: bool = False
    result: str = "*"

    @property
    def held_out(self) -> bool:
        """By its moves alone, so that a game is held out of every file that has it, in every run."""
        return zlib.crc32(self.moves) % HELD_OUT_ONE_IN == 0

    def rating_at(self, ply: int) -> int:
        """Of the player who made that move."""
        return self.ratings[(ply + (" b " in self.fen)) % 2]

    def board_at(self, ply: int) -> Board:
        board = Board(self.fen, self.chess960)
        for move in self.moves[:ply]:
            board.push(move)
        return board


def read_rated_games(path: FilePath, encoding: str | None = None) -> Iterator[RatedGame | Skipped]:
    return at_least_one(map(_rated_game, read_game_texts(path, encoding=encoding)), str(path), "games")


def load_games(paths: Iterable[FilePath], encoding: str | None = None) -> tuple[list[RatedGame], int]:
    """The files' rated games, and the number of those skipped. The first few of these are logged with their causes."""
    games, skipped = [], 0
    for game in (game for path in paths for game in read_rated_games(path, encoding)):
        if not isinstance(game, Skipped):
            games.append(game)
        elif (skipped := skipped + 1) <= MOST_SKIPS_NAMED:
            _log.warning("%s", game)
    if skipped > MOST_SKIPS_NAMED:
        _log.warning("%s more games were skipped", f"{skipped - MOST_SKIPS_NAMED:,}")
    return games, skipped


def _rated_game(text: GameText) -> RatedGame | Skipped:
    try:
        ratings = _rating(text.tags, "WhiteElo"), _rating(text.tags, "BlackElo")
    except InputError as error:
        return text.skipped(str(error))
    line = main_line(text)
    if isinstance(line, Skipped):
        return line
    return RatedGame(ratings, _speed(text.tags.get("TimeControl", "")), *line, text.tags.get("Result", "*"))


def _rating(tags: dict[str, str], name: str) -> int:
    if name not in tags:
        raise InputError(f"it has no {name} tag")
    rating = whole_number(tags[name].strip()) or 0
    if not 0 < rating <= HIGHEST_RATING:
        raise InputError(f"{name} is {quoted(tags[name])}, not a rating from 1 to {HIGHEST_RATING}")
    return rating


def _speed(time_control: str) -> str:
    found = _TIME_CONTROL.fullmatch(time_control.strip())
    if not found:
        return "unknown"
    seconds = int(found[1]) + EXPECTED_MOVES * int(found[2] or 0)
    return next((speed for speed, longest in SPEEDS.items() if seconds < longest), "classical")
