import signal
import subprocess
import threading

import chess
import chess.engine
import pytest

from engine.interrupts import safe_interrupts
from tests.fake_engine import FAKE
from zermelo.client.players import Player
from zermelo.formats.epd.tactics import Problem
from zermelo.formats.records import Place
from zermelo.jobs import close_kept
from zermelo.suites import tactics
from zermelo.suites.tactics import attempt_problem

E4, D4, E5, NF3 = (chess.Move.from_uci(uci) for uci in ("e2e4", "d2d4", "e7e5", "g1f3"))


@pytest.fixture
def attempt():
    """Asked for more answers than it has, the engine crashes."""

    def run(*answers, fen=chess.STARTING_FEN, **solution):
        player = Player.of(FAKE, {"Answers": ";".join(answers), "Fault": "crash", "FaultFromMove": 1})
        problem = Problem(Place("suite.epd", 1), "", chess.Board(fen), **solution)
        return attempt_problem(player, chess.engine.Limit(time=0.01), problem)

    yield run
    close_kept()


@pytest.mark.parametrize(
    ("solution", "solved"),
    [
        ({"best": (D4, E4)}, True),
        ({"best": (D4,)}, False),
        ({"avoid": (D4,)}, True),
        ({"avoid": (E4,)}, False),
        ({"best": (NF3,), "avoid": (D4,)}, False),
    ],
)
def test_a_move_must_be_among_the_best_and_not_among_those_to_avoid(attempt, solution, solved):
    assert attempt("bestmove e2e4", **solution).solved == solved


@pytest.mark.parametrize(
    ("known", "scores", "solved", "found", "false_mate"),
    [
        (3, ["cp 50", "mate 5", "mate 3"], True, True, None),
        (3, ["mate 4"], False, True, None),
        (3, ["cp 900"], False, False, None),
        (3, ["mate 2"], False, True, 2),
        (3, ["mate 2", "mate 3"], True, True, 2),
        (3, ["mate 2 upperbound", "mate 3"], True, True, None),
        (3, ["mate -5"], False, False, -5),
        (-2, ["mate -2"], True, True, None),
        (-2, ["mate -1"], False, True, -1),
    ],
)
def test_a_mate_is_solved_at_its_distance_and_a_shorter_claim_is_caught(
    attempt, known, scores, solved, found, false_mate
):
    result = attempt("".join(f"info depth 1 score {score}|" for score in scores) + "bestmove e2e4", mate=known)
    assert (result.solved, result.found_mate, result.false_mate) == (solved, found, false_mate)


def test_a_second_best_move_earns_its_points(attempt):
    totals = attempt("bestmove e2e4", best=(D4,), points={D4: 10, E4: 7}).totals()
    assert (totals["solved"], totals["points"], totals["max_points"]) == (0, 7, 10)


def test_a_puzzle_needs_every_move_of_its_line(attempt):
    assert attempt("bestmove e2e4", "bestmove g1f3", line=(E4, E5, NF3)).solved
    assert not attempt("bestmove e2e4", "bestmove d2d4", line=(E4, E5, NF3)).solved


def test_any_checkmate_ends_a_puzzle(attempt):
    assert attempt("bestmove b1b8", fen="6k1/5ppp/8/8/8/8/8/RR2K3 w - -", line=(chess.Move.from_uci("a1a8"),)).solved


@pytest.mark.parametrize(
    ("answers", "error"), [((), "died"), (("bestmove e2e5",), "illegal uci: 'e2e5'"), (("bestmove (none)",), "no move")]
)
def test_an_engine_that_fails_loses_the_problem_even_where_any_move_would_do(attempt, answers, error):
    result = attempt(*answers, avoid=(D4,))
    assert not result.solved
    assert error in result.error


def test_an_engine_that_hangs_is_given_up(attempt, monkeypatch):
    monkeypatch.setattr(tactics, "GRACE_SECONDS", 0.1)
    assert attempt("info string thinking", best=(E4,)).error == "the engine did not answer"


def test_ctrl_c_ends_a_search_but_breaks_into_no_call_that_starts_the_engine(attempt, monkeypatch):
    start, steps = subprocess.Popen._execute_child, []

    def then_signal(*args, **kwargs):
        start(*args, **kwargs)
        signal.raise_signal(signal.SIGINT)
        steps.append("returned")

    monkeypatch.setattr(tactics, "GRACE_SECONDS", 3600)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), safe_interrupts():
        patch.setattr(subprocess.Popen, "_execute_child", then_signal)
        attempt("info string thinking", best=(E4,))
    assert steps == ["returned"]
    # With no deadline to speak of, only the interrupt can end this search.
    with pytest.raises(KeyboardInterrupt), safe_interrupts():
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        attempt("info string thinking", best=(E4,))
