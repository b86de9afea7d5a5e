"""Reviews as one self-contained web page, written game by game.

Each game is a block of JSON that the scripts in `templates` draw.
"""

from pathlib import Path
from typing import TextIO

import chess
import chess.svg
import jinja2

from engine import __version__
from zermelo.display.chances import MEANING
from zermelo.formats.records import Skipped
from zermelo.formats.shell import command_line
from zermelo.formats.text import name_of
from zermelo.game_review.page_data import game_data, known_date
from zermelo.game_review.player import PlayerReport, colour_of
from zermelo.game_review.player_summary import POINTS_MEANING
from zermelo.game_review.report import ReviewedGame


def templates(*packages: str) -> jinja2.Environment:
    """Those of the review, and of these packages, which may include them."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in (*packages, "zermelo.game_review")])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals |= {"version": __version__, "pieces": chess.svg.PIECES.values()}
    environment.globals |= {"meaning": MEANING, "points_meaning": POINTS_MEANING}
    return environment


class PageWriter:
    """`player` is the one person whose games these are, if any."""

    def __init__(self, stream: TextIO, source: Path, player: str | None = None, encoding: str | None = None) -> None:
        self._stream, self._player = stream, player
        self._titles: dict[int, tuple[str, str]] = {}
        self._parts = vars(templates().get_template("page.html").module)
        command = _serve_command(source, {"--player": player, "--encoding": encoding})
        stream.write(self._parts["opening"](Path(name_of(source)).name, bool(player), command))

    def add(self, game: ReviewedGame | Skipped) -> None:
        if isinstance(game, Skipped):
            self._stream.write(self._parts["skipped"](f"Line {game.place.line}, {game.cause}"))
            return
        colour, data = colour_of(self._player, game.game.headers), game_data(game)
        white, black = map(game.player, (chess.WHITE, chess.BLACK))
        listing = {
            "number": game.number,
            "white": white,
            "black": black,
            "result": data["result"],
            "date": known_date(game.game.headers),
            "details": list(filter(None, (data["opening"], game.tag("Event")))),
            "side": None if colour is None else chess.COLOR_NAMES[colour],
        }
        if self._player:
            self._titles[game.number] = white, black
        self._stream.write(self._parts["game"](listing, data))

    def finish(self, report: PlayerReport | None = None) -> None:
        self._stream.write(self._parts["closing"](report, self._titles))


def _serve_command(source: Path, flags: dict[str, str | None]) -> str:
    """It works from any folder. Games that came through a pipe have no file to name."""
    if not source.is_file():
        return command_line("app")
    given = [word for flag, value in flags.items() if value for word in (flag, value)]
    return command_line("review", str(source.resolve()), *given, "--serve")
