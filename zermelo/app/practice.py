"""Rounds of practice. The library has the solutions and the schedule, and a search judges any other move."""

import threading
from collections.abc import Mapping
from typing import Any

import chess
import chess.pgn
import flask

from zermelo.api import Engine
from zermelo.app.guards import field
from zermelo.app.workspace import Workspace
from zermelo.formats.moves import parse_move
from zermelo.game_review.page_data import Data, tree_data
from zermelo.game_review.reviewer import try_instead
from zermelo.library import export
from zermelo.library.practice import Practice, Topic


def routes(workspace: Workspace, judge: Engine, one_judgement: threading.Lock) -> flask.Blueprint:
    blueprint, library = flask.Blueprint("practice", __name__, url_prefix="/practice"), workspace.library
    practice = Practice(library)

    def told(round_: Mapping[str, Any] | None) -> Data:
        task = round_ and round_["puzzle"]
        return {"round": round_, "game": task and _board_of(task, library.game(task["game"]).headers)}

    @blueprint.post("/topics")
    def topics() -> Data:
        return {**practice.topics(), "current": practice.current(), "parts": export.puzzle_parts(library)}

    @blueprint.post("/start")
    def start() -> Data:
        topic = Topic(
            **{name: field(name, str, "") for name in ("theme", "phase", "opening")}, game=field("game", int, None)
        )
        return told(practice.start(topic, size=field("size", int), early=field("early", bool, False)))

    @blueprint.post("/current")
    def current() -> Data:
        return told(practice.current())

    @blueprint.post("/attempt")
    def attempt() -> Data:
        text, drawback = field("move", str), None

        def is_as_good(board: chess.Board, move: chess.Move, demanded: chess.Move) -> bool:
            nonlocal drawback
            with one_judgement:
                report = try_instead(judge, board, move, demanded)
            # Only a reason about what the move allows is given: one about what it misses would be the answer.
            drawback = report.reason.text if report.reason and not report.reason.missed else None
            return not report.verdict.is_fault

        answer = practice.attempt(field("round", int), text, is_as_good)
        wrong = {} if answer["correct"] else {"san": _san(answer["round"]["puzzle"], text), "drawback": drawback}
        return told(answer["round"]) | {"isCorrect": answer["correct"]} | wrong

    @blueprint.post("/hint")
    def hint() -> Data:
        answer = practice.hint(field("round", int))
        return told(answer["round"]) | {"square": chess.parse_square(answer["square"]), "squareName": answer["square"]}

    @blueprint.post("/<any(reveal, next, end):action>")
    def act(action: str) -> Data:
        return told(getattr(practice, action)(field("round", int)))

    return blueprint


def _san(task: Mapping[str, Any], text: str) -> str:
    board = chess.Board(task["fen"], chess960=task["chess960"])
    return board.san(parse_move(board, text))


def _board_of(task: Mapping[str, Any], tags: chess.pgn.Headers) -> Data:
    """The puzzle as a game: the moves made so far, and once it is over the rest of the solution."""
    tree = chess.pgn.Game({name: tags[name] for name in ("White", "Black", "Date") if name in tags})
    tree.setup(chess.Board(task["start_fen"], chess960=task["chess960"]))
    made, solution = ([step["uci"] for step in task.get(key) or ()] for key in ("moves", "solution"))
    tree.add_line(map(chess.Move.from_uci, solution if solution[: len(made)] == made else made))
    return tree_data(tree)
