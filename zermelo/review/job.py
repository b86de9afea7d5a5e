"""The review of one game as a job for an executor: text in, plain data out."""

from collections.abc import Callable

from chess.engine import ConfigMapping, Limit

from zermelo.api import Engine
from zermelo.formats.pgn import parse_game
from zermelo.formats.pgn_output import game_text
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped
from zermelo.review.annotation import annotate
from zermelo.review.openings import opening_of
from zermelo.review.report import Findings, GameReport, ReviewedGame
from zermelo.review.reviewer import Reviewer


def review_text(
    text: GameText,
    limit: Limit,
    options: ConfigMapping,
    on_progress: Callable[[float], None] | None = None,
    known: Findings | None = None,
) -> ReviewedGame | Skipped:
    """Each game gets a fresh engine, so that its review depends neither on the other games nor on the worker.

    With `known`, what an earlier run found, nothing is searched.
    """
    record = parse_game(text)
    if isinstance(record, Skipped):
        return record
    game = record.game
    start, moves = game.board(), list(game.mainline_moves())
    if known:
        report = GameReport.of(start, moves, known)
    else:
        with Engine() as engine:
            engine.configure(options)
            report = Reviewer(engine, limit, on_progress).review(start, moves)
    tags, opening = dict(game.headers), opening_of(start, moves)
    clocks = tuple(node.clock() for node in game.mainline())
    annotate(game, report, opening)
    return ReviewedGame(text, tags, clocks, record.slips, opening, report, game_text(game))
