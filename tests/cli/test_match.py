import gc
import itertools
import json
import re
import signal
import subprocess
import sys

import pytest

from engine.interrupts import KILL
from tests.fake_engine import FAKE
from tests.matches import A_WINS, games_in, moves_in
from tests.processes import PATIENCE_SECONDS, ZERMELO, eventually, has_ended, heard, press_ctrl_c
from zermelo.cli.main import invoke
from zermelo.client.uci import Message, UciClient
from zermelo.formats.pgn import GameLog
from zermelo.formats.pgn.comments import comments_of
from zermelo.match import competitor

can_be_terminated = pytest.mark.skipif(sys.platform == "win32", reason="on Windows, to terminate is to kill")


@pytest.fixture
def match(capsys):
    def run(*flags, a=FAKE, b=FAKE):
        status = invoke(["match", a, b, "--json", *map(str, flags)])
        captured = capsys.readouterr()
        assert status == 0, captured.err
        return json.loads(captured.out)

    return run


def test_each_opening_is_played_with_both_colours_and_the_log_bears_out_the_result(match, tmp_path):
    result = match("--games", 4, "--depth", 1, "--pgn", tmp_path / "out.pgn")
    games = games_in(tmp_path / "out.pgn")
    assert [game.headers["White"] for game in games] == ["Fake (A)", "Fake (B)"] * 2
    openings = [list(game.mainline_moves())[:8] for game in games]
    assert openings[0] == openings[1] != openings[2] == openings[3]
    assert all(game.end().board().result(claim_draw=True) == game.headers["Result"] for game in games)
    # The fake engine is its own equal to the move.
    assert (result["games"], result["pairs"], result["elo"]) == (4, [0, 0, 2, 0, 0], 0)


def test_zermelo_beats_itself_at_a_hundred_times_the_nodes(match):
    result = match("--games", 2, "--nodes-a", 5000, "--nodes-b", 50, a="zermelo", b="zermelo")
    assert (result["wins"], sum(result["forfeits"].values())) == (2, 0)


def test_two_jobs_play_the_same_games_as_one(match, tmp_path):
    results = [match("--games", 6, *A_WINS, "--jobs", jobs, "--pgn", tmp_path / f"{jobs}.pgn") for jobs in (1, 2)]
    assert results[0] == results[1]
    assert (results[0]["wins"], results[0]["endings"]["adjudicated_win"]) == (6, 6)
    assert moves_in(tmp_path / "1.pgn") == moves_in(tmp_path / "2.pgn")


def test_each_engine_is_started_once_with_its_own_options_and_limit(match, tmp_path):
    logs = tmp_path / "a", tmp_path / "b"
    own = ["--option-a", f"Log={logs[0]}", "--option-b", f"Log={logs[1]}", "--option-b", "Noisy=true"]
    match("--games", 4, "--tc", "40/100+0.5", "--nodes-b", 321, *own, *A_WINS)
    first, second = ([command for _, command in heard(log)] for log in logs)
    assert "go wtime 100000 btime 100000 winc 500 binc 500 movestogo 40" in first
    assert {command for command in second[second.index("go nodes 321") :] if command[:2] == "go"} == {"go nodes 321"}
    assert (first.count("ucinewgame"), first[-1]) == (4, "quit")
    assert len({pid for pid, _ in heard(logs[0])}) == 1


@pytest.mark.parametrize(("flags", "sent"), [([], [False, False]), (["--option-b=human pace=true"], [False, True])])
def test_a_level_does_not_wait_unless_it_is_asked_to(match, monkeypatch, flags, sent):
    configure, paces = UciClient.configure, []
    monkeypatch.setattr(
        UciClient, "configure", lambda client, values: paces.append(values["Human Pace"]) or configure(client, values)
    )
    match("--games=1", "--depth=1", "--hash=1", "--resign=1,1", *flags, a="zermelo", b="zermelo")
    assert paces == sent


def test_stray_output_is_neither_a_score_nor_a_fault(match, tmp_path):
    match("--games", 1, *A_WINS, "--option", "Noisy=true", "--pgn", tmp_path / "out.pgn")
    assert re.fullmatch(r"-9\.00/7 \d+\.\d{3}s", comments_of(games_in(tmp_path / "out.pgn")[0].end())[0])


