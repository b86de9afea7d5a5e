"""Rated games from PGN, reduced to what the model learns from."""

import logging
import zlib
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import chess

from engine.board import START_FEN, Board
from engine.errors import InputError, quoted
from engine.human.file import HIGHEST_RATING
from zermelo.clock import TimeControl
from zermelo.formats.pgn import GameText, read_game_texts
from zermelo.formats.pgn.main_line import main_line
from zermelo.formats.records import Skipped, at_least_one
from zermelo.formats.text import FilePath
from zermelo.ratings import tagged_rating
from zermelo.words import side_name

HELD_OUT_ONE_IN = 20
# Lichess's speeds: each holds the games expected to last under so many seconds a side, over 40 moves.
SPEEDS = {"bullet": 180, "blitz": 480, "rapid": 1500}
EXPECTED_MOVES = 40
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
        ratings = _rating(text.tags, chess.WHITE), _rating(text.tags, chess.BLACK)
    except InputError as error:
        return text.skipped(str(error))
    line = main_line(text)
    if isinstance(line, Skipped):
        return line
    return RatedGame(ratings, _speed(text.tags.get("TimeControl", "")), *line, text.tags.get("Result", "*"))


def _rating(tags: dict[str, str], colour: chess.Color) -> int:
    if (name := f"{side_name(colour)}Elo") not in tags:
        raise InputError(f"it has no {name} tag")
    if (rating := tagged_rating(tags, colour)) is None:
        raise InputError(f"{name} is {quoted(tags[name])}, not a rating from 1 to {HIGHEST_RATING}")
    return rating


def _speed(time_control: str) -> str:
    try:
        control = TimeControl.parse(time_control)
    except InputError:
        return "unknown"
    seconds = control.base + EXPECTED_MOVES * control.increment
    return next((speed for speed, longest in SPEEDS.items() if seconds < longest), "classical")
