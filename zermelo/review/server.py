"""The review's page with an engine behind it, for this machine's own browser only."""

import socket
import threading
from contextlib import closing
from typing import Any

import chess
import flask
from chess.engine import Cp, Mate
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from engine.errors import InputError
from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.formats.fen import parse_fen
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.moves import parse_move
from zermelo.review.page_data import Data, legal_moves, tried_move
from zermelo.review.report import LONGEST_LINE, Opinion
from zermelo.review.reviewer import try_move

LOOPBACK = "127.0.0.1"
LONGEST_REQUEST = 256_000  # bytes: room for the moves of the longest game
LARGEST_SCORE = 100_000
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def listen(port: int) -> socket.socket:
    """Port 0 is any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def serve(listener: socket.socket, page: str, engine: Engine) -> None:
    """Until Ctrl-C."""
    server = create_server(application(page, engine), sockets=[listener], max_request_body_size=LONGEST_REQUEST)
    with closing(server):
        server.run()


def application(page: str, engine: Engine) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    # Another site that points its own name at this machine still sends that name.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]
    one_search = threading.Lock()

    @app.before_request
    def refuse_other_origins() -> None:
        headers, own = flask.request.headers, flask.request.host_url.rstrip("/")
        is_own = headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_link = flask.request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
        if headers.get("Origin", own) != own or not (is_own or is_link):
            flask.abort(403, "only the review's own page may ask")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    def the_page() -> bytes:
        return page.encode(errors="replace")

    @app.post("/moves")
    def moves() -> Data:
        return {"moves": legal_moves(_board(flask.request.json))}

    @app.post("/try")
    def tried() -> Data:
        asked = flask.request.json
        board = _board(asked)
        move, known = parse_move(board, _field(asked, "move", str)), _known(asked, board)
        with one_search:
            return tried_move(board, try_move(engine, board, move, known=known))

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Data, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Data, int]:
        return {"error": error.description}, error.code or 500

    return app


def _field(asked: object, name: str, kind: type) -> Any:
    if not isinstance(asked, dict) or type(asked.get(name)) is not kind:
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    return asked[name]


def _played(board: chess.Board, asked: object, name: str, most: int) -> chess.Board:
    words = _field(asked, name, str).split()
    if len(words) > most:
        raise InputError(f"{name!r} has more than {most:,} moves")
    for word in words:
        board.push(parse_move(board, word, allow_null=True))
    return board


def _board(asked: object) -> chess.Board:
    """A start and the moves from it, so that repetitions count."""
    start = parse_fen(_field(asked, "fen", str), chess960=_field(asked, "chess960", bool))
    return searchable(_played(start, asked, "moves", MAX_GAME_PLIES))


def _known(asked: Any, board: chess.Board) -> Opinion | None:
    """What the review itself found in this position, which is deeper than there is time for now."""
    if (known := asked.get("known")) is None:
        return None
    line = _played(board.copy(stack=False), known, "line", LONGEST_LINE).move_stack
    is_mate = known.get("mate") is not None
    number = _field(known, "mate" if is_mate else "cp", int)
    if not line or not all(line) or abs(number) > LARGEST_SCORE:
        raise InputError("'known' needs a score and a line of best play")
    return Opinion(Mate(number) if is_mate else Cp(number), tuple(line))