@pytest.mark.parametrize(
    ("fault", "limit", "cause", "termination"),
    [
        ("crash", "--depth=1", "crash", "abandoned"),
        ("illegal", "--depth=1", "illegal_move", "rules infraction"),
        ("resign", "--depth=1", "illegal_move", "rules infraction"),
        ("null", "--depth=1", "illegal_move", "rules infraction"),
        ("late", "--tc-b=0.2", "time", "time forfeit"),
        ("hang", "--tc-b=0.2", "hang", "abandoned"),
    ],
)
def test_a_failing_engine_forfeits_by_cause_and_plays_the_next_game(
    match, tmp_path, monkeypatch, fault, limit, cause, termination
):
    if fault == "hang":
        monkeypatch.setattr(competitor, "STOP_SECONDS", 0.3)
    faulty = [f"--option-b={each}" for each in (f"Log={tmp_path / 'log'}", f"Fault={fault}", "FaultFromMove=0")]
    result = match("--games", 2, limit, *faulty, "--pgn", tmp_path / "out.pgn")
    assert (result["wins"], result["forfeits"][cause]) == (2, 2)
    assert [sum(engine["forfeits"].values()) for engine in result["engines"]] == [0, 2]
    assert {game.headers["Termination"] for game in games_in(tmp_path / "out.pgn")} == {termination}
    assert all(has_ended(pid) for pid, _ in heard(tmp_path / "log"))


def test_pondering_engines_get_hits_and_are_stopped_when_the_game_ends(match, tmp_path):
    result = match("--games", 2, "--tc", 600, "--ponder", *A_WINS, "--option-a", f"Log={tmp_path / 'log'}")
    commands = " ".join(command.split(" wtime")[0] for _, command in heard(tmp_path / "log") if command[:4] != "posi")
    assert result["wins"] == 2
    assert commands.count("go ponder") == commands.count("go ponder ponderhit") + commands.count("go ponder stop") == 6
    assert commands.count("ponderhit") == 4


def test_chess960_games_say_so_and_start_from_different_positions(match, tmp_path):
    match("--games", 4, "--chess960", *A_WINS, "--pgn", tmp_path / "out.pgn")
    games = games_in(tmp_path / "out.pgn")
    assert {game.headers["Variant"] for game in games} == {"Chess960"}
    assert len({game.board().chess960_pos() for game in games} - {None}) == 2


def test_openings_come_from_a_file_whose_bad_records_are_named(match, tmp_path):
    (tmp_path / "book.pgn").write_text("1. e4 e5 2. Nf3 *\n\n1. e4 e4 *\n")
    result = match("--games", 3, "--openings", tmp_path / "book.pgn", *A_WINS, "--pgn", tmp_path / "out.pgn")
    assert [record["line"] for record in result["skipped"]] == [3]
    assert [" ".join(map(str, moves[:3])) for _, moves in moves_in(tmp_path / "out.pgn")] == ["e2e4 e7e5 g1f3"] * 3
    assert (result["games"], sum(result["pairs"])) == (3, 1)


def test_sprt_stops_at_the_pair_that_decides(match):
    result = match("--sprt", "0,100", *A_WINS)
    # A clean sweep gains ln(0.64 / 0.5) a pair, which passes ln(19) at the twelfth.
    assert (result["sprt"]["accepted"], result["games"]) == ("H1", 24)


def test_names_stay_text_in_the_table_and_the_log(tmp_path, capsys):
    name = '[red]"x"] {y}\n[Result "0-1"]'
    assert invoke(["match", FAKE, FAKE, "--games=2", *A_WINS, "--name-a", name, f"--pgn={tmp_path / 'out.pgn'}"]) == 0
    assert '[red]"x"] {y}' in capsys.readouterr().out
    assert [game.headers["Result"] for game in games_in(tmp_path / "out.pgn")] == ["1-0", "0-1"]


def test_a_match_cut_off_in_mid_game_resumes_to_the_same_result(match, tmp_path):
    flags = ["--games", 6, "--option-b", "Fault=illegal", "--resume", "--pgn"]
    whole = match(*flags, tmp_path / "whole.pgn")
    text = (tmp_path / "whole.pgn").read_text()
    (tmp_path / "cut.pgn").write_text(text[: text.index("book", text.index('[Round "4"]'))])
    assert match(*flags, tmp_path / "cut.pgn") == whole
    assert re.findall(r'Round "(\d)"', (tmp_path / "cut.pgn").read_text()) == list("1234456")
    finished = (tmp_path / "cut.pgn").read_text()
    assert match(*flags, tmp_path / "cut.pgn") == whole
    assert (tmp_path / "cut.pgn").read_text() == finished


