"""The review's page with an engine behind it, for whoever has its address on this machine.

The page says which game it shows and which moves were made. Scores come only from the review and from the engine.
"""

import secrets
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import chess
import flask
from chess.engine import ConfigMapping
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from engine.errors import InputError
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.moves import parse_move
from zermelo.game_review.page_data import Data, judged_move, legal_moves
from zermelo.game_review.report import GameReport
from zermelo.game_review.reviewer import try_move

LOOPBACK = "127.0.0.1"
LONGEST_REQUEST = 256_000  # bytes: room for the moves of the longest game
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Listens from the start, so that a port in use does not waste a review. Port 0 is any that is free."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
        self._token = secrets.token_hex(24)
        self.address = f"http://{LOOPBACK}:{self._listener.getsockname()[1]}/?token={self._token}"

    def run(self, page: str, games: Mapping[int, GameReport], options: ConfigMapping, *, open_browser: bool) -> None:
        """Until Ctrl-C."""
        with Engine() as engine, tempfile.TemporaryDirectory() as private:
            engine.configure(options)
            if open_browser:
                # Other users can read a browser's command line, so it names a private file that leads to the address.
                redirect = Path(private, "review.html")
                redirect.write_text(f'<meta http-equiv="refresh" content="0; url={self.address}">', encoding="ascii")
                threading.Thread(target=webbrowser.open, args=[redirect.as_uri()], daemon=True).start()
            app = application(page, games, engine, self._token)
            with closing(create_server(app, sockets=[self._listener], max_request_body_size=LONGEST_REQUEST)) as server:
                server.run()


def application(page: str, games: Mapping[int, GameReport], engine: Engine, token: str) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    # Another site that points its own name at this machine still sends that name.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    one_search = threading.Lock()

    @app.before_request
    def refuse_strangers() -> None:
        headers, own = flask.request.headers, flask.request.host_url.rstrip("/")
        is_own = headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_link = flask.request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
        if headers.get("Origin", own) != own or not (is_own or is_link):
            flask.abort(403, "only the review's own page may ask")
        # Not in a cookie, which a browser would also send to other users' servers on this host.
        if not secrets.compare_digest(flask.request.args.get("token", "").encode(), token.encode()):
            flask.abort(403, "open the address that zermelo review --serve printed, with its token")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def the_page() -> bytes:
        return page.encode(errors="replace")

    @app.post("/moves")
    def moves() -> Data:
        return {"moves": legal_moves(_position(games)[1])}

    @app.post("/try")
    def tried() -> Data:
        game, board, ply = _position(games)
        move = parse_move(board, _field("move", str))
        if ply is not None and ply < len(game.moves) and game.moves[ply].move == move:
            return judged_move(board, game.moves[ply], in_full=True)
        # The review searched deeper than there is time for now. It has no line where the game was over.
        known = None if ply is None else game.analysis.evaluations[ply]
        with one_search:
            report = try_move(engine, board, move, known=known if known and known.pv else None)
        return judged_move(board, report, in_full=True)

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Data, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Data, int]:
        return {"error": error.description}, error.code or 500

    return app


def _field(name: str, kind: type) -> Any:
    try:
        asked = flask.request.json
    except RecursionError:
        raise InputError("the request's JSON is nested too deeply") from None
    if not isinstance(asked, dict) or type(asked.get(name)) is not kind:
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    return asked[name]


def _position(games: Mapping[int, GameReport]) -> tuple[GameReport, chess.Board, int | None]:
    """The request's game, the board after its moves, and their number if they are the game's own."""
    game, words = games.get(_field("game", int)), _field("moves", str).split()
    if game is None:
        raise InputError("the review has no game with that number")
    if len(words) > MAX_GAME_PLIES:
        raise InputError(f"'moves' has more than {MAX_GAME_PLIES:,} moves")
    board = game.start.copy()
    for word in words:
        board.push(parse_move(board, word, allow_null=True))
    is_main_line = board.move_stack == [report.move for report in game.moves[: len(words)]]
    return game, searchable(board), len(words) if is_main_line else None
