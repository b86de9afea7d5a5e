"""What is shown is exact, or can be worked out again from the text beside it."""

import json
import math
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zermelo.cli.main import invoke
from zermelo.textbook import Chess, Dice, RandomOpponent, TicTacToe, Tree, expectimax, mcts, to_json, to_text, trace
from zermelo.textbook.games.parsing import parse_tree
from zermelo.textbook.view.steps import steps
from zermelo.textbook.view.words import TIMES, Wording

TIE = '[3,{"chance":[[0.1,3],[0.9,3]]},{"chance":[[0.2,3],[0.8,3]]}]'


@pytest.mark.parametrize(
    ("values", "flags", "shown", "best"),
    [
        ('[{"chance":[[0.6,2],[0.4,-3]]},-1]', "", "0", 0),
        (TIE, "", "3", 0),
        (TIE, "--depth 1", "3", 0),
        ("[0.15,[0.1,0.2]]", "--algorithm expectimax", "0.15", 0),
        *(("[0.15,[0.1,0.2]]", f"--algorithm {name} --depth 1", "0.15", 0) for name in ("minimax", "negamax")),
        ("[0.15,[0.1,0.2]]", "--deepen --depth 1", "0.15", 0),
        ("[[0.1,0.2,-0.3]]", "--depth 1", "0", 0),
        ("[[0,0,1]]", "--algorithm expectimax", "1/3", 0),
        ('[6,{"chance":[[0.33,3],[0.33,6],[0.33,9]]}]', "", "6", 0),
        ("[1.0001,1.0002]", "", "1.0002", 1),
        ("[0.3,0.30000000000000001]", "", "0.30000000000000001", 1),
        ("[1e-7,-2.5E3]", "", "0.0000001", 0),
        *(("[1,1.00000000000000001]", f"--algorithm mcts --seed {seed}", "1.00000000000000001", 1) for seed in (0, 1)),
        ("[0.1]", "--algorithm mcts", "0.1", 0),
        ("[0.123456,0.1]", "--algorithm mcts", "0.123456", 0),
    ],
)
def test_typed_numbers_are_exact_in_the_text_and_the_nearest_float_in_json(capsys, values, flags, shown, best):
    assert invoke(["tree", "--values", values, *flags.split()]) == 0
    assert f"Value        {shown} for Max" in capsys.readouterr().out
    assert invoke(["tree", "--values", values, *flags.split(), "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["value"], data["best"]) == (float(Fraction(shown)), best)


def test_python_callers_give_floats_and_get_floats_with_no_tie_broken():
    tree = Tree(json.loads(TIE))
    traced = trace(tree, "expectimax")
    for value, line in expectimax(tree), expectimax(tree, 1), (traced.value, traced.line):
        assert (type(value), value, line) == (float, 3, (0,))
    assert expectimax(RandomOpponent(Tree([0.5, [[[0, 0, 1]], [[0, 1, 1]]]]))) == (0.5, (0,))
    assert repr(mcts(Tree([0.1])).value) == "0.1"


_tenths = st.integers(-9, 9).map(lambda count: count / 10)
_odds = st.sampled_from([(0.1, 0.9), (0.3, 0.7), (0.2, 0.2, 0.6), (0.1,) * 10])
_gambles = _odds.flatmap(lambda odds: st.tuples(*(st.tuples(st.just(p), _tenths) for p in odds)))


@given(st.lists(_gambles, min_size=1, max_size=4))
def test_the_first_of_the_best_gambles_is_taken_as_whole_numbers_would_have_it(gambles):
    hundredths = [sum(round(10 * p) * round(10 * value) for p, value in gamble) for gamble in gambles]
    values = [{"chance": gamble} for gamble in gambles]
    for game in Tree(values), parse_tree(json.dumps(values)):
        assert expectimax(game) == (max(hundredths) / 100, (hundredths.index(max(hundredths)),))


@pytest.mark.parametrize(
    ("game", "depth"),
    [
        (parse_tree('[{"chance":[[0.33,-1],[0.33,{"chance":[[0.125,0.7],[0.875,[1,-2]]]}],[0.33,9]]}]'), math.inf),
        (Dice(), 4),
        (RandomOpponent(TicTacToe()), 2),
    ],
)
def test_each_chance_nodes_sum_comes_to_its_value(game, depth):
    text = to_text(trace(game, "expectimax", depth), plies=9)
    sums = re.findall(rf"Chance (\S+) = ((?:\S+ {TIMES} \S+(?: \+ )?)+)", text)
    assert len(sums) == text.count("● Chance") > 0
    for value, terms in sums:
        pairs = [[Fraction(factor.strip("( )")) for factor in term.split(TIMES)] for term in terms.split("+")]
        assert sum(p for p, _ in pairs) == 1
        assert sum(p * outcome for p, outcome in pairs) == Fraction(value)


MONTE_CARLO_GAMES = [
    (TicTacToe("X...O...X", max_mark="O"), math.inf),
    (Dice(), math.inf),
    (Chess(), 2),
    (parse_tree("[[0.00012,0.0005],[0.0003,0.00041,0]]"), math.inf),
    (parse_tree("[[1000000.5,1000001],[1000000,1000002.25]]"), math.inf),
    (parse_tree("[[5,5],[5]]"), math.inf),
]


@pytest.mark.parametrize(("game", "depth"), MONTE_CARLO_GAMES)
def test_each_ucb1_value_can_be_worked_out_from_the_text(game, depth):
    selections = [step for step in steps(Wording(trace(game, "mcts", depth, playouts=80))) if step.choices]
    assert selections
    for step in selections:
        c, visits = re.fullmatch(rf"mean \+ (\S+) {TIMES} √\(ln\((\d+)\) / visits\)", step.formula).groups()
        for row in step.choices:
            bonus = float(c) * math.sqrt(math.log(int(visits)) / row["visits"])
            assert row["bonus"] == f"{bonus:.{len(row['bonus'].partition('.')[2])}f}"
            assert Fraction(row["mean"]) + Fraction(row["bonus"]) == Fraction(row["total"])
        (taken,) = (row for row in step.choices if row["isTaken"])
        totals = [Fraction(row["total"]) for row in step.choices]
        assert Fraction(taken["total"]) == max(totals)
        assert (totals.count(max(totals)) > 1) == ("ties" in step.text)
        assert step.formula.replace("mean", taken["mean"]).replace("visits", str(taken["visits"])) in step.text


@pytest.mark.parametrize(("game", "depth"), MONTE_CARLO_GAMES)
def test_the_root_has_the_visits_of_its_children_and_other_nodes_one_more(game, depth):
    def check(node, own_visits):
        if node["children"]:
            assert node["visits"] == own_visits + sum(child["visits"] for child in node["children"])
        for child in node["children"]:
            check(child, 1)

    check(to_json(trace(game, "mcts", depth, playouts=80))["tree"], 0)
