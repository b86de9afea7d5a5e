"""The review of one game as a job for an executor: text in, plain data out."""

import re
from collections.abc import Callable

import chess.pgn
from chess.engine import ConfigMapping, Limit

from zermelo.api import Engine
from zermelo.coach.review.annotation import annotate, is_ours
from zermelo.coach.review.report import ReviewedGame
from zermelo.coach.review.reviewer import Reviewer
from zermelo.formats.pgn import parse_game
from zermelo.formats.pgn_output import game_text
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped

_EMBEDDED_COMMAND = re.compile(r"\[%\w[^\[\]]*\]")


def review_text(
    text: GameText, limit: Limit, options: ConfigMapping, on_progress: Callable[[float], None] | None = None
) -> ReviewedGame | Skipped:
    """Each game gets a fresh engine, so that its review depends neither on the other games nor on the worker."""
    record = parse_game(text)
    if isinstance(record, Skipped):
        return record
    game = record.game
    with Engine() as engine:
        engine.configure(options)
        report = Reviewer(engine, limit, on_progress).review(game.board(), list(game.mainline_moves()))
    tags = dict(game.headers)
    comments = tuple(_words(node) for node in (game, *game.mainline()))
    annotate(game, report)
    return ReviewedGame(record.number, tags, comments, report, game_text(game))


def _words(node: chess.pgn.GameNode) -> str:
    """What people wrote on a move, without clocks, scores and earlier reviews."""
    written = " ".join(comment for comment in node.comments if not is_ours(comment))
    return " ".join(_EMBEDDED_COMMAND.sub("", written).split())
