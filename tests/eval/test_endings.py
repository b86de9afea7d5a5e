"""The textbook endings. Every result here is the Syzygy tables', but for those of five pieces or more."""

import random
import zlib
from bisect import bisect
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
from tools.endgames.families import after
from tools.generate import bitbases
from tools.generate.retrograde import SOLVED

PAWN = 100
HCE, NETWORK = Evaluator(), Evaluator(Network(read_network(DEFAULT_PATH)))
both = pytest.mark.parametrize("evaluator", [HCE, NETWORK], ids=["hce", "network"])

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


def searched(fen, nodes=10_000, moves=""):
    board = Board(fen)
    for move in moves.split():
        board.push(board.parse_move(move))
    return ThreadPool(NETWORK.network, 1).search(Request(board, Control(), nodes=nodes))[0]


def verdict(score):
    return (centipawns(score) >= PAWN) - (centipawns(score) <= -PAWN)


def random_ending(rng, symbols):
    while True:
        board = chess.Board(None)
        board.turn = rng.choice(chess.COLORS)
        board.set_piece_map(
            dict(zip(rng.sample(range(64), len(symbols)), map(chess.Piece.from_symbol, symbols), strict=True))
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


@pytest.mark.parametrize("nodes", [1, 10_000, 200_000])
@pytest.mark.parametrize(
    ("fen", "result"),
    [
        ("7R/2k5/4p3/8/8/8/8/6K1 w - - 91 99", 0),
        ("7R/2k5/4p3/8/8/8/8/6K1 w - - 60 99", 1),
        ("8/8/8/8/6k1/7p/8/4K2R b K - 0 1", -1),
        ("8/8/8/8/6k1/7p/8/4K2R b - - 0 1", 0),
        ("8/8/8/8/6k1/8/5q2/3R3K w - - 0 1", 0),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 60 99", 0),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 20 99", 1),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 99", 1),
    ],
)
def test_the_rules_outrank_the_bitbases(fen, result, nodes):
    assert verdict(searched(fen, nodes).score) == result


def test_the_search_agrees_with_the_syzygy_tables_at_any_halfmove_clock():
    """`python -m tools.endgames.endings FOLDER --list --positions 25 --seed 1` wrote the file."""
    pool, rows = ThreadPool(NETWORK.network, 1), Path(__file__).with_name("endings.txt").read_text().splitlines()
    assert len(rows) > 500
    for fen, result in (row.split(";") for row in rows):
        pool.clear()
        assert verdict(pool.search(Request(Board(fen), Control(), nodes=2000))[0].score) == int(result), fen
        if fen.split()[2] == "-":
            assert verdict(HCE.score(Board(fen))) == verdict(NETWORK.score(Board(fen))) == int(result), fen


def test_scores_from_another_halfmove_clock_are_not_reused():
    pool = ThreadPool(NETWORK.network, 1)
    for clock, result in [(0, 1), (75, 0), (0, 1)]:
        board = Board(f"8/8/3rk3/8/8/8/2K5/Q7 w - - {clock} 99")
        assert verdict(pool.search(Request(board, Control(), nodes=10_000))[0].score) == result


@pytest.mark.parametrize("fen", ["7R/2k5/4p3/8/8/8/8/6K1 w - - 91 99", "7R/2k5/8/4n3/8/8/B7/6K1 w - - 95 99"])
def test_the_search_does_not_stall_close_to_the_fifty_move_rule(fen):
    line = searched(fen, 200_000)
    assert (line.score, line.depth >= 15) == (0, True)


def test_a_repetition_of_the_game_outranks_the_bitbases():
    """The lost side can bring a position back for the third time, so the winner must not allow it."""
    fen, shuffle = "8/8/3rk3/8/8/8/2K5/Q7 w - - 0 1", "a1b1 d6d7 b1a1 d7d6 a1b1 d6d7"
    assert searched(fen, moves=f"{shuffle} b1a1").score == 0
    board = Board(fen)
    for move in shuffle.split():
        board.push(board.parse_move(move))
    request = Request(board, Control(), nodes=10_000, root_moves=[board.parse_move("b1a1")])
    assert verdict(ThreadPool(NETWORK.network, 1).search(request)[0].score) == 0
    assert verdict(searched(fen, moves=shuffle).score) == 1


def test_a_repetition_that_can_be_avoided_does_not_hide_a_narrow_win():
    assert verdict(searched("8/8/8/6k1/8/8/8/1Q2K3 w - - 82 99", moves="e1f2 g5h6 f2e1 h6g5").score) == 1


