from types import SimpleNamespace

import pytest

from engine.board import Board
from engine.searcher import PvLine, Request
from engine.uci.reporter import Reporter
from engine.uci.reports import info_lines, plain_version


@pytest.mark.parametrize("bound", ["lower", "upper"])
def test_a_bound_follows_the_score_and_counters_pass_32_bits(bound):
    board = Board()
    line = PvLine(30, 41, 0, bound, [board.parse_move("e2e4")], 2**40, 2.0**22, 999, 2**33)
    assert info_lines(board, [line], show_wdl=False) == [
        f"info depth 30 seldepth 41 multipv 1 score cp 0 {bound}bound nodes 1099511627776 nps 262144 hashfull 999"
        " tbhits 8589934592 time 4194304000 pv e2e4"
    ]


def test_currmove_comes_four_times_a_second_at_most():
    said, control, board = [], SimpleNamespace(seconds=0), Board()
    reporter = Reporter(SimpleNamespace(say=said.append), Request(board, control), show_wdl=False)
    for tick in range(128):
        control.seconds = 2 + tick / 64
        reporter.on_move(20, board.parse_move("e2e4"), tick)
    assert [int(line.split()[-1]) for line in said] == list(range(0, 128, 16))


@pytest.mark.parametrize(
    ("version", "plain"),
    [("1.0.0", "1.0.0"), ("1.10.0", "1.10.0.0"), ("0+unknown", "0.0.0+unknown"), ("0.1.dev9+g1f", "0.1.dev9+g1f")],
)
def test_the_version_begins_with_numbers_and_is_never_six_letters_long(version, plain):
    assert plain_version(version) == plain
