"""Jobs on a real Dask scheduler with two worker processes, all on loopback, each in a folder of its own."""

import json
import os
import pickle
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import chess
import psutil
import pytest
from chess.engine import Limit

import zermelo
from engine.errors import InputError
from tests.fake_engine import FAKE
from tests.jobs.test_jobs import marker_name
from tests.matches import A_WINS, moves_in
from tests.processes import eventually, has_ended, heard
from zermelo.cli.main import invoke
from zermelo.jobs import cluster as cluster_module
from zermelo.jobs import dependencies, open_executor, stream, worker_count

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folders):
        self._folders = folders
        self.workers = []
        self.scheduler, folder = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        announcement = folder / "scheduler.json"
        eventually(lambda: announcement.exists() and announcement.read_text().endswith("}"))
        self.address = json.loads(announcement.read_text())["address"]

    def have_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, "--nthreads", "1", "--no-nanny")[0])
        with distributed.Client(self.address, set_as_default=False) as client:
            eventually(lambda: len(client.nthreads()) == count)

    def close(self):
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()

    def _start(self, role, *arguments):
        folder = self._folders.mktemp(role)
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", role, *arguments, *ON_LOOPBACK]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
            return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log), folder


@pytest.fixture(scope="module")
def shared_dask(tmp_path_factory):
    dask = Dask(tmp_path_factory)
    yield dask
    dask.close()


@pytest.fixture
def dask(shared_dask, tmp_path, monkeypatch):
    # The tests name files by relative paths, which mean nothing in the workers' folders.
    monkeypatch.chdir(tmp_path)
    # A busy machine must not pass for a missing scheduler.
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 60)
    shared_dask.have_workers(2)
    return shared_dask


@pytest.fixture
def run(capsys):
    def result_of(*arguments):
        status = invoke([*map(str, arguments), "--json"])
        captured = capsys.readouterr()
        assert status == 0, captured.err
        return json.loads(captured.out)

    return result_of


def untimed(result):
    if isinstance(result, dict):
        return {key: untimed(value) for key, value in result.items() if key != "seconds"}
    return list(map(untimed, result)) if isinstance(result, list) else result


def test_arguments_reach_a_job_as_they_were(dask):
    # Dask itself would take the first for a call.
    items = [(abs, -1), [(1, 2), {"a": (3,)}], b"\0" * 100_000]
    with open_executor(1, dask.address) as executor:
        assert worker_count(executor) == 2
        assert list(stream(executor, repr, items)) == [repr(item) for item in items]


def test_a_match_equals_the_local_one_and_its_engines_are_closed(dask, run, tmp_path):
    (tmp_path / "book.pgn").write_text("1. e4 e5 *\n\n1. d4 d5 *\n\n1. c4 c5 *\n")
    log = tmp_path / "log"
    match = ["match", FAKE, FAKE, "--games=6", "--nodes=100", "--openings=book.pgn", f"--option=Log={log}", *A_WINS]
    assert run(*match, "--pgn=far.pgn", "--cluster", dask.address) == run(*match, "--pgn=near.pgn")
    assert moves_in(tmp_path / "far.pgn") == moves_in(tmp_path / "near.pgn")
    eventually(lambda: all(has_ended(pid) for pid, _ in heard(log)))


def test_many_positions_get_the_local_results_in_order(dask, run, tmp_path):
    boards = [chess.Board.from_chess960_pos(number) for number in range(12)]
    (tmp_path / "in.epd").write_text("".join(f"{board.shredder_fen()}\n" for board in boards))
    far, near = (
        [
            (info.get("score"), info.get("pv"))
            for info in zermelo.analyse_many([chess.Board(None), *boards], Limit(depth=4), cluster=cluster)
        ]
        for cluster in (dask.address, None)
    )
    assert far == near
    assert [score is None for score, _ in far] == [True] + [False] * 12
    run("analyse", "in.epd", "--depth=4", "--csv=far.csv", "--cluster", dask.address)
    rows = (tmp_path / "far.csv").read_text().splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == [line[0].uci() for _, line in near[1:]]


def test_a_tuning_run_is_played_by_the_workers_and_kept_here(dask, run, tmp_path):
    (tmp_path / "book.pgn").write_text("1. e4 e5 *\n")
    tune = ["tune", "--games=2", "--nodes=100", "--only=futility_*", "--rate=0.5", "--openings=book.pgn"]
    assert run(*tune, "--out=far.json", "--cluster", dask.address)["games"] == 2
    run(*tune, "--out=near.json", "--jobs=1")
    assert (tmp_path / "far.json").read_text() == (tmp_path / "near.json").read_text()


def test_killing_a_worker_loses_no_game_and_counts_none_twice(dask, run, tmp_path):
    log, gate = tmp_path / "log", tmp_path / "gate"
    match = ["match", FAKE, FAKE, "--games=12", "--depth=1", f"--option=Log={log}", f"--option=Gate={gate}", *A_WINS]
    victim = dask.workers[0]

    def kill_in_mid_game():
        def victim_is_playing():
            engines = {child.pid for child in psutil.Process(victim.pid).children()}
            return any(pid in engines and command.startswith("go") for pid, command in heard(log))

        try:
            eventually(victim_is_playing)
            victim.kill()
            victim.wait()
        finally:
            gate.unlink()

    gate.touch()
    with ThreadPoolExecutor(1) as thread:
        killing = thread.submit(kill_in_mid_game)
        result = run(*match, "--pgn=far.pgn", "--cluster", dask.address)
        killing.result()
    assert result == run(*match, "--pgn=near.pgn")
    assert (result["games"], result["wins"], sum(result["forfeits"].values())) == (12, 12, 0)
    assert moves_in(tmp_path / "far.pgn") == moves_in(tmp_path / "near.pgn")


