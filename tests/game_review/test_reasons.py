"""The lines are written out here, so that no reason depends on what a network prefers."""

import random
import re

import chess
import pytest
from chess.engine import Cp, Mate, PovScore
from hypothesis import given, settings, strategies

from tests.display.games import board_after
from zermelo.game_review.evaluation import Evaluation
from zermelo.game_review.reasons import find_reason
from zermelo.game_review.tactics import THEME_NAMES

LEVEL, LOST, WON = Cp(0), Cp(-500), Cp(500)


def reason_of(board, move, before, after, better, reply):
    """The scores are the mover's."""
    best, following = (
        Evaluation(PovScore(before, board.turn), better),
        Evaluation(PovScore(-after, not board.turn), reply),
    )
    return find_reason(board, move, best, following)


def reason(fen, played, better, before=LEVEL, after=LOST, earlier=""):
    board = board_after(earlier, fen)
    move, *reply = board_after(played, board.fen()).move_stack
    found = reason_of(board, move, before, after, board_after(better, board.fen()).move_stack, reply)
    return found and (found.text, *found.themes)


TACTICS = {
    ("Allows Nc7+, forking king and rook, to win a rook.", "fork"): (
        "r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1", "h6 Nc7+ Kd7 Nxa8 h5 Nb6+ Kc6 Nc4", "Kd7 h3 h6 Kf2",
    ),
    ("Leaves the bishop on b4 undefended.", "hangingPiece"): (
        "6k1/6pp/8/8/1b6/8/6PP/1R4K1 b - - 0 1", "h6 Rxb4 Kh7 h3", "Bc5+ Kf1 Kf7 h3",
    ),
    ("Leaves the pawn on b4 undefended.",): (
        "r5k1/6pp/8/8/1p6/8/6PP/1R4K1 b - - 0 1", "h6 Rxb4 Kh7 h3", "Rb8 Kf1 Kf7 h3",
    ),
    ("Allows Rh8+, skewering king and rook, to win a rook.", "skewer"): (
        "r3k3/p7/8/8/8/8/6P1/6KR b - - 0 1", "a6 Rh8+ Kd7 Rxa8 a5 g3", "Kd7 g3 a5 g4",
    ),
    ("Allows Bb5, pinning the queen on c6 to the king, to win the queen for a bishop.", "pin"): (
        "4k3/7p/2q5/8/P7/8/7P/R4BK1 b - - 0 1", "h6 Bb5 Qxb5 axb5 Kd7 h3", "Kf7 h3 h6 Kh2",
    ),
    ("Allows Bxh7+, uncovering an attack on the queen on d4, to win the queen and a pawn for a bishop.",
     "discoveredAttack"): (
        "6k1/p4ppp/8/8/3q4/3B4/5PPP/3Q2K1 b - - 0 1", "a6 Bxh7+ Kxh7 Qxd4 Kg8 h3", "g6 h3 a5 Kh2",
    ),
    ("Allows b3, trapping the bishop on a2, to win a bishop for a pawn.", "trappedPiece"): (
        "6k1/6pp/8/8/8/8/bPP3PP/2KR4 b - - 0 1", "h6 b3 Bxb3 cxb3 Kf7 h3", "Be6 h3 Kf7 Kd2",
    ),
    ("Allows exd5, winning a knight for a pawn.",): (
        "6k1/6pp/2p5/3n4/4P3/8/6PP/2B3K1 b - - 0 1", "h6 exd5 cxd5 h3 Kf7", "Nf6 e5 Nd5 h3",
    ),
    ("Allows a8=Q, making a new queen.",): (
        "8/P5kp/8/8/8/8/1r4PP/6K1 b - - 0 1", "h6 a8=Q Kg6 h3", "Ra2 h3 Rxa7 Kh2 h6",
    ),
}  # fmt: skip


@pytest.mark.parametrize("expected", TACTICS, ids=lambda expected: expected[0])
def test_a_tactic_is_told_by_its_pattern_and_its_prize(expected):
    assert reason(*TACTICS[expected]) == expected


def test_the_same_tactic_in_the_better_line_is_missed():
    fen = "r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1"
    assert reason(fen, "h3 Kd7 Kf2 h6", "Nc7+ Kd7 Nxa8 h5 Nb6+ Kc6 Nc4", WON, LEVEL) == (
        "Misses Nc7+, forking king and rook, to win a rook.",
        "fork",
    )


