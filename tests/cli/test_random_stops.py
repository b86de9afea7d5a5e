"""Long commands are stopped at random moments, and must then go on to what an unbroken run gives."""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.display.games import SCHOLARS_MATE
from tests.fake_engine import FAKE
from tests.matches import A_WINS, moves_in
from tests.processes import ZERMELO
from zermelo.cli.main import invoke

GAMES = f"{SCHOLARS_MATE}\n\n1. d4 e5 2. dxe5 Qh4 3. Nf3 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n"
STOPS = 4


def values_in(path):
    return json.loads(path.read_text())["values"]


# Each command, the flag with which it goes on, and what is compared of the file that it writes.
COMMANDS = {
    "analyse": (["games.pgn", "--csv", "out", "--nodes", "50"], "--resume", Path.read_bytes),
    "review": (["games.pgn", "--pgn", "out", "--nodes", "50"], "--resume", Path.read_bytes),
    "match": ([FAKE, FAKE, *A_WINS, "--pgn", "out", "--games", "6"], "--resume", moves_in),
    "tune": (["--out", "out", "--nodes", "10", "--games", "2", "--hash", "1"], None, values_in),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(GAMES)


def run(arguments, stop_at=None):
    """The exit status, and the number of calls made. Ctrl-C comes at the call `stop_at`, whatever code that is in."""
    calls = itertools.count()

    def on_call(*_):
        if next(calls) == stop_at:
            sys.settrace(None)
            signal.raise_signal(signal.SIGINT)

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        return invoke(arguments), next(calls)
    except KeyboardInterrupt:  # It came in the last few calls, after the command's own end.
        return 130, next(calls)
    finally:
        sys.settrace(previous)


@pytest.mark.parametrize("name", COMMANDS)
def test_ctrl_c_at_any_moment_ends_a_command_quietly_and_it_goes_on_to_the_same_result(name, capsys):
    flags, resume, read = COMMANDS[name]
    arguments, out, rng = [name, *flags, "--jobs", "1"], Path("out"), random.Random(0)
    assert invoke([name, "--help"]) == 0  # Imports are not among the moments.
    status, calls = run(arguments)
    expected = read(out)
    assert status == 0
    statuses = []
    for _ in range(STOPS):
        out.unlink()
        statuses.append(run(arguments, stop_at=rng.randrange(calls // 20, calls))[0])
        if statuses[-1]:
            # A table that is whole has no journal, and refuses to be resumed.
            is_whole = name == "analyse" and not os.path.exists("out.journal")
            assert invoke([*arguments, resume] if resume and not is_whole else arguments) == 0
        assert read(out) == expected
    assert 130 in statuses and set(statuses) <= {0, 130}
    assert "Traceback" not in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups to kill")
def test_a_review_whose_processes_are_killed_at_a_random_moment_resumes_to_the_same_bytes():
    Path("games.pgn").write_text("\n".join(f'[Round "{number}"]\n{GAMES}' for number in range(4)))
    arguments, outputs = ["review", "games.pgn", "--nodes", "50", "--pgn", "out.pgn", "--html", "out.html"], {}
    with subprocess.Popen([*ZERMELO, *arguments, "--jobs", "2"], stdout=subprocess.PIPE, process_group=0) as process:
        assert process.stdout.readline()
        time.sleep(random.uniform(0, 0.1))
        os.killpg(process.pid, signal.SIGKILL)
    for flags in ["--resume"], []:
        assert invoke([*arguments, *flags]) == 0
        outputs[bool(flags)] = [Path(name).read_bytes() for name in ("out.pgn", "out.html")]
    assert outputs[True] == outputs[False]
