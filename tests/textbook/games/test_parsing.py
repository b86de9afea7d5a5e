import re

import pytest

from engine.errors import InputError
from zermelo.textbook import TicTacToe, expectimax
from zermelo.textbook.games.parsing import parse_tictactoe, parse_tree


def test_a_tree_pasted_from_a_slide_is_read_as_the_clean_one():
    assert parse_tree("\ufeff[[1,\u00a02.5],\r\n\t[\u22123, \u20134]] ").values == [[1, 2.5], [-3, -4]]


def test_rounded_probabilities_are_scaled_to_add_up_to_one():
    tree = parse_tree('[{"chance": [[0.33, 3], [0.33, 6], [0.33, 9]]}]')
    assert expectimax(tree).value == pytest.approx(6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "the tree is empty"),
        ("[]", "the tree is an empty list"),
        ("[[1],[2,[]]]", "item [1][1] of the tree is an empty list"),
        ("[[1,2],[3", "not valid JSON at its end"),
        ("[[1,2] [3]]", "at character 8"),
        ("7", "must be a list"),
        ('[1,"2"]', 'item [1] of the tree is "2"'),
        ("[true]", "is true, but a leaf must be a number"),
        ("[null]", "is null"),
        ("[NaN]", "is nan"),
        ("[-Infinity]", "is -inf"),
        ("[1e-999999999]", "at most 400 digits"),
        ("[1e999999999]", "must lie between"),
        ('[[1, {"a": 1e-3}, [[0.5]]]]', "item [0][1] of the tree must be"),
        pytest.param("[" + "9" * 5000 + "]", "must lie between", id="a huge number"),
        pytest.param("[" * 50_000 + "1" + "]" * 50_000, "nested more than 100 deep", id="deep lists"),
        pytest.param('{"a":' * 50_000, "nested more than 100 deep", id="deep objects"),
        pytest.param('["' + "]" * 5000 + '",' + "[" * 5000, "nested more than 100 deep", id="brackets in a string"),
        ('[{"a": 1}]', "item [0] of the tree must be a number, a list, or probabilities"),
        ('{"chance": [1, 2]}', "probabilities and outcomes"),
        ('{"chance": [[-1, 2], [2, 1]]}', "probabilities and outcomes"),
        ('{"chance": [[0.5, 2]]}', "add up to 0.5"),
        ('{"chance": []}', "add up to 0"),
        ('{"chance": [[1, 2]], "chance": [[1, 3]]}', "repeats a key"),
    ],
)
def test_a_bad_tree_is_refused_with_its_cause_and_place(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        parse_tree(text)


@pytest.mark.parametrize("text", ["X........", "x../.../...", "X__ ___ ___", "X--|---|---"])
def test_in_tictactoe_max_is_the_player_to_move(text):
    assert parse_tictactoe(text) == TicTacToe("X........", max_mark="O")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("X..", "nine of"), ("Q........", "nine of"), ("XX.......", "2 X and 0 O"), ("XXXOO.O..", "X had won")],
)
def test_a_bad_tictactoe_position_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_tictactoe(text)
