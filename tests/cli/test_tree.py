import json
import os
import subprocess
import sys

import pytest

from zermelo.cli.main import invoke

POISONED_PAWN = "6k1/5pp1/2p4p/3p4/8/8/5PPP/3Q2K1 w - - 0 1"
THREE_BY_THREE = "[[3,12,8],[7,4,5],[6,2,9]]"


@pytest.fixture
def tree(capsys):
    def tree(*arguments):
        assert invoke(["tree", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return tree


@pytest.mark.parametrize(
    ("values", "algorithm", "value", "best", "leaves"),
    [
        (THREE_BY_THREE, "minimax", 4, 1, 9),
        (THREE_BY_THREE, "negamax", 4, 1, 9),
        (THREE_BY_THREE, "alphabeta", 4, 1, 8),
        ("[[[3,5],[6,9]],[[1,2],[0,-1]]]", "Alpha-Beta", 5, 0, 5),
        ("[[4,7],[2,9]]", "alphabeta", 4, 0, 3),
        ("[[4,7],[2,10]]", "expectimax", 6, 1, 4),
        ('[1,{"chance":[[0.25,[8,9]],[0.75,0]]}]', "expectimax", 2, 1, 4),
        ("[1,7,3]", "mcts", 7, 1, 1000),
    ],
)
def test_typed_trees(tree, values, algorithm, value, best, leaves):
    result = tree("--values", values, "--algorithm", algorithm)
    assert (result["value"], result["best"], result["leaves"]) == (value, best, leaves)


def test_tictactoe_is_a_draw_of_549946_nodes_and_255168_games(tree):
    result = tree("--game", "tictactoe", "--algorithm", "minimax")
    assert (result["value"], result["nodes"], result["leaves"], result["minimax_leaves"]) == (0, 549946, 255168, 255168)


def test_quiescence_saves_the_queen(tree):
    greedy = tree(POISONED_PAWN, "--depth", "1")
    assert (greedy["best"], greedy["line_names"], greedy["value"]) == ("d1d5", ["Qxd5"], 800)
    for algorithm in ("alphabeta", "minimax"):
        assert tree(POISONED_PAWN, "--depth", "1", "--quiescence", "--algorithm", algorithm)["value"] == 700


def test_a_position_may_be_moves_without_quotes(tree):
    assert tree("f3", "e5", "g4")["line_names"] == ["Qh4#"]


def test_a_finished_game_has_no_best_move(tree):
    result = tree("f3 e5 g4 Qh4")
    assert (result["best"], result["value"]) == (None, -32000)


def test_the_dice_game_is_searched_by_expectimax_unless_told_otherwise(tree):
    assert tree("--game", "dice")["algorithm"] == "expectimax"


@pytest.mark.parametrize("algorithm", ["minimax", "negamax", "alphabeta", "expectimax", "mcts"])
def test_the_deepest_tree_allowed_is_searched_and_drawn(tree, tmp_path, algorithm):
    page = tmp_path / "deep.html"
    flags = ["--algorithm", algorithm, "--html", str(page)]
    flags += ["--playouts", "110"] * (algorithm == "mcts")  # Each adds a ply, so these reach the leaf.
    assert tree("--values", "[" * 100 + "7" + "]" * 100, *flags)["value"] == 7
    assert page.read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


def test_the_terminal_shows_the_cut_and_its_reason(capsys):
    assert invoke(["tree", "--values", THREE_BY_THREE]) == 0
    text = capsys.readouterr().out
    for part in ("1: ▼ Min 4 ★", "2: ▼ Min ≤2", "Max is already sure of 4", "2: 9 (cut)", "the second", "8 of 9"):
        assert part in text


def test_a_terminal_without_unicode_gets_plain_text():
    command = [sys.executable, "-m", "engine", "tree", "--values", THREE_BY_THREE]
    text = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, text=True)
    assert "alpha=4 beta=inf" in text
    assert "?" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to search"),
        (["--values", ""], "empty"),
        (["--values", "[[1,2]"], "not valid JSON"),
        (["--values", "[" * 10_000], "nested more than"),
        (["--values", "[1]", "e4"], "without --game or a POSITION"),
        (["--values", "[1]", "--algorithm", "best"], "no algorithm 'best'"),
        (["--values", "[1]", "--quiescence"], "noisy moves"),
        (["--values", "[1]", "--killers", "--algorithm", "minimax"], "for alphabeta"),
        (["--values", "[1]", "--playouts", "5"], "for --algorithm mcts"),
        (["--values", "[1]", "--depth", "0"], "--depth"),
        (["--values", "[1]", "--html", "."], "folder"),
        (["--game", "go"], "no game 'go'"),
        (["--game", "dice", "--algorithm", "minimax"], "chance nodes"),
        (["e5"], "e5"),
        (["e4", "--depth", "12"], "smaller --depth"),
        (["--game", "tictactoe", "--nodes", "5000"], "after 5,000 positions"),
        (["--game", "tictactoe", "--algorithm", "minimax", "--nodes", "5000"], "549,946 positions"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert invoke(["tree", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
