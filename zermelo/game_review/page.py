"""Reviews as one self-contained web page, written game by game.

Each game is a block of JSON that the scripts in `templates` draw.
"""

import shlex
from typing import TextIO

import chess
import chess.svg
import jinja2

from engine import __version__
from zermelo.formats.records import Skipped
from zermelo.game_review.page_data import game_data
from zermelo.game_review.player import PlayerReport, colour_of
from zermelo.game_review.puzzles import puzzles_of
from zermelo.game_review.report import ReviewedGame


class PageWriter:
    """`player` is the one person whose games these are, if any. A page that `is_served` asks its server about moves."""

    def __init__(self, stream: TextIO, file_name: str, player: str | None = None, is_served: bool = False) -> None:
        self._stream, self._player = stream, player
        self._titles: dict[int, str] = {}
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        command = shlex.join(["zermelo", "review", file_name, *(["--player", player] if player else []), "--serve"])
        environment.globals |= {"is_served": is_served, "player_name": player, "serve_command": command}
        self._parts = vars(environment.get_template("page.html").module)
        stream.write(self._parts["opening"](file_name, __version__, chess.svg.PIECES.values()))

    def add(self, game: ReviewedGame | Skipped) -> None:
        if isinstance(game, Skipped):
            self._stream.write(self._parts["skipped"](f"Line {game.place.line}, {game.cause}"))
            return
        colour, opening = colour_of(self._player, game.game.headers), str(game.opening or "")
        date = game.tag("Date") or game.tag("UTCDate")
        listing = {
            "number": game.number,
            "label": " · ".join(filter(None, (f"{game.number}. {game.title} {game.tag('Result')}".rstrip(), date))),
            "details": " · ".join(filter(None, (opening, game.tag("Event")))),
            "side": None if colour is None else chess.COLOR_NAMES[colour],
            "puzzles": [(each.ply, chess.COLOR_NAMES[each.fault.colour]) for each in puzzles_of(game, self._player)],
        }
        if self._player:
            self._titles[game.number] = game.title
        self._stream.write(self._parts["game"](listing, game_data(game) | {"opening": opening}))

    def finish(self, report: PlayerReport | None = None) -> None:
        self._stream.write(self._parts["closing"](report, self._titles))
