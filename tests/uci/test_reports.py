import pytest

from engine.board import Board
from engine.searcher import PvLine
from engine.uci.reports import info_lines


@pytest.mark.parametrize("bound", ["lower", "upper"])
def test_a_bound_follows_the_score_and_counters_pass_32_bits(bound):
    board = Board()
    line = PvLine(30, 41, 0, bound, [board.parse_move("e2e4")], 2**40, 2.0**22, 999, 2**33)
    assert info_lines(board, [line], show_wdl=False) == [
        f"info depth 30 seldepth 41 multipv 1 score cp 0 {bound}bound nodes 1099511627776 nps 262144 hashfull 999"
        " tbhits 8589934592 time 4194304000 pv e2e4"
    ]
