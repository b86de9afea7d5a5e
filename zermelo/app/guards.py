"""Who may ask, what a request must hold, and how one is refused."""

import secrets
from typing import Any

import chess
import flask
from chess.engine import EngineTerminatedError
from werkzeug.exceptions import HTTPException

from engine.errors import InputError
from zermelo.formats.fen import parse_fen
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.moves import parse_move
from zermelo.game_review.page_data import Data
from zermelo.library.database import NotFoundError

LOOPBACK = "127.0.0.1"
LONGEST_REQUEST = 256_000  # bytes: room for the moves of the longest game
LARGEST_NUMBER = 2**53  # that JavaScript counts exactly
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REQUIRED: Any = object()


def guard(app: flask.Flask, token: str) -> None:
    # Another site that points its own name at this machine still sends that name.
    app.config["TRUSTED_HOSTS"] = [LOOPBACK, "localhost"]

    @app.before_request
    def refuse_strangers() -> None:
        headers, own = flask.request.headers, flask.request.host_url.rstrip("/")
        is_own = headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        is_link = flask.request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
        if headers.get("Origin", own) != own or not (is_own or is_link):
            flask.abort(403, "only the app's own page may ask")
        # Not in a cookie, which a browser would also send to other users' servers on this host.
        if not secrets.compare_digest(flask.request.args.get("token", "").encode(), token.encode()):
            flask.abort(403, "open the address that Zermelo printed when it last started, with its token")

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(InputError)
    def bad_input(error: InputError) -> tuple[Data, int]:
        return {"error": str(error)}, 404 if isinstance(error, NotFoundError) else 400

    @app.errorhandler(EngineTerminatedError)
    def interrupted(_: EngineTerminatedError) -> tuple[Data, int]:
        return {"error": "the search was stopped"}, 409

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Data, int]:
        return {"error": error.description}, error.code or 500


def field(name: str, kind: type, default: Any = _REQUIRED) -> Any:
    """From the request's JSON. Null counts as missing."""
    try:
        asked = flask.request.json
    except RecursionError:
        raise InputError("the request's JSON is nested too deeply") from None
    if not isinstance(asked, dict):
        raise InputError("the request is not a JSON object")
    value = asked.get(name)
    if value is None and default is not _REQUIRED:
        return default
    if type(value) is not kind:
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    if isinstance(value, int) and not 0 <= value <= LARGEST_NUMBER:
        raise InputError(f"{name!r} is out of range")
    # JSON can hold half of a surrogate pair, which is no text.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def after_moves(start: chess.Board) -> chess.Board:
    """The board after the request's `moves`."""
    board, words = start.copy(), field("moves", str).split()
    if len(words) > MAX_GAME_PLIES:
        raise InputError(f"'moves' has more than {MAX_GAME_PLIES:,} moves")
    for word in words:
        board.push(parse_move(board, word, allow_null=True))
    return board


def asked_position() -> chess.Board:
    return after_moves(parse_fen(field("fen", str), chess960=field("chess960", bool, False)))
