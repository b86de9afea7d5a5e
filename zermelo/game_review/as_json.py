"""A reviewed game as JSON."""

from dataclasses import asdict

import chess

from zermelo.display.chances import win_chance
from zermelo.display.notation import san_line, score_json
from zermelo.game_review.report import GameReport, MoveReport, ReviewedGame
from zermelo.game_review.verdicts import FAULT_PLURALS


def game_json(game: ReviewedGame) -> dict[str, object]:
    report = game.report
    return {
        "number": game.number,
        "tags": dict(game.game.headers),
        "opening": game.opening._asdict() if game.opening else None,
        "fen": report.start.fen(),
        **{chess.COLOR_NAMES[colour]: _player_json(report, colour) for colour in chess.COLORS},
        "nodes": report.analysis.nodes,
        "moves": [_move_json(board, move) for board, move in report.replay()],
    }


def _player_json(report: GameReport, colour: chess.Color) -> dict[str, object]:
    counts = {plural.lower(): report.count(colour, verdict) for verdict, plural in FAULT_PLURALS.items()}
    return {"accuracy": report.accuracy(colour), **counts}


def _move_json(board: chess.Board, move: MoveReport) -> dict[str, object]:
    return {
        "number": board.fullmove_number,
        "side": chess.COLOR_NAMES[move.colour],
        "san": board.san(move.move),
        "uci": board.uci(move.move),
        "verdict": move.verdict,
        "score": score_json(move.after.white()),
        "win_chance": win_chance(move.after.white()),
        "loss": move.loss,
        "better": san_line(board, move.better),
        "reason": asdict(move.reason) if move.reason else None,
    }
