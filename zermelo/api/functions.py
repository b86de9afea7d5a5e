"""What needs no engine: static scores for many boards, and perft."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import chess

import engine.board
from engine._eval import Evaluator
from engine.eval.nnue.loading import load_network, usable_kernel
from engine.threads import scores
from engine.threads._worker import MATE_SCORE
from zermelo.api._convert import core_board, static_scores
from zermelo.api.settings import LOGGER

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def evaluate(boards: Iterable[chess.Board]) -> "NDArray[np.int32]":
    """The network's score for each board, without a search, in centipawns from White's side.

    Checkmate counts as 20,000, and stalemate and insufficient material as 0. A colour-mirrored board gets the opposite
    score. Raises ValueError for a position that cannot be searched.
    """
    import numpy as np  # It takes longer to import than all the rest, and searches have no use for it.

    if isinstance(boards, chess.BaseBoard):
        raise TypeError("evaluate takes many boards: for one, write evaluate([board])[0]")
    raw = np.array(static_scores(_evaluator(), boards), dtype=np.intp)
    return _centipawns_by_score()[raw + MATE_SCORE]


def perft(board: chess.Board, depth: int) -> int:
    """The number of legal move sequences that are `depth` plies long."""
    return engine.board.perft(core_board(board), depth)


@functools.cache
def kernel() -> str:
    return usable_kernel(LOGGER.warning)


@functools.cache
def _evaluator() -> Evaluator:
    return Evaluator(load_network("", kernel()))


@functools.cache
def _centipawns_by_score() -> "NDArray[np.int32]":
    import numpy as np

    return np.array([scores.centipawns(score) for score in range(-MATE_SCORE, MATE_SCORE + 1)], dtype=np.int32)
