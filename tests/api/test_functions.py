import random

import chess
import chess.variant
import numpy as np
import pytest

import zermelo
from engine.board import Board
from engine.searcher import Searcher
from engine.threads import scores
from zermelo.api._convert import chess_moves, core_board, core_moves


def random_boards(games, chess960=False):
    dice = random.Random(5)
    for _ in range(games):
        board = chess.Board.from_chess960_pos(dice.randrange(960)) if chess960 else chess.Board()
        while board.ply() < 150 and not board.is_game_over():
            yield board
            moves = list(board.legal_moves)
            back = board.move_stack[-2:-1] and chess.Move(
                board.move_stack[-2].to_square, board.move_stack[-2].from_square
            )
            castlings = [move for move in moves if board.is_castling(move)]
            board.push(back if back in moves and dice.random() < 0.4 else dice.choice(castlings or moves))


@pytest.mark.parametrize("chess960", [False, True])
def test_boards_and_moves_cross_the_border_unchanged(chess960):
    repetitions = 0
    for board in random_boards(8, chess960):
        position = core_board(board)
        assert chess.Board(position.fen(), chess960=chess960).fen() == board.fen()
        assert set(chess_moves(position.legal_moves(), chess960)) == set(board.legal_moves)
        assert sorted(core_moves(position, board.legal_moves)) == sorted(position.legal_moves())
        assert (position.occurrences() >= 2) == board.is_repetition(2)
        repetitions += board.is_repetition(2)
    assert repetitions


def test_an_illegal_move_long_ago_does_not_hide_a_repetition():
    board = chess.Board()
    for move in ["e2e5", "g8f6", "g1f3", "f6g8", "f3g1"]:
        board.push(chess.Move.from_uci(move))
    assert core_board(board).occurrences() == 2


def test_a_board_changed_by_hand_is_taken_as_it_stands():
    board = chess.Board()
    board.push_san("Nf3")
    board.turn = chess.WHITE
    assert core_board(board).fen() == board.fen()


def test_a_game_beyond_the_longest_keeps_its_recent_repetitions():
    board = chess.Board()
    moves = [chess.Move.from_uci(move) for move in ["g1f3", "g8f6", "f3g1", "f6g8"]]
    for move in moves * 10_100:
        board.push(move)
    assert core_board(board).occurrences() >= 3


def test_evaluate_agrees_with_the_searchers_evaluation_and_negates_in_a_mirror():
    boards = [board.copy(stack=False) for board in random_boards(4)]
    found = zermelo.evaluate(iter(boards))
    evaluator = Searcher().evaluator
    expected = [scores.centipawns(evaluator.score(Board(board.fen()))) * (1 if board.turn else -1) for board in boards]
    assert found.dtype == np.int32 and found.tolist() == expected
    assert (zermelo.evaluate(board.mirror() for board in boards) == -found).all()


def test_evaluate_knows_finished_games():
    fens = ["R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "7k/5Q2/8/8/8/8/8/4K3 b - - 0 1", "7k/8/8/8/8/8/8/3BK3 w - - 0 1"]
    assert zermelo.evaluate(map(chess.Board, fens)).tolist() == [20_000, 0, 0]
    assert zermelo.evaluate([]).shape == (0,)


@pytest.mark.parametrize(
    ("boards", "error", "cause"),
    [
        ([chess.Board(), chess.Board(None)], ValueError, "board 1.*no king"),
        ([chess.variant.AtomicBoard()], ValueError, "not atomic"),
        ([chess.STARTING_FEN], TypeError, "chess.Board, not str"),
        (chess.Board(), TypeError, "many boards"),
    ],
)
def test_evaluate_names_what_it_cannot_take(boards, error, cause):
    with pytest.raises(error, match=cause):
        zermelo.evaluate(boards)


def test_perft_gives_the_published_counts():
    kiwipete = chess.Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")
    assert [zermelo.perft(kiwipete, depth) for depth in range(5)] == [1, 48, 2039, 97_862, 4_085_603]
    with pytest.raises(ValueError):
        zermelo.perft(kiwipete, -1)
