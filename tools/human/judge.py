"""Stockfish as the judge of what a move loses, with its scores read by Lichess's curve and not by ours."""

import shelve
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import chess
from chess.engine import INFO_SCORE, Cp, Limit

from engine.board import Board
from tools.engines import simple_engine

LIMIT = Limit(depth=9)
CACHE_HELP = "a file that keeps Stockfish's verdicts between runs"


@contextmanager
def open_judge(cache: str | None) -> Iterator[Callable[[Board, int], float]]:
    """Yields a function that gives the points of winning chances between Stockfish's choice and a move."""

    def chance(fen: str, only: str = "") -> float:
        if fen + only not in known:
            moves = [chess.Move.from_uci(only)] if only else None
            found = stockfish.play(chess.Board(fen), LIMIT, info=INFO_SCORE, root_moves=moves)
            score = found.info["score"].relative
            share = score > Cp(0) if score.is_mate() else score.wdl(model="lichess").expectation()
            known[fen + only] = known[f"{fen}{found.move}"] = round(100 * share, 1)
        return float(known[fen + only])

    with simple_engine("stockfish") as stockfish, shelve.open(cache) if cache else shelve.Shelf({}) as known:
        yield lambda board, move: max(0.0, chance(board.fen()) - chance(board.fen(), board.move_text(move)))
