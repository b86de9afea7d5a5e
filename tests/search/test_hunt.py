"""Mates that the evaluation knows nothing of: Black's army is far the larger, but cannot move."""

import chess
import pytest
from chess.engine import Limit

from zermelo import Engine

LOCKED_ARMY = "8/ppp1p3/rqrbN3 w - - 0 1"


@pytest.mark.parametrize("colour", chess.COLORS, ids=["white", "black"])
@pytest.mark.parametrize(
    "upper_ranks", ["7k/8/3K4/6p1/6R1", "3K3k/5R2/8/8/8", "7k/8/8/8/4RK2", "7k/1B6/8/6BK/8", "7k/8/2K3R1/8/8"]
)
def test_a_side_far_behind_in_material_finds_its_mate(upper_ranks, colour):
    board = chess.Board(f"{upper_ranks}/{LOCKED_ARMY}")
    board = board if colour else board.mirror()
    with Engine() as engine:
        info = engine.analyse(board, Limit(nodes=100_000))
    for move in info["pv"]:
        assert board.is_legal(move)
        board.push(move)
    assert board.outcome() == chess.Outcome(chess.Termination.CHECKMATE, colour)
    assert info["score"].relative.mate() == (len(info["pv"]) + 1) // 2
