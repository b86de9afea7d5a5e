"""Slower mates and draws by rule, for both colours."""

import re

import chess
import chess.pgn
import pytest
from chess.engine import Cp, Limit

from tests.display.games import board_after
from zermelo.api import Engine
from zermelo.game_review.batch import review_game
from zermelo.game_review.reviewer import try_move

LIMIT = Limit(nodes=2000)
QUEEN_UP = "e4 e5 Nf3 Qh4 Nxh4"
ROOK_UP = "6k1/5pp1/7p/8/8/7P/5PP1/R5K1 w - - {} 90"
both_colours = pytest.mark.parametrize("colour", chess.COLORS, ids=["white", "black"])


def played(colour, movetext, fen=chess.STARTING_FEN):
    """The game, or for Black its mirror image."""
    board = board_after(movetext, fen)
    if colour == chess.WHITE:
        return board
    mirrored = board.root().mirror()
    for move in board.move_stack:
        mirrored.push(chess.Move(*map(chess.square_mirror, (move.from_square, move.to_square)), move.promotion))
    return mirrored


def reviewed(board):
    return review_game(chess.pgn.Game.from_board(board), LIMIT).report.moves


def tried(board, ply):
    board = board.copy()
    while len(board.move_stack) > ply:
        move = board.pop()
    with Engine() as engine:
        return try_move(engine, board, move, LIMIT)


@both_colours
@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("8/8/1B6/8/2B5/8/8/k1K5 w - - 0 1", "Kd1"),
        ("k7/8/1K6/8/8/8/8/7R w - - 0 1", "Kc5"),
        ("k7/8/NK6/8/8/8/8/5B2 w - - 0 1", "Ka5"),
        ("k7/2P5/1K6/8/8/8/7P/8 w - - 0 1", "Kc6"),
        ("k7/8/1K6/8/8/8/7r/3Q4 w - - 0 1", "Kc5"),
        ("7r/p1k1n3/2b5/2p5/1P6/4P3/PPBr2Pp/2R4K b - - 3 32", "c4"),
        ("5k2/p4ppp/8/5N2/2pbQ3/6NP/P2r3P/4R2K w - - 0 34", "Qb1"),
    ],
)
def test_a_slower_mate_is_good(colour, fen, move):
    board = played(colour, move, fen)
    assert any(board.root().san(other).endswith("#") for other in board.root().legal_moves)
    (report,) = reviewed(board)
    assert (report.verdict, report.reason, report.loss < 1) == ("good", None, True)


@both_colours
@pytest.mark.parametrize(
    ("fen", "move", "is_mate"),
    [
        ("2kr3r/1p4p1/p2bp3/3p2Bp/PP1Pq3/7K/8/8 b - - 3 33", "Qe3+", True),
        ("1nb4k/r2p1Q2/p1p3pB/2b1p3/4P3/3B4/PP3PPP/R4RK1 w - - 1 23", "Qf8+", False),
    ],
)
def test_a_mate_that_is_too_long_for_the_solver_is_found_by_playing_on(colour, fen, move, is_mate, monkeypatch):
    """Stockfish mates in 8 after the first move, and finds only seven pawns after the second."""
    monkeypatch.setattr("zermelo.game_review.reviewer.SLOWER_MATE_LIMIT", Limit(mate=20, nodes=100))
    board = played(colour, move, fen)
    with Engine() as engine:
        assert try_move(engine, board.root(), board.peek()).verdict.is_fault != is_mate


@both_colours
@pytest.mark.parametrize(
    ("fen", "movetext", "ply", "reason"),
    [
        (chess.STARTING_FEN, f"{QUEEN_UP} Nc6 Nf3 Nb8 Nh4 Nc6 Nf3 Nb8 Nh4", 12, "Draws by threefold repetition."),
        (
            chess.STARTING_FEN,
            f"{QUEEN_UP} Nc6 Nf3 Nb8 Nh4 Nc6 Nf3 Nb8 Nh4 d6 Nf3",
            12,
            "Draws by threefold repetition.",
        ),
        (ROOK_UP.format(0), "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1", 6, "Allows Kg., with a draw by threefold repetition."),
        (ROOK_UP.format(0), "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1 Kg8", 6, "Allows Kg., with a draw by threefold repetition."),
        (
            ROOK_UP.format(0),
            "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1 Kg8 g4 g5",
            6,
            "Allows Kg., with a draw by threefold repetition.",
        ),
        (ROOK_UP.format(0), "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1 g6 g4", 6, "Allows Kg., with a draw by threefold repetition."),
        (ROOK_UP.format(99), "Rb1", 0, "Draws by the fifty-move rule."),
        (ROOK_UP.format(99), "Rb1 g6 g4", 0, "Draws by the fifty-move rule."),
        (ROOK_UP.format(98), "Rb1", 0, "Allows K.., with a draw by the fifty-move rule."),
        (ROOK_UP.format(98), "Rb1 Kh7 g4", 0, "Allows K.., with a draw by the fifty-move rule."),
        (ROOK_UP.format(98), "Rb1 g6 g4", 0, "Allows K.., with a draw by the fifty-move rule."),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", 0, "Gives stalemate."),
        ("8/4P3/8/8/8/2k5/8/K7 w - - 0 1", "e8=N", 0, "Draws by insufficient material."),
        ("8/8/8/3k4/8/8/8/K1R5 w - - 0 1", "Rc4", 0, "Allows Kxc., with a draw by insufficient material."),
    ],
)
def test_a_win_thrown_away_by_a_rule_is_a_fault_with_that_reason(colour, fen, movetext, ply, reason):
    board = played(colour, movetext, fen)
    for report in reviewed(board)[ply], tried(board, ply):
        assert (report.colour, report.verdict, report.after.white()) == (colour, "blunder", Cp(0))
        assert re.fullmatch(reason, report.reason.text)


@both_colours
def test_a_mate_given_up_for_a_mere_lead_is_a_fault(colour):
    (report,) = reviewed(played(colour, "Ba8", "3r3r/5R2/1p1k4/3Bp1p1/4P3/4K3/PP4P1/2R5 w - - 0 29"))
    assert (report.verdict.is_fault, report.reason.themes[0], report.reason.missed) == (True, "mate", True)


@both_colours
def test_the_losing_side_is_right_to_claim_a_draw_and_wrong_to_miss_it(colour):
    repeated = "Rb1 Kh7 Ra1 Kg8 Rb1 Kh7 Ra1"
    assert reviewed(played(colour, f"{repeated} Kg8 g4", ROOK_UP.format(0)))[7].verdict == "best"
    missed = reviewed(played(colour, f"{repeated} g6", ROOK_UP.format(0)))[7]
    assert missed.verdict == "blunder"
    assert re.fullmatch("Misses Kg., with a draw by threefold repetition.", missed.reason.text)


@both_colours
def test_a_second_repetition_throws_nothing_away(colour):
    moves = reviewed(played(colour, f"{QUEEN_UP} Nc6 Nf3 Nb8 Nh4 Nc6 Nf3 Nb8 Nh4"))
    assert not any(move.verdict.is_fault for move in moves[4:12])
