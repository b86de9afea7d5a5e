"""Rated games from PGN, reduced to what the model learns from."""

import re
import zlib
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from engine.board import START_FEN, Board
from engine.errors import InputError, quoted
from engine.human.file import HIGHEST_RATING
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped, at_least_one
from zermelo.formats.text import FilePath
from zermelo.training.main_lines import main_line

HELD_OUT_ONE_IN = 20
# Lichess's speeds: each holds the games expected to last under so many seconds a side, over 40 moves.
SPEEDS = {"bullet": 180, "blitz": 480, "rapid": 1500}
EXPECTED_MOVES = 40
_TIME_CONTROL = re.compile(r"([0-9]{1,6})(?:\+([0-9]{1,6}))?")
_RATING = re.compile(r"[0-9]{1,4}")


class RatedGame(NamedTuple):
    ratings: tuple[int, int]  # White's and Black's
    speed: str
    moves: "array[int]"
    fen: str = START_FEN
    chess960: bool = False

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


def read_rated_games(path: FilePath) -> Iterator[RatedGame | Skipped]:
    return at_least_one(map(_rated_game, read_game_texts(path)), str(path), "games")


def _rated_game(text: GameText) -> RatedGame | Skipped:
    try:
        ratings = _rating(text.tags, "WhiteElo"), _rating(text.tags, "BlackElo")
    except InputError as error:
        return Skipped(text.place, f"game {text.number}: {error}")
    line = main_line(text)
    return line if isinstance(line, Skipped) else RatedGame(ratings, _speed(text.tags.get("TimeControl", "")), *line)


def _rating(tags: dict[str, str], name: str) -> int:
    if name not in tags:
        raise InputError(f"it has no {name} tag")
    text = tags[name].strip()
    if not _RATING.fullmatch(text) or not 0 < int(text) <= HIGHEST_RATING:
        raise InputError(f"{name} is {quoted(text)}, not a rating from 1 to {HIGHEST_RATING}")
    return int(text)


def _speed(time_control: str) -> str:
    found = _TIME_CONTROL.fullmatch(time_control.strip())
    if not found:
        return "unknown"
    seconds = int(found[1]) + EXPECTED_MOVES * int(found[2] or 0)
    return next((speed for speed, longest in SPEEDS.items() if seconds < longest), "classical")
