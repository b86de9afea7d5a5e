"""The textbook endings. Every result here is the Syzygy tables', but for those of five pieces or more."""

import random
from functools import cache

import chess
import pytest

from engine._eval import Evaluator
from engine.board import Board
from engine.network._network import Network
from engine.network.file import DEFAULT_PATH, read_network
from engine.searcher import Control, Request, ThreadPool
from engine.searcher.scores import centipawns

PAWN = 100
TERMS, NETWORK = Evaluator(), Evaluator(Network(read_network(DEFAULT_PATH)))
both = pytest.mark.parametrize("evaluator", [TERMS, NETWORK], ids=["terms", "network"])

DRAWN = {
    "the opposition": "8/4k3/8/4K3/4P3/8/8/8 w",
    "a rook's pawn": "k7/8/1K6/P7/8/8/8/8 w",
    "doubled rook's pawns": "7k/8/7P/7P/8/8/8/4K3 w",
    "the wrong bishop": "7k/8/7P/8/8/8/4B3/4K3 w",
    "the wrong bishop, with two pawns": "7k/8/7P/7P/8/8/4B3/4K3 w",
    "the wrong bishop, against a pawn": "7k/p7/7P/7P/8/8/4B3/4K3 w",
    "the wrong bishop, with the king on its way": "8/8/8/6kP/8/8/8/3BK3 w",
    "a buried bishop": "8/Bk6/1P6/2K5/8/8/8/8 w",
    "a knight and a rook's pawn on the seventh": "k7/P7/8/1N6/8/8/8/4K3 w",
    "a knight that cannot lose a move": "K1k5/P7/8/8/8/8/8/1N6 w",
    "a queen against a bishop's pawn": "8/8/7Q/7K/8/8/5pk1/8 w",
    "a queen against a rook's pawn": "7K/8/8/8/3Q4/8/pk6/8 b",
    "a rook whose king is too far": "K6R/8/8/8/8/2kp4/8/8 w",
    "a rook against a bishop": "8/8/3bk3/8/8/3K4/8/R7 w",
    "a rook against a knight by its king": "8/8/3nk3/8/8/3K4/8/R7 w",
    "a bishop against a pawn": "8/8/3k4/3p4/8/8/8/2B1K3 w",
    "a knight in front of a pawn": "7k/3n4/3P4/3K4/8/8/8/8 w",
    "stalemate in the corner": "8/8/8/7K/8/8/5Q2/7k b",
    "stalemate in front of a pawn": "8/8/8/8/8/1Q6/2p1K3/2k5 b",
    "two knights": "4k3/8/8/8/8/8/8/NN2K3 w",
}
WON = {
    "the opposition": "8/4k3/8/4K3/4P3/8/8/8 b",
    "outside the square": "8/8/8/8/8/6k1/P7/K7 w",
    "a spare move": "8/4k3/8/4K3/4P3/8/4P3/8 w",
    "the right bishop": "7k/8/7P/8/8/8/3B4/4K3 w",
    "the wrong bishop, with the king too far": "8/8/8/7P/8/k7/4B3/4K3 w",
    "a knight and a rook's pawn on the sixth": "k7/8/P7/2N5/8/8/8/4K3 w",
    "a knight that frees its king": "K1k5/P7/8/8/8/8/8/N7 w",
    "a queen against a knight's pawn": "7K/8/8/8/4Q3/8/1pk5/8 b",
    "a queen against a rook's pawn, with the king near": "8/8/8/K7/4Q3/8/pk6/8 w",
    "a rook whose king is in front of the pawn": "7R/8/8/2kp4/8/8/3K4/8 w",
    "a rook that cuts the king off on the fifth": "K7/8/6k1/R7/6p1/8/8/8 w",
    "a rook against a stray knight": "7k/8/8/8/4K3/8/R7/1n6 w",
    "a queen against a rook": "8/8/3rk3/8/8/8/2K5/Q7 w",
    "a rook against a bishop in the wrong corner": "7k/8/6K1/8/8/8/7b/1R6 w",
    "a pawn against a distant knight": "8/8/1P6/2K5/8/8/8/5k1n w",
    "a race of pawns": "8/7p/8/P7/8/8/6k1/K7 w",
}


def white_score(evaluator, fen):
    board = Board(f"{fen} - -")
    return centipawns(evaluator.score(board)) * (1 if board.white_to_move else -1)


def random_ending(dice, symbols):
    while True:
        board = chess.Board(None)
        board.turn = dice.choice(chess.COLORS)
        board.set_piece_map(
            dict(zip(dice.sample(range(64), len(symbols)), map(chess.Piece.from_symbol, symbols), strict=True))
        )
        if board.is_valid():
            return board


@both
@pytest.mark.parametrize("name", DRAWN)
def test_a_textbook_draw_is_worth_less_than_a_pawn(evaluator, name):
    assert abs(white_score(evaluator, DRAWN[name])) < PAWN


@both
@pytest.mark.parametrize("name", WON)
def test_a_textbook_win_is_worth_more_than_a_pawn(evaluator, name):
    assert white_score(evaluator, WON[name]) > PAWN


@pytest.mark.parametrize("nodes", [3000, 10_000, 30_000])
@pytest.mark.parametrize(
    "fen", ["7k/8/7P/7P/8/8/4B3/4K3 w - -", "8/8/8/6kP/8/8/8/3BK3 w - -", "8/8/7Q/7K/8/8/5pk1/8 w - -"]
)
def test_a_search_finds_no_way_into_a_fortress(fen, nodes):
    line = ThreadPool(NETWORK.network, 1).search(Request(Board(fen), Control(), nodes=nodes))[0]
    assert abs(centipawns(line.score)) < PAWN


@both
def test_endings_score_the_same_with_the_colours_swapped(evaluator):
    dice = random.Random(0)
    for pieces in [*"PQR", "PP", "Pp", "BP", "BPP", "BPp", "NP", "Qp", "Rp", "Rn", "Rb", "Qr", "Pn", "Pb", "NNp", "BN"]:
        for _ in range(60):
            board = random_ending(dice, "Kk" + pieces)
            assert evaluator.score(Board(board.fen())) == evaluator.score(Board(board.mirror().fen())), board.fen()


def test_king_and_pawn_scores_follow_from_those_one_move_later():
    """That makes them exact: a win has a move to a nearer win, and in a draw the bare king has a move to a draw."""

    @cache
    def score(fen):
        return abs(TERMS.score(Board(fen)))

    def after(board, move):
        board = board.copy(stack=False)
        board.push(move)
        if board.is_insufficient_material() or board.is_stalemate():
            return 0
        if move.promotion and any(map(board.is_capture, board.legal_moves)):
            return 0
        return score(board.epd())

    dice = random.Random(0)
    for _ in range(600):
        board = random_ending(dice, "KkP")
        now, later = score(board.epd()), [after(board, move) for move in board.legal_moves]
        if board.turn == chess.BLACK:
            assert now == min(later, default=0), board.fen()
        else:
            assert max(later, default=0) > now if now else not any(later), board.fen()
