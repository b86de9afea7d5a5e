import random

import chess

from tests.display.games import board_after
from zermelo import human_moves
from zermelo.api.history import outcome, searchable

SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def test_a_search_remembers_what_can_be_repeated_and_no_more():
    board = searchable(board_after("e4 e5 " + SHUFFLE * 4))
    assert len(board.move_stack) == 16
    assert board.is_repetition(3)


def test_the_model_of_people_sees_no_difference_from_the_whole_game():
    board, rng = chess.Board(), random.Random(1)
    for ply in range(70):
        board.push(chess.Move.null() if ply == 40 else rng.choice(list(board.legal_moves)))
        assert human_moves(searchable(board), 1500) == human_moves(board, 1500)


def test_a_null_move_never_reaches_the_engine():
    board = board_after("Nf3 -- Nc3 Nc6")
    assert [move.uci() for move in searchable(board).move_stack] == ["b1c3", "b8c6"]
    assert searchable(board).fen() == board.fen()


def test_a_repetition_ends_the_game_only_once_it_is_on_the_board():
    board = board_after(SHUFFLE * 2)
    assert outcome(board).termination == chess.Termination.THREEFOLD_REPETITION
    board.pop()
    assert outcome(board) is None


def test_mate_on_the_fiftieth_move_is_mate():
    fen = "7k/8/6K1/8/8/8/8/R7 w - - 99 80"
    assert outcome(board_after("Ra8#", fen)).winner == chess.WHITE
    assert outcome(board_after("Ra7", fen)).termination == chess.Termination.FIFTY_MOVES
