"""The textbook endings. Every result here is the Syzygy tables', but for those of five pieces or more."""

import filecmp
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import chess
import pytest

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.eval.endgames import bitbase_file
from engine.eval.nnue._network import Network
from engine.eval.nnue.file import DEFAULT_PATH, read_network
from engine.searcher import Control, Request, ThreadPool
from engine.threads.scores import centipawns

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
    "the wrong bishop, in its pawn's way": "1k6/8/8/7B/7P/8/8/2K5 b",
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
    "Réti's study": "7K/8/k1P5/7p/8/8/8/8 w",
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
    "a race that ends in a long series of checks": "8/1p6/8/8/k2K4/8/7P/8 w",
}


def white_score(evaluator, fen):
    board = Board(f"{fen} - -")
    return centipawns(evaluator.score(board)) * (1 if board.white_to_move else -1)


def searched(fen, nodes=10_000):
    return ThreadPool(NETWORK.network, 1).search(Request(Board(fen), Control(), nodes=nodes))[0]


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
    assert abs(centipawns(searched(fen, nodes).score)) < PAWN


@pytest.mark.parametrize(
    ("fen", "won"),
    [
        ("8/1p6/8/8/k2K4/8/7P/8 w - -", True),
        ("6K1/7P/8/6k1/8/8/8/2q5 w - -", True),
        ("8/7B/8/8/7P/4k2K/8/8 b - -", True),
        ("8/8/8/3p4/P7/4K3/k7/8 b - -", False),
        ("8/8/5K2/8/8/8/2p1Q3/2k5 w - -", False),
        ("8/8/7b/K7/8/8/3R4/k7 w - -", False),
        ("k7/1n6/8/3R4/1K6/8/8/8 w - -", False),
    ],
)
def test_a_search_does_not_overturn_a_bitbase(fen, won):
    assert (abs(centipawns(searched(fen).score)) >= PAWN) == won


def test_a_bitbase_does_not_overturn_the_fifty_move_rule():
    assert centipawns(searched("7k/8/8/8/4K3/8/R7/1n6 w - - 0 80").score) > PAWN
    assert searched("7k/8/8/8/4K3/8/R7/1n6 w - - 98 80").score == 0


@pytest.mark.parametrize("pieces", ["Qp", "Rp", "Pp", "Pn", "BP", "Qq", "Rn", "Rb"])
def test_a_solved_ending_is_won_exactly_when_the_moves_from_it_say_so(pieces):
    def won(board):
        return white_score(TERMS, " ".join(board.fen().split()[:2])) > PAWN

    dice, seen = random.Random(0), set()
    for _ in range(600):
        board = random_ending(dice, "Kk" + pieces)
        later = []
        for move in board.legal_moves:
            converts = board.is_capture(move) or move.promotion
            board.push(move)
            later.append(None if converts or board.has_legal_en_passant() else won(board))
            board.pop()
        if later and None not in later:
            assert won(board) == (any(later) if board.turn == chess.WHITE else all(later)), board.fen()
            seen.add(won(board))
    assert seen == {True, False}


def test_the_shipped_bitbases_are_what_the_solver_writes(tmp_path):
    command = [sys.executable, "-m", "tools.generate.bitbases", tmp_path / "made"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    assert filecmp.cmp(tmp_path / "made", bitbase_file.DEFAULT_PATH, shallow=False)


def test_bitbases_that_are_cut_short_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(bytes(10))
    with pytest.raises(InputError, match="cut has 10 bytes, not 1,000"):
        bitbase_file.map_bitbases(1000, tmp_path / "cut")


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