def test_mates_are_counted_and_a_back_rank_needs_the_kings_own_pieces_in_front():
    boxed, chased = "6k1/p4ppp/8/8/8/8/8/1R4K1", "6k1/pR6/8/8/8/8/8/2R3K1"
    assert reason(f"{boxed} b - - 0 1", "a6 Rb8#", "h6", after=Mate(-1)) == (
        "Allows a back-rank mate in 1.",
        "mate",
        "backRankMate",
    )
    assert reason(f"{chased} w - - 0 1", "Kg2 a6", "Rc8#", Mate(1), WON) == ("Misses mate in 1 with Rc8#.", "mate")
    assert reason(f"{boxed} b - - 0 1", "a6 Kf2", "h6", after=Mate(-9)) == ("Allows a mating attack.", "mate")


def test_a_draw_that_is_given_away_is_named():
    assert reason("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", "Qf8#", WON, LEVEL) == ("Gives stalemate.",)
    checks = "a6 Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7"
    assert reason("6k1/p5p1/8/7Q/8/q7/r5PP/6K1 b - - 0 1", checks, "Qf8", WON, LEVEL) == (
        "Allows Qe8+, with perpetual check.",
    )


def test_a_piece_that_was_lost_anyway_is_not_blamed_on_the_move():
    fen = "r3k3/2N4p/8/8/8/8/7P/4K3 b - - 0 1"
    assert "rook" not in str(reason(fen, "Kf7 Nxa8 h5 h3", "Kd7 Nxa8 h5 h3"))


def test_a_sacrifice_that_the_score_does_not_miss_is_not_called_a_hanging_piece():
    fen, played, better = TACTICS["Leaves the bishop on b4 undefended.", "hangingPiece"]
    assert "undefended" not in str(reason(fen, played, better, after=Cp(-40)))


def test_a_trade_is_no_loss_and_failing_to_take_back_is_no_hanging_piece():
    opening = "e4 e5 Nf3 Nc6 Bb5 a6"
    assert "undefended" not in str(reason(chess.STARTING_FEN, "Bxc6 dxc6 O-O f6", "Ba4 Nf6 O-O Be7", earlier=opening))
    assert reason(chess.STARTING_FEN, "h6 Ba4 Nf6 O-O", "dxc6 O-O f6 d3", earlier=f"{opening} Bxc6") == (
        "Misses dxc6, taking back on c6.",
    )


def test_without_a_tactic_nothing_is_said_that_no_search_has_checked():
    fen = "r2q1rk1/ppp2ppp/2nb1n2/8/8/2NB1N2/PPP2PPP/R2Q1RK1 w - - 0 1"
    assert reason(fen, "g4 a6 h4 b6 a3", "a3 a6 b3 b6 a4", after=Cp(-100)) is None
    assert reason(fen, "a3 a6 b3 b6 a4", "b3 a6 a3 b6 a4", after=Cp(-100)) is None


@settings(max_examples=60)
@given(strategies.integers(0, 10_000))
def test_whatever_the_lines_a_reason_is_one_sentence_of_legal_moves_and_real_pieces(seed):
    rng = random.Random(seed)

    def wander(board, plies):
        board = board.copy()
        while plies and (moves := list(board.legal_moves)):
            board.push(rng.choice([move for move in moves if board.is_capture(move) and rng.random() < 0.3] or moves))
            plies -= 1
        return board

    board = wander(chess.Board(), rng.randint(0, 100))
    if board.is_game_over():
        return
    played, better = (wander(board, rng.randint(1, 10)).move_stack[board.ply() :] for _ in range(2))
    found = reason_of(board, played[0], WON, LOST, better, played[1:])
    if found:
        assert re.fullmatch(r"[A-Z][^.]+\.", found.text)
        assert set(found.themes) <= set(THEME_NAMES)
        if not found.missed:
            board.push(played[0])
        if hanging := re.search(r"the (\w+) on (\w\d) (?:is )?undefended", found.text):
            square = chess.parse_square(hanging[2])
            assert chess.piece_name(board.piece_type_at(square)) == hanging[1]
            assert board.is_attacked_by(board.turn, square)
            assert not board.is_attacked_by(not board.turn, square)
        if moves := re.match(r"(?:Allows|Misses) ([^,]+),", found.text):
            board_after(moves[1], board.fen())
