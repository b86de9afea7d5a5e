import subprocess
import sys
import time

import chess
import pytest

from engine.uci.channel import MAX_LINE_BYTES
from tests.processes import PATIENCE_SECONDS, ZERMELO, press_ctrl_c
from tests.uci.client import Answer, notices, played

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
LONG_SEARCHES = ["go infinite", "go ponder wtime 100 btime 100", "go depth 200", "go movetime 86400000", "go"]


@pytest.mark.parametrize("signal", ["stop", "ponderhit"])
def test_a_signal_in_the_same_write_as_go_ponder_is_not_lost(zermelo, signal):
    for _ in range(20):
        zermelo.send("go ponder wtime 20 btime 20", signal)
        assert zermelo.answer().move != "(none)"


@pytest.mark.parametrize(
    ("go", "release"),
    [("infinite", "stop"), ("ponder depth 2", "stop"), ("ponder wtime 99", "ponderhit"), ("infinite depth 1", "stop")],
)
@pytest.mark.parametrize("position", [MATE_IN_ONE, "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "nonsense"])
def test_no_answer_comes_before_it_is_released(zermelo, go, release, position):
    zermelo.send(f"position fen {position}", f"go {go}")
    zermelo.until("info")
    time.sleep(0.05)
    assert not any(line.startswith("bestmove") for line in zermelo.ask())
    zermelo.send(release)
    assert zermelo.until("bestmove")[-1] == ("bestmove a1a8" if position == MATE_IN_ONE else "bestmove (none)")


@pytest.mark.parametrize("go", LONG_SEARCHES)
def test_nothing_that_arrives_during_a_search_blocks_isready_or_stop(zermelo, go):
    zermelo.send(go)
    said = zermelo.until("info depth")
    said += zermelo.ask("setoption name Hash value 32", "ucinewgame", "setoption name MultiPV value 2", "d", "uci")
    zermelo.send("stop")
    answer = Answer(said + zermelo.until("bestmove")).check(chess.Board())
    assert {info["rank"] for info in answer.infos} == {"1"}
    zermelo.until("uciok")
    assert {info["rank"] for info in zermelo.search("depth 2").infos} == {"1", "2"}


def test_a_position_and_a_go_wait_their_turn_and_stop_ends_both(zermelo):
    zermelo.send("go infinite", f"position fen {MATE_IN_ONE}", "go infinite", "stop")
    zermelo.answer()
    assert zermelo.answer(chess.Board(MATE_IN_ONE)).move == "a1a8"


def test_a_stream_of_searches_is_answered_as_if_one_by_one(zermelo):
    games = [f"{move.uci()}" for move in chess.Board().legal_moves]
    singly = [zermelo.search("depth 4", played(game)).best.group("nodes", "pv") for game in games]
    zermelo.send("ucinewgame", *(f"position startpos moves {game}\ngo depth 4" for game in games))
    assert [zermelo.answer(played(game)).best.group("nodes", "pv") for game in games] == singly


def test_a_signal_with_no_search_does_not_touch_the_next(zermelo):
    assert zermelo.ask("stop", "ponderhit") == []
    assert zermelo.search("depth 8").best["depth"] == "8"


def test_isready_after_a_bestmove_waits_for_the_commands_before_it(zermelo):
    for _ in range(50):
        zermelo.search("depth 1")
        assert "Hash" in zermelo.set("Hash", "abc")


@pytest.mark.parametrize("command", [*LONG_SEARCHES, "go perft 20", "bench"])
def test_quit_ends_any_search(zermelo, command):
    zermelo.send("setoption name Threads value 2", command, command, "isready")
    zermelo.until("readyok")
    zermelo.send("quit")
    assert zermelo.process.wait(PATIENCE_SECONDS) == 0


def test_what_comes_before_quit_is_still_answered(zermelo):
    zermelo.send("uci", "isready", "go perft 1", "quit", "isready")
    said = zermelo.rest()
    assert (said.count("uciok"), said.count("readyok"), said.count("Nodes searched: 20")) == (1, 1, 1)


def test_the_end_of_input_lets_a_bounded_search_finish(zermelo):
    zermelo.write(b"go depth 12")
    zermelo.process.stdin.close()
    assert zermelo.answer().best["depth"] == "12"
    assert zermelo.rest() == []


@pytest.mark.parametrize("go", ["go", "go infinite", "go ponder depth 1", "go infinite depth 2", "go depth 9999"])
def test_the_end_of_input_stops_an_unbounded_search(zermelo, go):
    zermelo.send(go, go)
    zermelo.process.stdin.close()
    assert sum(line.startswith("bestmove") for line in zermelo.rest()) == 2


def test_the_same_search_after_each_new_game_has_the_same_nodes(zermelo):
    counts = set()
    for other in ("e2e4", "d2d4", "c2c4"):
        zermelo.send("ucinewgame")
        counts.add(zermelo.search("depth 9").best["nodes"])
        zermelo.search("depth 7", played(other))
    assert len(counts) == 1


@pytest.mark.parametrize("limits", ["searchmoves a2a3 depth 4", "depth 4 searchmoves a2a3"])
def test_a_keyword_ends_searchmoves(zermelo, limits):
    answer = zermelo.search(limits)
    assert (answer.move, answer.best["depth"], answer.notices) == ("a2a3", "4", "")


def test_an_illegal_move_in_searchmoves_is_named_and_passed_over(zermelo):
    answer = zermelo.search("depth 2 searchmoves e2e5 h2h4")
    assert answer.move == "h2h4"
    assert "e2e5" in answer.notices


@pytest.mark.parametrize("moves", ["0000", "e2e5"])
def test_searchmoves_with_nothing_to_search_gives_no_move(zermelo, moves):
    assert zermelo.search(f"depth 2 searchmoves {moves}").move == "(none)"


@pytest.mark.parametrize(
    "text",
    [
        "setoption\tname\tmultipv\tvalue\t2\nposition\tstartpos\tmoves\te2e4\ngo\tdepth\t3\n",
        "  setoption  name  MULTIPV  value  2  \r\n\r\nposition  startpos  moves  e2e4 \r\n go  depth  3 \r\n",
        "\ufeffsetoption name MultiPV value 2\njoho position startpos moves e2e4\njoho ho go depth 3\n",
        "SetOption Name MultiPV Value 2\rPosition StartPos Moves E2E4\rGO DEPTH 3\r",
    ],
)
def test_untidy_commands_are_understood(zermelo, text):
    zermelo.write(text.encode())
    answer = zermelo.answer(played("e2e4"))
    assert (answer.infos[-1].group("depth", "rank"), answer.notices) == (("3", "2"), "")


def test_an_unknown_command_is_named_in_one_line(zermelo):
    zermelo.write(b"xboard\n\xff\xfe\x00\x1b[2J\n")
    first, second = zermelo.ask("debug on", "register later")
    assert first.startswith("info string unknown command 'xboard'")
    assert second.startswith("info string unknown command") and second.isprintable()


def test_a_line_past_the_limit_is_refused_and_not_half_read(zermelo):
    padding = " " * MAX_LINE_BYTES
    assert "longer than" in notices(zermelo.ask(f"position startpos moves e2e4{padding}e7e5"))
    zermelo.send("go depth 1", "position startpos", f"go{padding}depth 1")
    assert [zermelo.answer().move, zermelo.answer().move] == ["(none)", "(none)"]
    assert zermelo.search("depth 1").move != "(none)"


def started(command):
    process = subprocess.Popen(ZERMELO, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(command)
    process.stdin.flush()
    process.stdout.readline()
    return process


def test_it_ends_quietly_when_the_client_stops_listening():
    with started(b"go infinite\n") as process:
        process.stdout.close()
        assert (process.wait(PATIENCE_SECONDS), process.stderr.read()) == (0, b"")


def test_ctrl_c_ends_it_without_a_traceback():
    with started(b"go infinite\n") as process:
        press_ctrl_c(process)
        assert (process.wait(PATIENCE_SECONDS), process.stderr.read()) == (130, b"")


# `interrupt_main` leaves a signal pending without breaking into a system call, as one that comes just before it does.
LATE_SIGNAL = """
import _thread, threading
from engine.uci.loop import Loop, serve

run = Loop.run
Loop.run = lambda loop: (threading.Timer(0.2, _thread.interrupt_main).start(), run(loop))
serve()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="cannot wait on a pipe with a timeout")
def test_ctrl_c_just_before_it_waits_for_input_is_not_lost():
    with subprocess.Popen([sys.executable, "-c", LATE_SIGNAL], stdin=subprocess.PIPE) as process:
        assert process.wait(PATIENCE_SECONDS) == 130
