import json

import pytest

from engine.board import Board
from engine.searcher import ThreadPool
from zermelo.cli.main import invoke
from zermelo.suites.savings import COLUMNS, savings

ITALIAN = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
BLOCKED_PAWNS = "8/3k4/8/p1p1p1p1/P1P1P1P1/8/3K4/8 w - - 0 1"


def nodes(fen, depth, max_nodes=10**7):
    return {
        name: [cost.nodes for cost in costs] for name, costs in savings(ThreadPool(None), Board(fen), depth, max_nodes)
    }


def test_minimax_and_the_best_case_follow_from_the_published_perft_counts(capsys):
    assert invoke(["tree", "--savings", "--depth", "4", "--json"]) == 0
    columns = json.loads(capsys.readouterr().out)["savings"]
    assert list(columns) == list(COLUMNS)
    assert [row["nodes"] for row in columns["minimax"]] == [20, 420, 420 + 8902, 420 + 8902 + 197_281]
    assert [row["nodes"] for row in columns["best_case"]] == [20, 39, 449, round(2 * 197_281**0.5 - 1)]
    assert columns["best_case"][1]["branching"] == pytest.approx(39**0.5)
    assert columns["alphabeta"][0]["nodes"] == 20


def test_ordering_and_pruning_each_save_nodes():
    at_five = {name: counts[4] for name, counts in nodes(ITALIAN, 5).items()}
    ladder = [at_five[name] for name in ("minimax", "alphabeta", "capture_order", "killers", "pruning")]
    assert ladder == sorted(set(ladder), reverse=True)


def test_the_table_saves_nodes_where_positions_recur():
    counts = nodes(BLOCKED_PAWNS, 8)
    assert counts["table"][-1] < counts["killers"][-1]


def test_a_column_ends_at_the_node_limit_and_perft_gives_way_to_an_estimate(capsys):
    assert invoke(["tree", "--savings", "--depth", "6", "--nodes", "50000"]) == 0
    text = capsys.readouterr().out
    last_row = next(line.split() for line in text.splitlines() if line.split()[:1] == ["6"])
    assert (last_row[1], last_row[3]) == ("~1.1e8", "-")  # the true count is 124 million
    assert "more than 50,000 nodes" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["f3 e5 g4 Qh4"], "checkmate"), (["--values", "[1]"], "takes only"), (["--depth", "41"], "depth 40")],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert invoke(["tree", "--savings", *arguments]) == 2
    assert cause in capsys.readouterr().err
