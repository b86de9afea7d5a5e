"""People's openings, which they play from memory: how often each move was played in the positions that recur.

The board does not show which openings are popular, so the counts decide, with the network's chances as their prior.
"""

import struct
from bisect import bisect_left
from hashlib import blake2b

from engine.board import Board

# A game counts toward the two ratings on either side of its player's, and more toward the nearer.
RATINGS = range(600, 2601, 400)
KEY_BYTES = 8
# A position's key, a move's two squares as text, and its count at each rating. A repertoire is a sorted array of these.
ENTRY = struct.Struct(f"<{KEY_BYTES}s4s{len(RATINGS)}f")
PRIOR_GAMES = 12  # the network's chances count as this many games


def key_of(board: Board) -> bytes:
    """From the FEN without its counters. The core's own keys may change between releases."""
    return blake2b(board.fen().rsplit(" ", 2)[0].encode(), digest_size=KEY_BYTES).digest()


def shares_of(rating: float) -> list[float]:
    rating = max(RATINGS[0], min(rating, RATINGS[-1]))
    return [max(0, 1 - abs(rating - near) / RATINGS.step) for near in RATINGS]


def with_repertoire(repertoire: bytes, board: Board, rating: float, chances: dict[int, float]) -> dict[int, float]:
    """The network's chances, moved toward what players of this rating have played here."""
    played = _counts(repertoire, key_of(board), shares_of(rating))
    if not played:
        return chances
    games = {move: PRIOR_GAMES * chance + played.get(board.move_text(move), 0) for move, chance in chances.items()}
    total = sum(games.values())
    return {move: count / total for move, count in games.items()}


def _counts(repertoire: bytes, key: bytes, shares: list[float]) -> dict[str, float]:
    starts, played = range(0, len(repertoire), ENTRY.size), {}
    for start in starts[bisect_left(starts, key, key=lambda at: repertoire[at : at + KEY_BYTES]) :]:
        found, move, *counts = ENTRY.unpack_from(repertoire, start)
        if found != key:
            break
        played[move.decode("latin-1")] = sum(share * count for share, count in zip(shares, counts, strict=True))
    return played
