"""What the library notes about a game, so that it can be listed and found without being read."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import chess.pgn

from zermelo.formats.pgn import tag_value
from zermelo.game_review.openings import opening_of
from zermelo.game_review.player import folded
from zermelo.game_review.player_game import NO_OPENING, own_moves
from zermelo.game_review.puzzles import puzzle_pgn, puzzles_of
from zermelo.game_review.report import ReviewedGame
from zermelo.library.database import encoded
from zermelo.ratings import tagged_rating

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
        "white_elo": tagged_rating(tags, chess.WHITE),
        "black_elo": tagged_rating(tags, chess.BLACK),
        "result": _tag(tags, "Result") or "*",
        "event": _tag(tags, "Event"),
        "time_control": _tag(tags, "TimeControl"),
        "eco": eco,
        "opening": name,
        "plies": len(moves),
        "words": searchable(" ".join([*(_tag(tags, tag) for tag in SEARCHED_TAGS), eco, name])),
    }


def puzzle_rows(game: ReviewedGame) -> Iterator[dict[str, Any]]:
    """The rows of `puzzles` for both sides' faults, since the player may say later which side was theirs."""
    moves = {move.at["ply"] - 1: move for colour in chess.COLORS for move in own_moves(game, colour)}
    for puzzle in puzzles_of(game, None):
        (ply, board, fault), peers = puzzle, game.peers.get(puzzle.ply)
        details = {
            "fen": board.fen(),
            "chess960": board.chess960,
            "played": moves[ply].at["move"],
            "advice": fault.advice(board),
            "peers": peers and asdict(peers) | {"text": peers.sentence(*map(board.san, (fault.move, fault.better[0])))},
            "pgn": puzzle_pgn(game, puzzle),
        }
        yield {
            "ply": ply,
            "side": chess.COLOR_NAMES[fault.colour],
            "position": board.epd(),
            "solution": " ".join(map(str, fault.solution)),
            "phase": moves[ply].phase,
            "opening": game.opening.family if game.opening else NO_OPENING,
            "themes": encoded(fault.reason.themes if fault.reason else ()),
            "priority": moves[ply].avoidable_points,
            "details": encoded(details),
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


def _tag(tags: Mapping[str, str], name: str) -> str:
    """As it is stored, and empty for PGN's ways to say that it is unknown."""
    value = tag_value(tags.get(name, ""))
    return value if value.strip("?.*- ") else ""
