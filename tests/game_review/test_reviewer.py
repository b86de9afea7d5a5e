import random

import chess
import pytest
from chess.engine import Cp, Limit, Mate, PovScore
from hypothesis import given, strategies

from tests.display.games import OPERA, SCHOLARS_MATE, board_after
from zermelo.api import Engine
from zermelo.display.chances import chance_lost
from zermelo.game_review.evaluation import Evaluation
from zermelo.game_review.report import GameReport
from zermelo.game_review.reviewer import Reviewer, try_move

FIRST_LOOK = Limit(nodes=100)
OUT_OF_BOOK = chess.STARTING_FEN.replace("KQkq", "-")


def report_on(board, reviewer):
    return GameReport.of(board.root(), board.move_stack, reviewer.evaluate(board.root(), board.move_stack))


def review(board, depth=4):
    with Engine() as engine:
        report = report_on(board, Reviewer(engine, Limit(depth=depth)))
    return {f"{before.fullmove_number}.{before.san(move.move)}": move for before, move in report.replay()}


class Scripted:
    """An engine whose `opinion(ply, look)` is White's score and a best move. `look` is first, second or others."""

    def __init__(self, opinion):
        self.opinion = opinion
        self.searches = []

    def analyse(self, board, limit, info, root_moves):
        look = "others" if root_moves else "first" if limit == FIRST_LOOK else "second"
        self.searches.append((board.ply(), look))
        centipawns, san = self.opinion(board.ply(), look)
        score = PovScore(Cp(centipawns if board.turn == chess.WHITE else -centipawns), board.turn)
        return {"score": score, "pv": [board.parse_san(san)]}

    def review(self, movetext):
        return report_on(board_after(movetext, OUT_OF_BOOK), Reviewer(self, FIRST_LOOK)).moves


def edge_move(ply):
    return "h6" if ply % 2 else "h3"


def test_a_move_that_a_second_look_clears_is_not_blamed():
    engine = Scripted(lambda ply, look: (-300 if (ply, look) == (1, "first") else 0, edge_move(ply)))
    assert not engine.review("e4")[0].verdict.is_fault


def test_quiet_moves_are_searched_once():
    engine = Scripted(lambda ply, look: (10, edge_move(ply)))
    engine.review("e4 e5 Nf3")
    assert engine.searches == [(3, "first"), (2, "first"), (1, "first"), (0, "first")]


def test_a_sacrifice_is_credited_with_a_point_that_only_the_game_shows():
    # Even at a second look the engine takes 2. f4 for a lost piece, and sees the truth only once it is accepted.
    opinions = {0: (0, "h3"), 1: (0, "h6"), 2: (0, "h3"), 3: (-300, "exf4"), 4: (400, "h3")}
    engine = Scripted(lambda ply, look: (20, "d5") if look == "others" else opinions[ply])
    *_, sacrifice, acceptance = engine.review("e4 e5 f4 exf4")
    assert (sacrifice.verdict, acceptance.verdict) == ("best", "blunder")
    assert acceptance.better[0].uci() == "d7d5"


@given(strategies.integers(0, 10_000))
def test_whatever_the_engine_says_blame_rests_on_second_looks_and_the_scores_join_up(seed):
    played = ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "c3", "Nf6", "d4"]
    rng = random.Random(seed)

    def opinion(ply, look):
        agrees = look != "others" and rng.random() < 0.5
        return rng.choice([0, 30, -30, 90, -90, 400, -400]), played[ply] if agrees else edge_move(ply)

    engine = Scripted(opinion)
    moves = engine.review(" ".join(played[:-1]))
    assert len(set(engine.searches)) == len(engine.searches)
    for ply, move in enumerate(moves):
        assert ply == 0 or move.before == moves[ply - 1].after
        assert move.verdict.is_fault == (chance_lost(move.before.pov(move.colour), move.after.pov(move.colour)) >= 5)
        if move.verdict.is_fault:
            assert {(ply, "second"), (ply + 1, "second")} <= set(engine.searches)
            assert move.better[0] != move.move


@pytest.mark.parametrize("depth", [1, 5])
def test_morphys_sacrifices_are_not_blamed(depth):
    moves = review(board_after(OPERA), depth)
    assert moves["15.Bxd7+"].verdict in ("best", "good")
    assert [moves[name].verdict for name in ("16.Qb8+", "16.Nxb8", "17.Rd8#")] == ["best", "forced", "best"]
    assert moves["15.Nxd7"].after.white() == Mate(2)


def test_walking_into_mate_is_a_blunder_with_a_better_line():
    blunder = review(board_after(SCHOLARS_MATE))["3.Nf6"]
    board = board_after("e4 e5 Bc4 Nc6 Qh5")
    assert blunder.verdict == "blunder"
    assert blunder.advice(board).startswith("Allows mate in 1.")
    board.push(blunder.better[0])
    assert not any(board.san(move).endswith("#") for move in board.legal_moves)


def test_stalemating_a_lone_king_is_a_blunder():
    (move,) = review(board_after("Qf7", "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1")).values()
    assert (move.verdict, move.after.white(), move.loss) == ("blunder", Cp(0), 50)


def test_a_tried_move_is_held_to_what_the_review_knew_without_searching_that_again(monkeypatch):
    engine = Scripted(lambda ply, look: (0, edge_move(ply)))
    known = Evaluation(PovScore(Cp(400), chess.WHITE), (chess.Move.from_uci("d2d4"),))
    monkeypatch.setattr(Reviewer, "reason", lambda *_: None)
    report = try_move(engine, chess.Board(OUT_OF_BOOK), chess.Move.from_uci("e2e4"), FIRST_LOOK, known=known)
    assert (report.verdict, report.better) == ("blunder", known.pv)
    assert engine.searches == [(1, "first"), (1, "second")]


@pytest.mark.parametrize("colour", chess.COLORS)
@pytest.mark.parametrize(("solved", "verdict"), [(Mate(9), "good"), (Cp(700), "mistake")])
def test_to_allow_a_mate_is_no_fault_if_the_solver_mates_the_best_defence_too(colour, solved, verdict):
    class ShortSighted:
        def analyse(self, board, limit, info, root_moves):
            score = Cp(-700) if board.turn == colour else solved if limit.mate else Mate(2)
            return {"score": PovScore(score, board.turn), "pv": [next(iter(board.legal_moves))]}

    board = chess.Board(OUT_OF_BOOK)
    board.turn = colour
    *_, move = board.legal_moves
    analysis = Reviewer(ShortSighted(), FIRST_LOOK).evaluate(board, [move])
    assert GameReport.of(board, [move], analysis).moves[0].verdict == verdict


def test_a_null_move_is_not_judged():
    assert review(board_after("e4 -- d4 e6"))["1.--"].verdict == "null"
