from itertools import islice

import chess
from hypothesis import given

from tests.textbook.trees import leaves_read, ragged_trees
from zermelo.textbook import Chess, Killers, TicTacToe, Tree, iterative_deepening, minimax, search

ITALIAN = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"


def test_killers_keep_the_two_latest_moves_of_each_ply():
    killers = Killers()
    for move in "abcb":
        killers.store(move, 3)
    assert (killers.at(3), killers.at(2)) == (["b", "c"], [])


def test_a_killer_refutes_the_next_branch_at_once():
    game = Tree([[5, 6, 7], [9, 8, 1], [9, 8, 2]])
    assert leaves_read(search, game) == [5, 6, 7, 9, 8, 1, 9, 8, 2]
    assert leaves_read(search, game, killers=Killers()) == [5, 6, 7, 9, 8, 1, 2]


def test_killers_save_work_in_chess():
    game = Chess(chess.Board(ITALIAN))
    assert len(leaves_read(search, game, 2, killers=Killers())) < len(leaves_read(search, game, 2))


@given(ragged_trees)
def test_each_pass_of_deepening_has_the_minimax_value_of_its_depth(values):
    passes = islice(iterative_deepening(Tree(values), killers=Killers()), 4)
    assert [result.value for result in passes] == [minimax(Tree(values), depth).value for depth in (1, 2, 3, 4)]


def test_the_expected_line_is_searched_first():
    assert leaves_read(search, Tree([[1, 2], [4, 3]]), expected=(1, 1)) == [3, 4, 1]


def test_deepening_keeps_the_best_move_of_the_last_pass_among_equals():
    # Every first move draws, and the centre is what the evaluation function prefers on the way there.
    assert {result.best for result in islice(iterative_deepening(TicTacToe()), 9)} == {4}
