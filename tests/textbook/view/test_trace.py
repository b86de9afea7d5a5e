import json
import pickle
import random
from dataclasses import dataclass

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.textbook.trees import leaves_of, leaves_read, ragged_trees, uniform_tree, value_of
from zermelo import textbook
from zermelo.textbook import Chess, Player, TicTacToe, Tree, to_html, to_json, to_text, trace
from zermelo.textbook.view.record import KEPT_NODES
from zermelo.textbook.view.steps import steps
from zermelo.textbook.view.words import Wording


def walk(node):
    yield node
    for child in node["children"]:
        yield from walk(child)


@given(ragged_trees, st.sampled_from(["minimax", "negamax", "alphabeta", "expectimax"]))
def test_watching_a_search_does_not_change_it(values, name):
    algorithm, traced = getattr(textbook, name), trace(Tree(values), name)
    assert (traced.value, traced.line) == algorithm(Tree(values))
    assert traced.leaves == len(leaves_read(algorithm, Tree(values)))
    assert traced.minimax.leaves == len(leaves_of(values))


def test_watching_mcts_does_not_change_it():
    traced = trace(TicTacToe(), "mcts", playouts=1200, seed=5)
    assert (traced.value, traced.line) == textbook.mcts(TicTacToe(), playouts=1200, seed=5)
    assert sum(child["visits"] for child in to_json(traced)["tree"]["children"]) == traced.leaves == 1200


def test_the_root_of_a_monte_carlo_search_has_one_value():
    data = to_json(trace(TicTacToe(), "mcts", playouts=200))
    best = max(data["tree"]["children"], key=lambda child: child["visits"])
    assert data["value"] == data["tree"]["value"] == best["value"]


@pytest.mark.parametrize("playouts", [3, 9, 12, 25])
def test_a_tie_in_visits_is_broken_alike_in_the_steps_and_at_the_end(playouts):
    traced = trace(TicTacToe(), "mcts", playouts=playouts)
    *told, end = steps(Wording(traced))
    best = {node: change["best"] for step in told for node, change in step.changes.items()}
    assert [best[node] for node in traced.best_nodes()] == [*traced.best_nodes()[1:], None]
    assert not end.changes


def test_each_playout_is_told_whole_and_counted_where_the_tree_is_folded():
    traced = trace(TicTacToe(), "mcts", playouts=4000)
    assert any(node.is_folded for node in traced.root.walk())
    told = steps(Wording(traced))
    seen = {traced.root}
    for step in told:
        if step.kind == "read":
            assert (step.node not in seen) == ("new to the tree" in step.text)
            assert step.node not in seen or "ends the game" in step.text
            assert step.changes[traced.root]["note"].split()[0] == f"{step.leaves:,}"
            seen.add(step.node)
    assert told[-1].text.startswith("After 3,000 more playouts, not stepped through, there have been 4,000.")


@given(ragged_trees, st.booleans())
def test_every_value_and_bound_that_is_shown_is_true(values, killers):
    def check(node, values, choose, answer):
        if "cut" not in node:
            truth, shown = value_of(values, choose, answer), node["value"]
            assert {"exact": truth == shown, "upper": truth <= shown, "lower": truth >= shown}[node["bound"]]
        if isinstance(values, list):
            assert sorted(child["move"] for child in node["children"]) == list(range(len(values)))
        for child in node["children"]:
            check(child, values[child["move"]], answer, choose)

    check(to_json(trace(Tree(values), killers=killers))["tree"], values, max, min)


@given(ragged_trees, st.booleans())
def test_the_window_told_at_each_step_is_the_one_that_the_next_child_was_given(values, killers):
    words = Wording(trace(Tree(values), killers=killers))
    parents = {child: node for node in words.trace.root.walk() for child in node.children}
    told = {}
    for step in steps(words):
        if step.kind in ("enter", "read") and step.node in parents:
            assert told[parents[step.node]] == words.window(step.node.window)
        told |= {node: change["note"] for node, change in step.changes.items() if "note" in change}
    assert told


@pytest.mark.parametrize("options", [{}, {"quiesce": True}, {"killers": True, "deepen": True, "quiesce": True}])
def test_the_steps_count_every_leaf_that_was_read(options):
    traced = trace(Chess(chess.Board("4k3/2n2p2/4b3/3p4/2P1P3/2N5/8/3RK3 b - - 0 1")), depth=2, **options)
    assert steps(Wording(traced))[-2].leaves == traced.leaves


def test_a_large_tree_is_folded_and_still_counted():
    values = uniform_tree(6, 5, random.Random(1).random)
    data = to_json(trace(Tree(values), "minimax"))
    nodes = list(walk(data["tree"]))
    assert len(nodes) <= KEPT_NODES
    assert sum(node["leaves"] for node in nodes if node.get("folded")) == data["leaves"] == 6**5
    assert data["value"] == value_of(values)


@pytest.mark.parametrize("name", ["minimax", "alphabeta"])
def test_the_record_below_the_fold_holds_every_leaf(name):
    def leaves(node):
        searched = [child for child in node.opened if not child.is_cut]
        assert all(child.game == node.game.play(child.move) for child in searched)
        return sum(map(leaves, searched)) if searched else 1

    traced = trace(TicTacToe("X........", max_mark="O") if name == "minimax" else TicTacToe(), name)
    assert any(node.is_folded for node in traced.root.walk())
    assert leaves(traced.root) == traced.leaves


def test_a_root_too_wide_to_fold_gets_no_page():
    traced = trace(Tree(list(range(3000))))
    assert "2,939 other moves, not shown" in to_text(traced)
    with pytest.raises(ValueError, match="text or JSON"):
        to_html(traced)


def test_deepening_stops_when_it_has_seen_the_whole_game():
    assert [one["depth"] for one in to_json(trace(Tree([[1, [2, 3]], [0, 5]]), deepen=True))["passes"]] == [1, 2, 3]


@dataclass
class Nim:
    """Unhashable, as a plain dataclass is."""

    stones: int
    turn: Player = Player.MAX
    takes: tuple = (1, 2)

    def moves(self):
        return [take for take in self.takes if take <= self.stones]

    def play(self, move):
        return Nim(self.stones - move, self.turn.opponent, self.takes)

    def score(self):
        return -self.turn


@pytest.mark.parametrize("name", ["minimax", "negamax", "alphabeta", "expectimax", "mcts"])
def test_a_users_own_game_is_searched_and_drawn(name):
    traced = trace(Nim(5), name)
    assert traced.best == json.loads(json.dumps(to_json(traced)))["best"] == 2  # leave a multiple of three
    assert "Best move    2" in to_text(traced)
    assert "<svg" in to_html(traced)


def test_a_trace_can_be_sent_to_another_process():
    traced = trace(TicTacToe(), depth=2, killers=True)
    assert to_json(pickle.loads(pickle.dumps(traced))) == to_json(traced)


def test_a_game_without_end_is_refused():
    with pytest.raises(ValueError, match="smaller depth"):
        trace(Nim(5, takes=(0,)))
