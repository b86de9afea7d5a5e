"""The referee's decisions, with competitors that play from a script and report the time that they are told to."""

import chess
import pytest
from chess.engine import Cp, Mate

from zermelo.clock import TimeControl
from zermelo.match.competitor import Reply
from zermelo.match.referee import Referee
from zermelo.match.results import Ending
from zermelo.match.settings import DrawRule, Limits, ResignRule, Rules

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 " * 2
NO_CLOCK = Limits(depth=1)


class Scripted:
    def __init__(self, moves, scores, seconds):
        self.moves, self.scores, self.seconds, self.limits = iter(moves), iter(scores), seconds, []

    def move(self, board, limit, timeout):
        self.limits.append(limit)
        return Reply(board.parse_uci(next(self.moves)), self.seconds, next(self.scores, None), 1)


def play(moves, fen=chess.STARTING_FEN, scores=(), seconds=0, white=NO_CLOCK, black=NO_CLOCK, **rules):
    scripted = Scripted(moves.split(), scores, seconds)
    limits = {chess.WHITE: white, chess.BLACK: black}
    referee = Referee(chess.Board(fen), dict.fromkeys(chess.COLORS, scripted), limits, Rules(**rules))
    verdict = referee.play()
    return (verdict.result, verdict.ending, len(referee.replies)), scripted.limits


@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        (chess.STARTING_FEN, "f2f3 e7e5 g2g4 d8h4", ("0-1", Ending.CHECKMATE, 4)),
        (chess.STARTING_FEN, SHUFFLE, ("1/2-1/2", Ending.THREEFOLD_REPETITION, 8)),
        ("k7/8/8/8/8/8/2Q5/K7 w - - 0 1", "c2c7", ("1/2-1/2", Ending.STALEMATE, 1)),
        ("k7/8/8/8/8/8/1p6/K6B b - - 0 1", "a8a7 a1b2", ("1/2-1/2", Ending.INSUFFICIENT_MATERIAL, 2)),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a2", ("1/2-1/2", Ending.FIFTY_MOVES, 1)),
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8", ("1-0", Ending.CHECKMATE, 1)),
    ],
)
def test_games_end_by_the_rules(fen, moves, expected):
    assert play(moves, fen)[0] == expected


def test_a_position_that_the_opening_has_had_four_times_ends_the_game_when_it_comes_again():
    board = chess.Board()
    for move in (SHUFFLE + "g1f3 g8f6 f3g1 f6g8 b1c3 b8c6 c3b1").split():
        board.push_uci(move)
    competitors = dict.fromkeys(chess.COLORS, Scripted(["c6b8"], (), 0))
    verdict = Referee(board, competitors, dict.fromkeys(chess.COLORS, NO_CLOCK), Rules()).play()
    assert board.is_fivefold_repetition() and (verdict.result, verdict.ending) == ("1/2-1/2", "repetition")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([Cp(500), Cp(-500), Mate(9), Mate(-8)], ("1-0", Ending.ADJUDICATED_WIN, 4)),
        ([Cp(0), Cp(500), Cp(-500), Cp(500), Cp(-500)], ("0-1", Ending.ADJUDICATED_WIN, 5)),
        ([Cp(900), Cp(-499)] * 4, ("1/2-1/2", Ending.THREEFOLD_REPETITION, 8)),
        ([Cp(900), Cp(900)] * 4, ("1/2-1/2", Ending.THREEFOLD_REPETITION, 8)),
        ([Cp(900), None] * 4, ("1/2-1/2", Ending.THREEFOLD_REPETITION, 8)),
    ],
)
def test_a_win_is_adjudicated_only_when_both_engines_agree(scores, expected):
    assert play(SHUFFLE, scores=scores, resign=ResignRule(500, 2))[0] == expected


def test_a_draw_is_adjudicated_only_from_its_move_on():
    assert play(SHUFFLE, scores=[Cp(5)] * 8, draw=DrawRule(5, 1, 4))[0] == ("1/2-1/2", Ending.ADJUDICATED_DRAW, 6)
    assert play(SHUFFLE, scores=[Cp(6)] * 8, draw=DrawRule(5, 1, 4))[0][1] is Ending.THREEFOLD_REPETITION


def test_each_side_has_its_own_clock_and_loses_when_it_runs_out():
    outcome, limits = play(SHUFFLE, seconds=1, white=Limits(TimeControl(10, 0, 2)), black=Limits(TimeControl(2, 0.25)))
    assert outcome == ("1-0", Ending.TIME, 5)
    assert [(limit.white_clock, limit.black_clock, limit.remaining_moves) for limit in limits] == [
        (10, 2, 2), (9, 2, None), (9, 1.25, 1), (18, 1.25, None), (18, 0.5, 2), (17, 0.5, None),
    ]  # fmt: skip


def test_a_side_without_a_clock_is_told_of_none():
    _, limits = play(SHUFFLE, white=Limits(TimeControl(5)), black=Limits(nodes=300))
    assert limits[:2] == [chess.engine.Limit(white_clock=5, black_clock=5), chess.engine.Limit(nodes=300)]


def test_the_margin_forgives_a_small_overstep():
    clock = Limits(TimeControl(1, 1))
    assert play(SHUFFLE, seconds=1.05, white=clock, black=clock)[0] == ("0-1", Ending.TIME, 0)
    assert play(SHUFFLE, seconds=1.05, white=clock, black=clock, time_margin=0.1)[0][1] is Ending.THREEFOLD_REPETITION


def test_a_fallen_flag_against_a_bare_king_is_a_draw():
    outcome, _ = play("c2c3", "k7/8/8/8/8/8/2Q5/K7 w - - 0 1", seconds=2, white=Limits(TimeControl(1)))
    assert outcome == ("1/2-1/2", Ending.TIME, 0)
