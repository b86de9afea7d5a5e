"""What the library notes about a game, so that it can be listed and found without being read."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

import chess.pgn

from engine.errors import whole_number
from zermelo.formats.pgn import tag_value
from zermelo.game_review.openings import opening_of
from zermelo.game_review.player import folded

HIGHEST_RATING = 4000
# Two games with the same moves are one game if these tags agree. Others come and go with the program that wrote them.
IDENTIFYING_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Result", "UTCTime", "Time")
SEARCHED_TAGS = ("White", "Black", "Event", "Site", "Date", "Result", "ECO", "Opening", "TimeControl")
_DATE = re.compile(r"([0-9]{4})(?:[./-]([0-9]{1,2})(?:[./-]([0-9]{1,2}))?)?(?![0-9])")
_TIME = re.compile(r"[0-9]{1,2}:[0-9]{2}:[0-9]{2}")


def identity_of(game: chess.pgn.Game) -> str:
    tags = [folded(_tag(game.headers, name)) for name in IDENTIFYING_TAGS]
    moves = [move.uci() for move in game.mainline_moves()]
    return hashlib.sha256(json.dumps([tags, game.board().fen(), moves]).encode()).hexdigest()[:32]


def columns_of(game: chess.pgn.Game) -> dict[str, Any]:
    """The columns of `games` that follow from the game alone."""
    tags, moves = game.headers, list(game.mainline_moves())
    opening = opening_of(game.board(), moves)
    eco, name = (opening.eco, opening.name) if opening else ("", "")
    return {
        "played": _played(tags),
        "white": _tag(tags, "White"),
        "black": _tag(tags, "Black"),
        "white_key": folded(_tag(tags, "White")),
        "black_key": folded(_tag(tags, "Black")),
        "white_elo": _rating(tags, "WhiteElo"),
        "black_elo": _rating(tags, "BlackElo"),
        "result": _tag(tags, "Result") or "*",
        "event": _tag(tags, "Event"),
        "time_control": _tag(tags, "TimeControl"),
        "eco": eco,
        "opening": name,
        "plies": len(moves),
        "words": searchable(" ".join([*(_tag(tags, tag) for tag in SEARCHED_TAGS), eco, name])),
    }


def searchable(text: str) -> str:
    """Without case and accents, so that `reti` finds Réti."""
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", folded(text)) if not unicodedata.combining(letter)
    )


def date_of(text: str) -> str:
    """`2024.03.09`, `2024.03` or `2024`, as far as a PGN or ISO date is known; or else empty."""
    found = _DATE.match(text)
    return ".".join(part.zfill(2) for part in found.groups() if part) if found else ""


def _played(tags: Mapping[str, str]) -> str:
    date = date_of(_tag(tags, "UTCDate")) or date_of(_tag(tags, "Date"))
    time = _TIME.match(_tag(tags, "UTCTime") or _tag(tags, "Time"))
    return f"{date} {time[0].zfill(8)}" if date and time else date


def _rating(tags: Mapping[str, str], name: str) -> int | None:
    rating = whole_number(_tag(tags, name))
    return rating if rating and 0 < rating <= HIGHEST_RATING else None


def _tag(tags: Mapping[str, str], name: str) -> str:
    """As it is stored, and empty for PGN's ways to say that it is unknown."""
    value = tag_value(tags.get(name, ""))
    return value if value.strip("?.*- ") else ""
