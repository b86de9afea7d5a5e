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
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn import game_text, read_games
from zermelo.formats.records import Skipped
from zermelo.play.game import Concession, Game, Setup
from zermelo.words import side_name

VERSION = "2"
VERSIONS_READ = ("1", VERSION)  # They differ only in that the engine could not resign in 1.
VERSION_TAG = "ZermeloSave"
PERSON_TAG = "ZermeloPerson"
ELO_TAG = "ZermeloElo"
RATING_TAG = "ZermeloPersonElo"
CLOCKS_TAG = "ZermeloClocks"
CONCESSION_TAG = "ZermeloEnd"
# Increments add up, so a clock may show more than it can be set to.
LONGEST_READING = 1000 * LONGEST_SETTING

Value = TypeVar("Value")


def path_for(game: Game, asked: Path | None, resumed: Path | None) -> Path:
    """Where to save a game: a dated name unless one is asked for. No file is saved over but the one that it was in."""
    own = resumed if VERSION_TAG in game.record.headers else None
    dated = (Path(f"zermelo-{datetime.date.today()}-{number}.pgn") for number in itertools.count(1))
    path = asked or own or next(path for path in dated if not path.exists())
    if path.is_file() and path.stat().st_size and not (own and path.samefile(own)):
        raise InputError(f"{path} already exists; go on with it by --resume, or choose another name")
    check_output(path)
    return path


def pgn_of(game: Game) -> str:
    setup, clock, ending = game.setup, game.clock, game.ending()
    tags = {
        **{side_name(colour): setup.name(colour) for colour in chess.COLORS},
        "Result": ending.result if ending else "*",
        "Termination": "time forfeit" if game.concession == Concession.TIME else None,
        "TimeControl": str(clock.control) if clock else None,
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


def load(path: Path, encoding: str | None = None) -> Game:
    """The file's one game. One from elsewhere becomes a new game that starts with its moves."""
    record = _only_game(path, encoding)
    if VERSION_TAG not in record.headers:
        board = record.end().board()
        return Game.starting_from(board, Setup(person=board.turn))
    return restored(record, str(path))


def restored(record: chess.pgn.Game, name: str) -> Game:
    """The game that `pgn_of` wrote. `name` says in a message where it was."""
    if (version := record.headers.get(VERSION_TAG, "")) not in VERSIONS_READ:
        raise InputError(f"{name} is a saved game of version {quoted(version)}, and this Zermelo reads up to {VERSION}")

    def tag(key: str, read: Callable[[str], Value]) -> Value | None:
        try:
            return read(record.headers[key].strip().lower()) if key in record.headers else None
        except ValueError:
            raise InputError(f"{name}: the tag {key} cannot be {quoted(record.headers[key])}") from None

    is_black = tag(PERSON_TAG, ("white", "black").index)
    control = tag("TimeControl", _time_control)
    setup = Setup(chess.BLACK if is_black else chess.WHITE, tag(ELO_TAG, int), tag(RATING_TAG, int))
    game = Game(record, setup, Clock(control) if control else None)
    game.reopen()
    if game.clock and (readings := tag(CLOCKS_TAG, _readings)):
        for colour, seconds in readings.items():
            game.clock.set(colour, seconds)
    game.concession = tag(CONCESSION_TAG, Concession)
    return game


def _only_game(path: Path, encoding: str | None) -> chess.pgn.Game:
    first, *more = itertools.islice(read_games(path, encoding=encoding), 2)
    if more:
        raise InputError(f"{path} holds several games, and only one can be resumed")
    if isinstance(first, Skipped):
        raise InputError(str(first))
    if not all(first.game.mainline_moves()):
        raise InputError(f"{path}: a game with a null move in it cannot be resumed")
    return first.game


def _time_control(text: str) -> TimeControl | None:
    return None if text in ("-", "?", "") else TimeControl.parse(text)


def _readings(text: str) -> dict[chess.Color, float]:
    white, black = map(float, text.split())
    if not (0 <= white <= LONGEST_READING and 0 <= black <= LONGEST_READING):
        raise ValueError(text)
    return {chess.WHITE: white, chess.BLACK: black}
