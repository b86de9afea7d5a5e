"""A game in progress as a PGN file. A few tags of our own hold what it takes to resume."""

import datetime
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.clock import LONGEST_SETTING, Clock, TimeControl
from zermelo.display.notation import side_name
from zermelo.formats.output import whole_file
from zermelo.formats.pgn import read_games
from zermelo.formats.pgn_output import game_text
from zermelo.formats.records import Skipped
from zermelo.play.game import Concession, Game, Setup

VERSION = "1"
VERSION_TAG = "ZermeloSave"
PERSON_TAG = "ZermeloPerson"
ELO_TAG = "ZermeloElo"
RATING_TAG = "ZermeloPersonElo"
CLOCKS_TAG = "ZermeloClocks"
CONCESSION_TAG = "ZermeloEnd"
# Increments add up, so a clock may show more than it can be set to.
LONGEST_READING = 1000 * LONGEST_SETTING

Value = TypeVar("Value")


def fresh_path() -> Path:
    """A name in the current folder that no file has."""
    today = datetime.date.today().isoformat()
    paths = (Path(f"zermelo-{today}-{number}.pgn") for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def pgn_of(game: Game) -> str:
    setup, clock, ending = game.setup, game.clock, game.ending()
    tags = {
        **{side_name(colour): setup.name(colour) for colour in chess.COLORS},
        "Result": ending.result if ending else "*",
        "Termination": "time forfeit" if game.concession == Concession.TIME else None,
        "TimeControl": f"{clock.control.base}+{clock.control.increment:g}" if clock else None,
        VERSION_TAG: VERSION,
        PERSON_TAG: chess.COLOR_NAMES[setup.person],
        ELO_TAG: None if setup.elo is None else str(setup.elo),
        RATING_TAG: None if setup.rating is None else str(setup.rating),
        CLOCKS_TAG: f"{clock.left(chess.WHITE):.1f} {clock.left(chess.BLACK):.1f}" if clock else None,
        CONCESSION_TAG: game.concession,
    }
    for name, value in tags.items():
        if value is None:
            game.record.headers.pop(name, None)
        else:
            game.record.headers[name] = value
    return game_text(game.record)


def save(game: Game, path: Path) -> None:
    with whole_file(path) as stream:
        stream.write(pgn_of(game))


def is_ours(game: Game) -> bool:
    """Whether `load` found a game that we saved, which may be saved over."""
    return VERSION_TAG in game.record.headers


def load(path: Path) -> Game:
    """The file's one game. One from elsewhere becomes a new game that starts with its moves."""
    record = _only_game(path)
    if VERSION_TAG not in record.headers:
        board = record.end().board()
        return Game.starting_from(board, Setup(person=board.turn))
    if record.headers[VERSION_TAG] != VERSION:
        found = quoted(record.headers[VERSION_TAG])
        raise InputError(f"{path} is a saved game of version {found}, and this Zermelo reads version {VERSION}")

    def tag(name: str, read: Callable[[str], Value]) -> Value | None:
        try:
            return read(record.headers[name].strip().lower()) if name in record.headers else None
        except ValueError:
            raise InputError(f"{path}: the tag {name} cannot be {quoted(record.headers[name])}") from None

    person = tag(PERSON_TAG, _colour)
    control = tag("TimeControl", _time_control)
    setup = Setup(chess.WHITE if person is None else person, tag(ELO_TAG, int), tag(RATING_TAG, int))
    game = Game(record, setup, Clock(control) if control else None)
    game.reopen()
    if game.clock and (readings := tag(CLOCKS_TAG, _readings)):
        for colour, seconds in readings.items():
            game.clock.set(colour, seconds)
    game.concession = tag(CONCESSION_TAG, Concession)
    return game


def _only_game(path: Path) -> chess.pgn.Game:
    first, *more = itertools.islice(read_games(path), 2)
    if more:
        raise InputError(f"{path} holds several games, and only one can be resumed")
    if isinstance(first, Skipped):
        raise InputError(str(first))
    if not all(first.game.mainline_moves()):
        raise InputError(f"{path}: a game with a null move in it cannot be resumed")
    return first.game


def _colour(name: str) -> chess.Color:
    if name not in ("white", "black"):
        raise ValueError(name)
    return name == "white"


def _time_control(text: str) -> TimeControl | None:
    if text in ("-", "?", ""):
        return None
    seconds, _, increment = text.partition("+")
    return TimeControl(int(_seconds(seconds)), _seconds(increment or "0"))


def _readings(text: str) -> dict[chess.Color, float]:
    return dict(zip((chess.WHITE, chess.BLACK), map(_seconds, text.split()), strict=True))


def _seconds(text: str) -> float:
    if not 0 <= float(text) <= LONGEST_READING:
        raise ValueError(text)
    return float(text)
