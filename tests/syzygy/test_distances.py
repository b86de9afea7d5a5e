import pytest

from engine.board import Board
from engine.syzygy.distances import partly_known, root_ranks, with_repetitions


def game(clock, moves=""):
    board = Board(f"4k3/8/8/8/8/8/8/R3K3 w - - {clock} 80")
    for move in moves.split():
        board.push(board.parse_move(move))
    return board


def best(board, distances):
    keys = root_ranks(board, {distance: distance for distance in distances})
    return {distance for distance, key in keys.items() if key == max(keys.values())}


@pytest.mark.parametrize(
    ("clock", "distances", "kept"),
    [
        (0, [21, 23, 31, 0, -4], {21, 23, 31}),
        (75, [21, 23, 31, 0], {21}),
        (85, [21, 23, 0], {21}),
        (0, [105, 103, 0], {103}),
        (0, [0, -2, -120], {0}),
        (0, [-2, -30], {-2, -30}),
        (80, [-2, -18, -22], {-22}),
        (0, [-30, -101], {-101}),
    ],
)
def test_the_moves_kept_are_those_that_the_fifty_move_rule_leaves(clock, distances, kept):
    assert best(game(clock), distances) == kept


@pytest.mark.parametrize(("clock", "kept"), [(0, {"a", "b"}), (77, {"b"}), (90, {"c"})])
def test_when_time_runs_out_a_known_win_is_preferred_to_a_likely_one(clock, kept):
    distances = partly_known({"a": 21, "b": 19}, {"a": 2, "b": 2, "c": 2, "d": 0}, clock)
    keys = root_ranks(game(clock), distances.of_move)
    assert {move for move, key in keys.items() if key == max(keys.values())} == kept


def test_after_a_repetition_only_the_shortest_win_is_kept():
    assert best(game(0, "a1a2 e8d8 a2a1 d8e8 a1a3 e8d8"), [21, 23]) == {21}


def test_a_move_that_brings_a_position_for_the_third_time_is_a_draw():
    board = game(0, "a1a2 e8d8 a2a1 d8e8 a1a2 e8d8 a2a1 d8e8")
    again, new = board.parse_move("a1a2"), board.parse_move("a1a7")
    assert with_repetitions(board, {again: 21, new: 23}) == {again: 0, new: 23}