def test_a_suite_equals_the_local_one(dask, run, tmp_path):
    (tmp_path / "mates.epd").write_text(
        '6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "back rank";\n'
        'k7/8/1K6/8/8/8/8/7R w - - dm 1; id "corner";\n'
        '4k3/8/8/3q4/4N3/8/8/4K2R w - - bm Nf6+; id "fork";\n'
    )
    far, near = (run("suite", "mates.epd", "--nodes=3000", *where) for where in (["--cluster", dask.address], []))
    assert (far["solved"], far["total"]) == (3, 3)
    assert untimed(far) == untimed(near)


def test_a_review_equals_the_local_one(dask, run, tmp_path):
    (tmp_path / "games.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 e5 2. Ba6 bxa6 *\n")
    far, near = (run("review", "games.pgn", "--nodes=2000", *where) for where in (["--cluster", dask.address], []))
    assert far["games"][0]["moves"][2]["verdict"] == "blunder"
    assert far == near


def test_shards_equal_the_local_ones(dask, run, tmp_path):
    for folder, where in (("far", ["--cluster", dask.address]), ("near", [])):
        run("train", "generate", folder, "--shards=3", "--shard-size=200", *where)
    far, near = ({path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()} for folder in ("far", "near"))
    assert len(far) == 3 and far == near


def test_an_engine_that_a_worker_lacks_is_named(dask, capsys):
    assert invoke(["match", "./mine", FAKE, "--cluster", dask.address]) == 2
    assert capsys.readouterr().err == "error: on the cluster: engine './mine': no such file\n"


def test_a_workers_address_is_not_taken_for_the_schedulers(dask):
    with distributed.Client(dask.address, set_as_default=False) as client:
        worker = min(client.nthreads())
    with pytest.raises(InputError, match="is a Dask worker"), open_executor(1, worker):
        pass


def test_workers_of_another_version_are_refused(dask, monkeypatch):
    monkeypatch.setattr(cluster_module, "this_source", lambda: "0.0.1")
    with open_executor(1, dask.address) as executor, pytest.raises(InputError, match=r"is from 0\.0\.1"):
        executor.submit(abs, 1).result()


def test_workers_of_the_same_version_with_other_code_are_refused(dask, monkeypatch, tmp_path):
    (tmp_path / "patch.py").write_text("MARGIN = 1")
    monkeypatch.setattr(dependencies, "PACKAGES", [*dependencies.PACKAGES, tmp_path])
    monkeypatch.setattr(cluster_module, "this_source", dependencies.this_source.__wrapped__)
    with open_executor(1, dask.address) as executor, pytest.raises(InputError, match="a worker has Zermelo"):
        executor.submit(abs, 1).result()


CALLER = """
import asyncio, logging, signal, sys, chess, chess.engine, zermelo

def state():
    loggers = [logging.getLogger(name) for name in ("", "zermelo", "asyncio", "tornado")]
    settings = [(each.level, each.propagate, list(each.handlers)) for each in loggers]
    return settings, logging.root.manager.disable, signal.getsignal(signal.SIGINT), sys.gettrace()

def label():
    before = state()
    for _ in zermelo.analyse_many([chess.Board()], chess.engine.Limit(depth=1), cluster=sys.argv[1]):
        logging.warning("mine")
        assert state() == before
    assert state() == before

async def in_a_notebook():
    label()

logging.basicConfig(stream=sys.stdout, format="%(message)s")
label()
asyncio.run(in_a_notebook())
"""


def test_a_callers_logging_signals_and_event_loop_are_left_alone(dask):
    ended = subprocess.run([sys.executable, "-c", CALLER, dask.address], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "mine\nmine\n", "")


def test_a_scheduler_without_workers_or_one_that_dies_is_an_error_and_no_hang(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 60)
    dask = Dask(tmp_path_factory)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(cluster_module, "FIRST_WORKER_SECONDS", 0.2)
            with pytest.raises(InputError, match="has no workers"), open_executor(1, dask.address):
                pass
        dask.have_workers(1)
        with open_executor(1, dask.address) as executor:
            future = executor.submit(time.sleep, 600)
            dask.scheduler.kill()
            with pytest.raises(InputError, match="lost the connection"):
                future.result(timeout=120)
    finally:
        dask.close()


@pytest.mark.parametrize("listening", [False, True])
def test_an_address_where_nobody_answers_gets_one_line(capsys, monkeypatch, listening):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        assert invoke(["match", FAKE, FAKE, "--cluster", address]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith(f"error: no Dask scheduler answers at {address}")


@pytest.mark.parametrize("address", ["", "8786", "tcp://", "127.0.0.1:99999", "127.0.0.1:port"])
def test_what_is_no_address_is_refused_without_connecting(address):
    with pytest.raises(InputError, match="not a scheduler's address"), open_executor(1, address):
        pass


def test_a_worker_closes_what_it_kept_for_a_command_that_has_fallen_silent(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "IDLE_SECONDS", 0.05)
    call = pickle.dumps(partial(marker_name, tmp_path))
    name = pickle.loads(cluster_module._work("killed", dependencies.this_source(), call))
    eventually(lambda: not (tmp_path / name).exists())