@pytest.mark.parametrize(
    ("jobs", "how"), [(1, "Ctrl-C"), (2, "Ctrl-C"), pytest.param(1, "terminate", marks=can_be_terminated), (2, "kill")]
)
def test_a_stopped_match_keeps_its_games_and_leaves_no_engine_behind(tmp_path, jobs, how):
    pgn, log = tmp_path / "out.pgn", tmp_path / "log"
    flags = ["--games=100000", f"--jobs={jobs}", f"--pgn={pgn}", f"--option=Log={log}", "--json", *A_WINS]
    with subprocess.Popen(
        [*ZERMELO, "match", FAKE, FAKE, *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            eventually(lambda: pgn.exists() and '[Round "3"]' in pgn.read_text())
            press_ctrl_c(process) if how == "Ctrl-C" else getattr(process, how)()
            out, err = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    eventually(lambda: all(has_ended(pid) for pid, _ in heard(log)))
    games = games_in(pgn)
    assert {game.headers["Ending"] for game in games} == {"adjudicated_win"}
    if how != "kill":
        result = json.loads(out)
        assert (process.returncode, result["interrupted"]) == (130, True)
        assert result["games"] == len(games)
        assert err == "The same command with --resume plays the rest.\n"


@pytest.mark.parametrize("how", [signal.SIGINT, KILL])
@pytest.mark.parametrize(
    ("owner", "step", "call", "games"),
    [
        pytest.param(subprocess.Popen, "_execute_child", 1, 0, id="as an engine starts"),
        pytest.param(UciClient, "configure", 1, 0, id="before readyok"),
        pytest.param(Message, "moves", 15, 2, id="as a move is read"),
        pytest.param(UciClient, "go", 15, 2, id="as a move is asked for"),
        pytest.param(GameLog, "append", 2, 2, id="between saving a game and counting it"),
    ],
)
def test_a_match_stops_cleanly_wherever_the_signal_falls(
    owner, step, call, games, how, tmp_path, monkeypatch, capsys, caplog
):
    original, calls = getattr(owner, step), itertools.count(1)

    def then_signal(*args, **kwargs):
        result = original(*args, **kwargs)
        if next(calls) == call:
            signal.raise_signal(how)
        return result

    monkeypatch.setattr(owner, step, then_signal)
    pgn, log = tmp_path / "out.pgn", tmp_path / "log"
    assert invoke(["match", FAKE, FAKE, f"--pgn={pgn}", f"--option=Log={log}", "--json", *A_WINS]) == 130
    # An engine that nobody holds ends when it is collected.
    gc.collect()
    assert not caplog.text
    assert all(has_ended(pid) for pid, _ in heard(log))
    if games:
        assert json.loads(capsys.readouterr().out)["games"] == len(games_in(pgn)) == games


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tc quick", "--tc: 'quick' is not a time control"),
        ("--tc-b 0", "--tc-b"),
        ("--sprt 5", "--sprt: cannot read"),
        ("--sprt 5,0", "below E1"),
        ("--sprt nan,5", "below E1"),
        ("--sprt 0,5 --sprt-model bayes", "logistic or normalized"),
        ("--resign soon", "--resign"),
        ("--draw 10,0", "--draw"),
        ("--games 0", "--games"),
        ("--option Hash", "NAME=VALUE"),
        ("--option-b Hsh=1", "no option 'Hsh'"),
        ("--resume", "needs --pgn"),
        ("--openings missing.epd", "missing.epd"),
        ("--openings book.pgn --pgn book.pgn", "same file"),
        ("--chess960", "does not play Chess960"),
    ],
)
def test_bad_input_gets_one_line(flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert invoke(["match", FAKE, FAKE + " UCI_Chess960", *flags.split()]) == 2
    captured = capsys.readouterr()
    assert cause in captured.err and captured.err.count("\n") == 1 and not captured.out


def test_an_engine_that_ignores_node_limits_is_refused_before_any_game(capsys, monkeypatch):
    monkeypatch.setattr(competitor, "PROBE_SECONDS", 0.2)
    assert invoke(["match", FAKE, FAKE, "--nodes-b=1000", "--option-b=Fault=late", "--option-b=FaultFromMove=0"]) == 2
    assert "ignores node limits" in capsys.readouterr().err
