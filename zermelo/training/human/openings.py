"""Counting the moves in the positions that many games reach, for the model's repertoire."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from engine.board import START_FEN, Board
from engine.human.repertoire import ENTRY, key_of, shares_of
from zermelo.training.human.games import RatedGame

FEWEST_GAMES = 10  # that must reach a position
PLIES = 24
MOST_ENTRIES = 50_000


def count_openings(games: Iterable[RatedGame]) -> bytes:
    """Of the games that begin as usual and are not held out. If there are too many moves, the later are dropped."""
    usual = [game for game in games if game.fen == START_FEN and not game.chess960 and not game.held_out]
    counts: dict[tuple[bytes, bytes], np.ndarray] = {}
    for board, move, ratings in _choices(usual):
        text = board.move_text(move).encode()
        if len(counts) == MOST_ENTRIES:
            break
        if len(text) == len("e2e4"):  # Promotions are left to the network.
            found = np.sum([shares_of(rating) for rating in ratings], axis=0)
            entry = key_of(board), text
            counts[entry] = counts.get(entry, 0) + found
    return b"".join(ENTRY.pack(*entry, *counts[entry]) for entry in sorted(counts))


def _choices(games: list[RatedGame]) -> Iterator[tuple[Board, int, list[int]]]:
    """Ply by ply, each move from a common position, with its players' ratings. Games that transpose are rejoined."""
    common = [(Board(), games)]
    for ply in range(PLIES):
        reached: dict[int, tuple[Board, list[RatedGame]]] = {}
        for board, there in common:
            by_move = defaultdict(list)
            for game in there:
                if ply < len(game.moves):
                    by_move[game.moves[ply]].append(game)
            for move, chose in by_move.items():
                yield board, move, [game.rating_at(ply) for game in chose]
                after = board.copy()
                after.push(move)
                reached.setdefault(after.key, (after, []))[1].extend(chose)
        common = [(board, there) for board, there in reached.values() if len(there) >= FEWEST_GAMES]
