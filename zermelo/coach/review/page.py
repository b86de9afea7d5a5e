"""Reviews as one self-contained web page, written game by game.

Each game is a block of JSON that `page.js` draws. The script knows no chess: every position comes ready from here.
"""

from collections.abc import Sequence
from typing import TextIO

import chess
import chess.svg
import jinja2
from chess.engine import PovScore

from engine import __version__
from zermelo.coach.board_view import checked_square, moved_squares
from zermelo.coach.chances import win_chance
from zermelo.coach.notation import move_number, score_text, side_name
from zermelo.coach.review.player import PlayerReport
from zermelo.coach.review.report import MoveReport, ReviewedGame
from zermelo.coach.review.verdicts import FAULT_PLURALS
from zermelo.formats.records import Skipped


class PageWriter:
    def __init__(self, stream: TextIO, title: str) -> None:
        self._stream = stream
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
        )
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self._parts = vars(environment.get_template("page.html").module)
        stream.write(self._parts["opening"](title, __version__, chess.svg.PIECES.values()))

    def add(self, game: ReviewedGame) -> None:
        label = f"{game.number}. {game.title} {game.tag('Result')}".rstrip()
        self._stream.write(self._parts["game"](label, _game_data(game)))

    def skip(self, skipped: Skipped) -> None:
        pass

    def finish(self, player: PlayerReport | None = None) -> None:
        self._stream.write(self._parts["closing"]())


def _game_data(game: ReviewedGame) -> dict[str, object]:
    report = game.report
    start = _position(report.start) | _evaluation(report.start_score)
    positions = [start, *(_judged_move(board, move) for board, move in report.replay())]
    return {
        "title": game.title,
        "occasion": game.occasion,
        "result": game.tag("Result"),
        "players": {chess.COLOR_NAMES[colour]: _player(game, colour) for colour in chess.COLORS},
        "positions": [data | {"comment": words} for data, words in zip(positions, game.comments, strict=True)],
    }


def _player(game: ReviewedGame, colour: chess.Color) -> dict[str, object]:
    return {
        "name": game.player(colour),
        "rating": game.tag(f"{side_name(colour)}Elo"),
        "accuracy": game.report.accuracy(colour),
        "faults": {verdict: game.report.count(colour, verdict) for verdict in FAULT_PLURALS},
    }


def _position(board: chess.Board) -> dict[str, object]:
    return {"pieces": board.board_fen(), "check": checked_square(board)}


def _evaluation(score: PovScore) -> dict[str, object]:
    return {"score": score_text(score.white()), "chance": win_chance(score.white())}


def _line(board: chess.Board, moves: Sequence[chess.Move]) -> list[dict[str, object]]:
    """Each move, with the position that it leads to."""
    board = board.copy(stack=False)
    line = []
    for move in moves:
        data = {"side": chess.COLOR_NAMES[board.turn], "number": move_number(board), "san": board.san(move)}
        squares = moved_squares(board, move)
        board.push(move)
        line.append({**data, "squares": squares, **_position(board)})
    return line


def _judged_move(board: chess.Board, move: MoveReport) -> dict[str, object]:
    is_fault = move.verdict.is_fault
    played, *reply = _line(board, (move.move, *move.reply) if is_fault else (move.move,))
    return {
        **played,
        **_evaluation(move.after),
        "verdict": move.verdict,
        "mark": move.verdict.mark,
        "advice": move.advice(board),
        "better": _line(board, move.better),
        "reply": reply,
    }
