import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from engine.errors import InputError
from tests import fake_engine
from tests.fake_engine import FAKE, command_of
from tests.processes import PATIENCE_SECONDS, eventually, has_ended, heard
from zermelo.client import players
from zermelo.client.players import Player
from zermelo.client.uci import UciClient


def test_options_reach_the_engine_in_its_own_spelling(tmp_path):
    log = tmp_path / "log"
    player = Player.of(FAKE, {"log": log, "NOISY": "On", "fault": "CRASH", "hash": 32})
    with pickle.loads(pickle.dumps(player)).open():
        commands = {command.removeprefix("setoption name ") for _, command in heard(log)}
    assert {"Noisy value true", "Fault value crash", "Hash value 32"} <= commands


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("", {}, "empty"),
        ("no-such-engine", {}, "not found on PATH"),
        ("./no/such/engine", {}, "no such file"),
        (str(Path(__file__).parent), {}, "folder"),
        ("engine 'unclosed", {}, "quotation"),
        (command_of(sys.executable, "-c", "pass"), {}, "is it a UCI engine"),
        (FAKE, {"Hsh": 1}, "did you mean 'Hash'"),
        (FAKE, {"Hash": 65}, "at most 64"),
        (FAKE, {"Hash": "big"}, "expected integer"),
        (FAKE, {"Noisy": "perhaps"}, "true or false"),
        (FAKE, {"Ponder": "true"}, "set by the command"),
        (FAKE, {"Log": "a\nquit"}, "line-break"),
        (FAKE + " Threads", {"Threads": 2}, "no option 'Threads'"),
    ],
)
def test_an_engine_that_cannot_be_used_is_named_with_the_cause(command, options, cause):
    with pytest.raises(InputError, match=f"^engine .*{cause}"):
        Player.of(command, options).open()


def test_a_program_that_stays_silent_is_given_up(monkeypatch):
    monkeypatch.setattr(players, "START_SECONDS", 0.2)
    with pytest.raises(InputError, match="no answer"):
        Player(command_of(sys.executable, "-c", "import sys; sys.stdin.read()")).open()


def test_an_engine_left_open_does_not_keep_the_program_from_ending():
    program = f"from zermelo.client.players import Player; engine = Player({FAKE!r}).open()"
    assert subprocess.run([sys.executable, "-c", program], timeout=PATIENCE_SECONDS, check=False).returncode == 0


def test_one_thread_may_be_asked_of_an_engine_without_the_option():
    with Player.of(FAKE + " Threads", {"Threads": 1}).open() as engine:
        assert "Threads" not in engine.options


def test_zermelo_is_this_package_though_the_folder_holds_an_engine_of_the_users(tmp_path, monkeypatch):
    (tmp_path / "engine.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    with Player().open() as engine:
        assert engine.id["name"].startswith("Zermelo")


def test_a_python_script_whose_path_has_spaces_needs_no_quotes(tmp_path):
    script = tmp_path / "my engine.py"
    script.write_text(Path(fake_engine.__file__).read_text())
    with Player(str(script)).open() as engine:
        assert engine.id["name"] == "Fake"


def test_killing_an_engine_ends_what_its_wrapper_started():
    wrapper = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    deaf = "import os, time; print('id name', os.getpid(), flush=True); print('uciok', flush=True); time.sleep(600)"
    with UciClient([*wrapper, sys.executable, "-S", "-c", deaf]) as engine:
        engine.expect(b"uciok", PATIENCE_SECONDS)
        engine.kill()
        eventually(lambda: has_ended(int(engine.id["name"])))


def test_a_programs_path_needs_no_exe():
    assert Player(sys.executable.removesuffix(".exe")).launch()[0] == [sys.executable]
