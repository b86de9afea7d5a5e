"""`zermelo play`: a game in the terminal."""

import io
import random
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import chess
import typer
from chess.engine import Limit

from engine.errors import InputError, quoted
from engine.human.file import HIGHEST_RATING
from engine.human.levels import DEFAULT_ELO
from zermelo.cli.options import Depth, Hash, Nodes, Options, Threads, Time, engine_options, from_one_to, search_limit
from zermelo.cli.output import stdout
from zermelo.cli.own_engine import Chess960, Plain, Position, open_engine
from zermelo.clock import Clock, TimeControl
from zermelo.display.board_view import Look
from zermelo.formats.output import check_output
from zermelo.formats.positions import parse_position
from zermelo.play import saved_game
from zermelo.play.game import Game, Setup
from zermelo.play.odds import at_odds
from zermelo.play.session import Session

CHESS960_SETUPS = 960
FULL_STRENGTH_LIMIT = Limit(time=1.0)
# A level stops at its own count of nodes. This is long enough that the slowest machine lets it.
LEVEL_LIMIT = Limit(time=60.0)

app = typer.Typer()


@app.command()
def play(
    position: Position = None,
    elo: Annotated[
        int | None, typer.Option("--elo", metavar="N", help="The engine's level, from 400. Full strength without it.")
    ] = None,
    odds: Annotated[
        str | None,
        typer.Option("--odds", metavar="PIECE", help="The engine starts without its queen, a rook or a knight."),
    ] = None,
    rating: Annotated[
        int | None,
        typer.Option(
            "--rating",
            callback=from_one_to(HIGHEST_RATING),
            metavar="N",
            help=f"Your rating: the engine at full strength then sets traps for you. {DEFAULT_ELO} with --odds.",
        ),
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option(
            "--colour",
            "--color",
            metavar="SIDE",
            help="Your side: white, black or random. The side to move without it.",
        ),
    ] = None,
    clock: Annotated[
        str | None, typer.Option("--clock", metavar="MINUTES[+SECONDS]", help="Play on a clock, such as 10 or 5+3.")
    ] = None,
    pgn: Annotated[
        Path | None, typer.Option("--pgn", metavar="OUT", help="Save the game here, not under a dated name.")
    ] = None,
    resume: Annotated[Path | None, typer.Option("--resume", metavar="FILE", help="Go on with a saved game.")] = None,
    chess960: Chess960 = False,
    plain: Plain = False,
    depth: Depth = None,
    nodes: Nodes = None,
    time: Time = None,
    threads: Threads = None,
    hash_mb: Hash = None,
    option: Options = None,
) -> None:
    """Play a game against Zermelo. It is saved after every move; type `help` at the prompt."""
    if resume and position:
        raise InputError("give either a position or --resume, not both")
    if odds is not None and (resume or position or chess960):
        raise InputError("--odds sets up the board itself, so it goes without a position, --resume or --chess960")
    person = None if colour is None else _side(colour)
    if odds is not None:
        person = chess.WHITE if person is None else person
        game = Game.starting_from(at_odds(odds, not person), Setup(person, rating=DEFAULT_ELO))
    else:
        game = saved_game.load(resume) if resume else _new_game(" ".join(position or ()), chess960)
    if elo is not None:
        game.setup = replace(game.setup, elo=elo)
    if rating is not None:
        game.setup = replace(game.setup, rating=rating)
    if person is not None:
        game.setup = replace(game.setup, person=person)
    if clock is not None:
        game.clock = Clock(TimeControl.parse_minutes(clock))
    path = _save_path(pgn, resume if saved_game.is_ours(game) else None)
    without_clock = FULL_STRENGTH_LIMIT if game.setup.elo is None else LEVEL_LIMIT
    limit = search_limit(depth, nodes, time, Limit() if game.clock else without_clock)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    with open_engine(engine_options(threads, hash_mb, [*(option or ()), *_strength(game.setup)])) as engine:
        Session(game, engine, limit, path, stdout, Look.of(stdout, plain)).run()


def _new_game(position: str, chess960: bool) -> Game:
    if chess960 and not position:
        board = chess.Board.from_chess960_pos(random.randrange(CHESS960_SETUPS))
    else:
        board = parse_position(position, chess960=chess960)
    game = Game.starting_from(board, Setup(person=board.turn))
    if ending := game.ending():
        raise InputError(f"the game is already over in that position: {ending.reason.lower()}")
    return game


def _side(word: str) -> chess.Color:
    sides = {"white": chess.WHITE, "black": chess.BLACK, "random": random.choice(chess.COLORS)}
    for name, side in sides.items():
        if word.strip().lower() in (name, name[0]):
            return side
    raise InputError(f"your colour is white, black or random, not {quoted(word)}")


def _save_path(asked: Path | None, resumed: Path | None) -> Path:
    """No file is saved over but the one that holds this very game."""
    path = asked or resumed or saved_game.fresh_path()
    if path.is_file() and path.stat().st_size and not (resumed and path.samefile(resumed)):
        raise InputError(f"{path} already exists; go on with it by --resume, or choose another name")
    check_output(path)
    return path


def _strength(setup: Setup) -> list[str]:
    if setup.elo is not None:
        return ["UCI_LimitStrength=true", f"UCI_Elo={setup.elo}"]
    return [] if setup.rating is None else ["Opponent Model=true", f"UCI_Opponent=none {setup.rating} human You"]
