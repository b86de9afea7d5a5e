"""`zermelo.review`."""

import numbers

import chess.pgn
from chess.engine import ConfigMapping, Limit

from engine.human.file import HIGHEST_RATING
from zermelo.api.engine import NO_OPTIONS
from zermelo.game_review.as_json import Review
from zermelo.game_review.report import ReviewedGame
from zermelo.game_review.reviewer import DEFAULT_LIMIT, analyse_game


def review(
    game: chess.pgn.Game,
    limit: Limit = DEFAULT_LIMIT,
    *,
    rating: int | None = None,
    options: ConfigMapping = NO_OPTIONS,
) -> Review:
    """Judges each move of the main line. The result's attributes are the keys of a game in `zermelo review --json`.

    `limit` is the effort for each position, `rating` replaces the game's rating tags, and `options` are the engine's.
    The game is not changed. Raises ValueError for one that python-chess could not read whole, or that is not chess.
    """
    if not isinstance(game, chess.pgn.Game):
        raise TypeError(f"expected a chess.pgn.Game, not {type(game).__name__}")
    if not isinstance(limit, Limit):
        raise TypeError(f"limit is a chess.engine.Limit, not {type(limit).__name__}")
    if game.errors:
        raise ValueError(f"the game was not read whole: {game.errors[0]}")
    if not (limit.nodes or limit.depth or limit.time):
        raise ValueError("the limit needs nodes, a depth or a time")
    if rating is not None and not (isinstance(rating, numbers.Real) and 1 <= rating <= HIGHEST_RATING):
        raise ValueError(f"rating is a number from 1 to {HIGHEST_RATING}, not {rating!r}")
    analysis = analyse_game(game.board(), list(game.mainline_moves()), limit, options)
    return Review.of(ReviewedGame.of(game, analysis, rating=rating and round(rating)))
