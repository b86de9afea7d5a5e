"""The library as a whole: the list of games, export, the report, and who the player is."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import chess
import flask
import jinja2

from engine.errors import InputError, quoted
from zermelo.app.guards import field
from zermelo.app.workspace import Workspace
from zermelo.game_review.page_data import Data
from zermelo.library import export
from zermelo.library.games import Library, Search
from zermelo.library.report import library_report

_DASHED_DATE = re.compile(r"(?<!\S)\d{4}(?:[-/]\d\d){1,2}(?!\S)")  # PGN writes dots.


class _Titles(dict[int, tuple[str, str]]):
    """The players of each game that the report links to."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def __missing__(self, game_id: int) -> tuple[str, str]:
        entry = self._library.entry(game_id)
        return self.setdefault(game_id, (entry["white"] or "White", entry["black"] or "Black"))


def routes(workspace: Workspace, pages: jinja2.Environment) -> flask.Blueprint:
    blueprint, library, served = flask.Blueprint("games", __name__), workspace.library, workspace.served

    def asked_search() -> Search:
        """It is in the address, since an export is a plain link."""
        asked = flask.request.args
        ids = served.ids if served and asked.get("file") else None
        if asked.get("game"):
            ids = [asked.get("game", 0, int)]
        text = _DASHED_DATE.sub(lambda date: re.sub("[-/]", ".", date[0]), asked.get("text", ""))
        return Search(text, asked.get("side", ""), asked.get("outcome", ""), ids=ids)

    @blueprint.post("/games")
    def games() -> Data:
        found = library.search(asked_search(), offset=field("offset", int, 0))
        return {**found, "all": library.search(limit=0)["total"], "names": library.names()}

    @blueprint.post("/delete")
    def delete() -> Data:
        if field("found", int) != len(ids := library.ids(asked_search())):
            raise InputError("the list of games has changed, so nothing was deleted")
        return {"deleted": library.delete(ids)}

    @blueprint.post("/review")
    def review() -> Data:
        library.ask_for_review(field("game", int))
        return {}

    @blueprint.post("/side")
    def side() -> Data:
        name = field("side", str)
        if name and name not in chess.COLOR_NAMES:
            raise InputError(f"a side is white or black, not {quoted(name)}")
        library.set_side(field("game", int), name == "white" if name else None)
        return {}

    @blueprint.post("/player")
    def player() -> Data:
        rating, names = field("rating", int, None), field("names", str, None)
        if rating is not None:
            library.set_rating(rating)
        if names is not None:
            library.set_names(names.splitlines())
        return {"rating": workspace.rating(), "names": library.names()}

    @blueprint.post("/report")
    def report() -> Data:
        search = asked_search()
        found = library_report(library, search)
        if served and served.player and search.ids:
            found["name"] = served.player
        parts = vars(pages.get_template("report.html").module)
        return {"html": parts["player_report"](found, _Titles(library)) if found["games"] else None}

    @blueprint.get("/games.pgn")
    def export_games() -> flask.Response:
        return _download("zermelo-games.pgn", export.games_pgn(library, asked_search()))

    @blueprint.get("/puzzles.pgn")
    def export_puzzles() -> flask.Response:
        part = flask.request.args.get("part", type=int)
        return _download(f"zermelo-puzzles{f'-{part}' if part else ''}.pgn", export.puzzles_pgn(library, part))

    return blueprint


def _download(name: str, games: Iterator[str]) -> flask.Response:
    """The first game is made at once, so that a bad request is refused and not answered with half a file."""
    started: Iterable[str] = chain(list(islice(games, 1)), games)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    body = (text.encode(errors="replace") for text in started)
    return flask.Response(body, mimetype="application/x-chess-pgn", headers=headers)
