import random

import pytest

from engine.board import Board
from engine.searcher import Control, Request, Searcher
from engine.uci.parsing import Go, parse_option
from tests.uci.fuzz import fuzz_parsers, fuzz_process


def test_mutated_text_is_refused_in_one_line_or_read_as_python_chess_reads_it():
    chance, searcher = random.Random(0), Searcher()
    assert 100 < sum(fuzz_parsers(chance, searcher) for _ in range(1000)) < 900


def test_a_process_answers_each_go_among_mutated_commands():
    fuzz_process(random.Random(0), 500)


@pytest.mark.parametrize(("turn", "time_left", "increment"), [("w", 1.0, 0.03), ("b", 2.0, 0.04)])
def test_go_takes_the_clock_of_the_side_to_move_in_seconds(turn, time_left, increment):
    go = Go("wtime 1000 btime 2000 winc 30 binc 40 movestogo 5 movetime 600 depth 7 nodes 8 mate 9")
    board, control = Board(f"4k3/8/8/8/8/8/8/4K3 {turn} - -"), Control()
    assert go.request(board, control) == Request(board, control, 7, 8, 9, 0.6, time_left, increment, 5)


def test_a_value_keeps_its_spaces_and_keywords():
    assert parse_option(r" name  Debug Log File value C:\my  value name.txt ") == (
        "Debug Log File",
        r"C:\my  value name.txt",
    )
