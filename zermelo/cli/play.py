"""`zermelo play`: a game in the terminal."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.human.file import HIGHEST_RATING
from engine.human.levels import DEFAULT_ELO
from zermelo.cli import options as flags
from zermelo.cli.output import stdout
from zermelo.cli.own_engine import Chess960, Plain, open_engine
from zermelo.cli.searching import Searching, with_search_flags
from zermelo.display.board_view import Look
from zermelo.play import saved_game
from zermelo.play.opponent import DEFAULT_OPTIONS, Opponent, default_limit
from zermelo.play.start import change_setup, new_game, parse_side
from zermelo.play.terminal.session import Session

RATING_HELP = f"Your rating: the engine at full strength then sets traps for you. {DEFAULT_ELO} with --odds."
COLOUR_HELP = "Your side: white, black or random. The side to move without it."


@with_search_flags
def command(
    searching: Searching,
    position: Annotated[
        list[str] | None, typer.Argument(metavar="[POSITION]", help="A FEN, moves from the start, or both.")
    ] = None,
    elo: Annotated[int | None, typer.Option(metavar="N", help="The level, from 400. Default: full strength.")] = None,
    odds: Annotated[
        str | None, typer.Option(metavar="PIECE", help="The engine starts without its queen, a rook or a knight.")
    ] = None,
    rating: Annotated[int | None, flags.count_option("--rating", HIGHEST_RATING, RATING_HELP)] = None,
    colour: Annotated[str | None, typer.Option("--colour", "--color", metavar="SIDE", help=COLOUR_HELP)] = None,
    clock: Annotated[str | None, typer.Option(metavar="MINUTES[+SECONDS]", help="A clock, such as 10 or 5+3.")] = None,
    pgn: Annotated[Path | None, typer.Option(metavar="OUT", help="Save the game here, not under a dated name.")] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    encoding: flags.Encoding = None,
    chess960: Chess960 = False,
    plain: Plain = False,
) -> None:
    """Play a game against Zermelo. It is saved after every move; type `help` at the prompt."""
    if resume and position:
        raise InputError("give either a position or --resume, not both")
    if odds is not None and (resume or position or chess960):
        raise InputError("--odds sets up the board itself, so it goes without a position, --resume or --chess960")
    if encoding and not resume:
        raise InputError("--encoding is for the file of --resume")
    person = None if colour is None else parse_side(colour)
    game = saved_game.load(resume, encoding) if resume else new_game(" ".join(position or ()), person, odds, chess960)
    change_setup(game, person=person, elo=elo, rating=rating, clock=clock)
    path = saved_game.path_for(game, pgn, resume)
    limit = searching.limit(default_limit(game))
    options = DEFAULT_OPTIONS | searching.options() | game.setup.engine_options
    with open_engine(options) as engine:
        Session(Opponent(engine, game, limit), path, stdout, Look.of(stdout, plain)).run()