@pytest.mark.parametrize("fen", ["8/8/3rk3/8/8/8/2K5/Q7 w - - 30 1", "8/8/8/4k3/8/8/8/KBN5 w - - 30 1"])
def test_a_long_win_is_finished_within_the_fifty_move_rule(fen):
    judge, moves = chess.Board(fen), ""
    while not judge.is_game_over() and not judge.is_fifty_moves() and not judge.is_repetition():
        move = Board(judge.fen()).move_text(searched(fen, 2000, moves).moves[0])
        judge.push_uci(move)
        moves += f" {move}"
    assert judge.result() == "1-0"


@pytest.mark.parametrize("pieces", ["Qr", "Qp", "Rp", "Pp", "Pn", "BP", "Qq", "Rn", "Rb"])
def test_a_solved_ending_is_won_exactly_when_the_moves_from_it_say_so(pieces):
    def won(board):
        return white_score(HCE, " ".join(board.fen().split()[:2])) > PAWN

    rng, seen = random.Random(0), set()
    for _ in range(600):
        board = random_ending(rng, "Kk" + pieces)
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


def test_the_last_halfmove_clock_that_wins_follows_from_the_moves():
    """The Syzygy tables round some distances by a ply, so they cannot judge this."""

    def result(board):
        if board.is_checkmate() or board.halfmove_clock >= 100:
            return -board.is_checkmate()
        return verdict(HCE.score(Board(board.fen())))

    def with_clock(board, clock):
        board.halfmove_clock, board.fullmove_number = clock, 99
        return board

    rng, edges = random.Random(0), 0
    for _ in range(300):
        board = random_ending(rng, ["K", "k", rng.choice("PNBRQ"), rng.choice("PNBRQpnbrq")])
        too_late = bisect(range(100), False, key=lambda clock, board=board: result(with_clock(board, clock)) == 0)
        if 0 < too_late < 100:
            edges += 1
            for clock in (too_late - 1, too_late):
                moves = list(with_clock(board, clock).legal_moves)
                assert result(board) == max(-result(after(board, move)) for move in moves), board.fen()
    assert edges > 100


def test_the_shipped_bitbases_are_what_the_solver_writes():
    """In one process, since these endings share the solutions of those that they lead to."""
    shipped = bitbase_file.read_bitbases()
    for pieces in ("P", "Qq", "nR", "bR", "pQ", "pR", "Pn", "Pp", "PB"):
        made = bitbases.blocks_of((*map(chess.Piece.from_symbol, pieces), None)[:2])
        ending = next(iter(made))[:2]
        assert {key: zlib.decompress(block) for key, block in shipped.items() if key[:2] == ending} == made, pieces
    SOLVED.clear()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "checksum"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: data[:8] + b"\2" + data[9:], "format version 2"),
    ],
)
def test_damaged_bitbases_are_refused(tmp_path, damage, cause):
    (tmp_path / "damaged").write_bytes(damage(bitbase_file.encode_bitbases({(0, 10, 8, 0): bytes(range(64))})))
    with pytest.raises(InputError, match=f"bitbase file .*damaged: .*{cause}"):
        bitbase_file.read_bitbases(tmp_path / "damaged")


@both
def test_endings_score_the_same_with_the_colours_swapped(evaluator):
    rng = random.Random(0)
    for pieces in [*"PQR", "PP", "Pp", "BP", "BPP", "BPp", "NP", "Qp", "Rp", "Rn", "Rb", "Qr", "Pn", "Pb", "NNp", "BN"]:
        for _ in range(60):
            board = random_ending(rng, "Kk" + pieces)
            assert evaluator.score(Board(board.fen())) == evaluator.score(Board(board.mirror().fen())), board.fen()


def test_king_and_pawn_scores_follow_from_those_one_move_later():
    """That makes them exact: a win has a move to a nearer win, and in a draw the bare king has a move to a draw."""

    @cache
    def score(fen):
        return abs(HCE.score(Board(fen)))

    def after(board, move):
        board = board.copy(stack=False)
        board.push(move)
        if board.is_insufficient_material() or board.is_stalemate():
            return 0
        if move.promotion and any(map(board.is_capture, board.legal_moves)):
            return 0
        return score(board.epd())

    rng = random.Random(0)
    for _ in range(600):
        board = random_ending(rng, "KkP")
        now, later = score(board.epd()), [after(board, move) for move in board.legal_moves]
        if board.turn == chess.BLACK:
            assert now == min(later, default=0), board.fen()
        else:
            assert max(later, default=0) > now if now else not any(later), board.fen()
