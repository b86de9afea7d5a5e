import random
import signal
import threading

import chess
import pytest

from engine.board import Board
from engine.mate._solver import MateSolver
from engine.mate.shortest import MateProof
from engine.searcher import Control, Request, Searcher
from tests.uci.client import Client, played

ROOK = "k7/8/2K5/8/8/8/8/7R w - - {} 80"
PLENTY = 10**9


def is_drawn(board):
    return board.halfmove_clock >= 100 or board.is_repetition(3)


def is_key(board, move, moves):
    """The definition, over python-chess."""
    board.push(move)
    replies = list(board.legal_moves) if moves > 1 and not is_drawn(board) else []
    found = all(is_refuted(board, reply, moves - 1) for reply in replies) if replies else board.is_checkmate()
    board.pop()
    return found


def is_refuted(board, defence, moves):
    board.push(defence)
    found = not is_drawn(board) and any(is_key(board, move, moves) for move in list(board.legal_moves))
    board.pop()
    return found


def random_problem(chance, attackers, defenders):
    """The defending king is near an edge, and the other pieces near him, so that many have a mate."""
    while True:
        board, king = chess.Board(None), chance.choice([0, 1, 3, 8, 24, 56, 58, 60, 63, 49])
        near = [square for square in chess.SQUARES if 0 < chess.square_distance(square, king) <= 4]
        letters = ["k", "K", *chance.choices("QRRBNPP", k=attackers), *chance.choices("qrbnppp", k=defenders)]
        for letter, square in zip(letters, [king, *chance.sample(near, len(letters) - 1)], strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.halfmove_clock = chance.choice([0, 0, 0, 96, 97, 98, 99])
        if board.is_valid():
            return board.mirror() if chance.random() < 0.5 else board


def agrees_with_plain_python(judge, moves):
    """Both of the solver's searches, each alone, and the two together. Returns whether there is a mate."""
    board = Board(judge.fen())
    expected = {move.uci() for move in judge.legal_moves if is_key(judge, move, moves)}
    depth_first, by_numbers = (MateSolver(board, Control(), 1) for _ in range(2))
    depth_first.allow(PLENTY), by_numbers.allow(PLENTY)
    legal = board.legal_moves()
    assert {board.move_text(move) for move in legal if depth_first.mates([move], moves - 1)} == expected, judge.fen()
    assert {board.move_text(m) for m in legal if by_numbers.find_key([], moves, [m])} == expected, judge.fen()
    proof = MateProof(Request(board, Control(), mate=moves, lines=256), 1)
    proof.advance(PLENTY)
    assert {board.move_text(line[0]) for line in proof.lines} == expected, judge.fen()
    for line in proof.lines:
        assert played(" ".join(map(board.move_text, line)), judge.fen()).is_checkmate()
        assert len(line) == 1 or not is_key(judge, chess.Move.from_uci(board.move_text(line[0])), len(line) // 2)
    return bool(expected)


@pytest.mark.parametrize(("moves", "count", "attackers", "defenders"), [(1, 200, 6, 4), (2, 25, 3, 2), (3, 5, 2, 0)])
def test_the_solver_agrees_with_plain_python(moves, count, attackers, defenders):
    chance = random.Random(moves)
    assert sum(agrees_with_plain_python(random_problem(chance, attackers, defenders), moves) for _ in range(count)) > 0


@pytest.mark.parametrize(
    "fen",
    [
        "8/8/8/8/8/2N5/8/R3K1k1 w Q - 0 1",
        "2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1",  # castling mates
        "8/2N3p1/5b2/k1B2P2/pP4R1/8/K1nn4/8 b - b3 0 1",  # en passant answers the check
        "7n/BBP2P1P/8/P1PpK3/P5RR/5k2/Pn2NPN1/3Q2b1 w - d6 0 1",  # mates of every kind
        "8/5P1k/5K2/8/8/8/8/8 w - - 0 1",  # a queen would stalemate
    ],
)
def test_special_moves_mate_and_defend(fen):
    agrees_with_plain_python(chess.Board(fen), 1)
    if len(chess.Board(fen).piece_map()) < 12:
        agrees_with_plain_python(chess.Board(fen), 2)


@pytest.fixture(scope="module")
def zermelo():
    with Client() as client:
        yield client


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("k1B5/2p5/NbN5/8/P2p4/P2p4/P1prp3/2RbK3 w - - 0 1", 3),
        ("8/8/2n5/2p5/p2R4/2K1N3/kN6/1N6 w - - 0 1", 3),
        (ROOK.format(97), 2),
        ("k7/8/1K6/8/8/8/8/7R b - - 0 1", -1),
    ],
)
def test_go_mate_gives_the_shortest_and_none_a_move_sooner(zermelo, fen, mate):
    assert zermelo.search("mate 6", fen).best["score"] == f"mate {mate}"
    sooner = zermelo.search(f"mate {max(1, mate - 1)}", fen)
    assert sooner.notices == f"there is no mate in {max(1, mate - 1)}" and sooner.move != "(none)"


def test_a_draw_by_the_rules_on_the_way_is_no_mate(zermelo):
    assert zermelo.search("mate 4", ROOK.format(98)).notices == "there is no mate in 4"
    once = played("c6b6 a8b8 b6c6 b8a8", ROOK.format(0))
    assert zermelo.search("mate 2 searchmoves c6b6", once).best["score"] == "mate 2"
    twice = played("a8b8 b6c6 b8a8 c6b6 a8b8 b6c6 b8a8", "k7/8/1K6/8/8/8/8/7R b - - 0 1")
    assert zermelo.search("mate 2 searchmoves c6b6", twice).notices == "there is no mate in 2 among these moves"


@pytest.mark.parametrize("limit", ["nodes 1", "nodes 150000", "movetime 50", "wtime 500", "infinite\nstop"])
def test_other_limits_end_a_proof(zermelo, limit):
    answer = zermelo.search(f"mate 60 {limit}")
    assert "may have been missed" in answer.notices and answer.move != "(none)"


def test_a_proof_cut_off_anywhere_gives_only_whole_mates(zermelo):
    scores = [
        zermelo.search(f"mate 9 nodes {n}", "8/8/8/8/8/1k6/8/2K1Q3 w - - 0 1").best["score"] for n in (9000, 10**6)
    ]
    assert scores[-1].startswith("mate")


def test_several_lines_are_the_keys_and_then_other_moves():
    lines = Searcher().search(Request(Board(ROOK.format(0)), Control(), mate=2, lines=3))
    assert [line.mate for line in lines[:2]] == [2, 2] and lines[2].mate != 2
    assert len({line.moves[0] for line in lines}) == 3


def test_ctrl_c_ends_a_proof():
    solver, board = MateSolver(Board(), Control(), 1), Board()
    solver.allow(PLENTY)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        solver.mates(board.legal_moves()[:1], 30)
