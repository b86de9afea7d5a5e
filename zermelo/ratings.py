"""Players' ratings, as a game's tags give them."""

from collections.abc import Mapping

import chess

from engine.errors import whole_number
from engine.human.file import HIGHEST_RATING
from zermelo.words import side_name


def tagged_rating(tags: Mapping[str, str], colour: chess.Color) -> int | None:
    """None unless the tag holds a rating. Lichess marks a provisional one with a question mark."""
    rating = whole_number(tags.get(f"{side_name(colour)}Elo", "").strip().removesuffix("?")) or 0
    return rating if 0 < rating <= HIGHEST_RATING else None
