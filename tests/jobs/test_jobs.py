import itertools
import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from engine.errors import InputError
from engine.interrupts import safe_interrupts
from tests.processes import PATIENCE_SECONDS, eventually, has_ended
from zermelo.jobs import discard, kept, open_executor, stream


class Marker:
    """A file that exists while the resource is open."""

    def __init__(self, folder):
        self.path = Path(folder, f"{os.getpid()}-{time.monotonic_ns()}")
        self.path.touch()

    def close(self):
        self.path.unlink()


def marker_name(folder):
    return kept("marker", lambda: Marker(folder)).path.name


def keep_and_sleep(folder):
    marker_name(folder)
    time.sleep(600)


def refuse(text):
    raise InputError(text)


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_and_errors_as_they_were_raised(jobs):
    with open_executor(jobs) as executor:
        assert list(stream(executor, abs, range(0, -30, -1))) == list(range(30))
        with pytest.raises(InputError, match="bad"):
            list(stream(executor, refuse, ["bad"]))


def test_an_endless_input_is_read_only_a_little_ahead():
    items = itertools.count()
    with open_executor(1) as executor:
        assert list(itertools.islice(stream(executor, abs, items), 3)) == [0, 1, 2]
    assert next(items) == 3


def test_as_completed_a_slow_job_does_not_hold_up_the_rest():
    release = threading.Event()
    with ThreadPoolExecutor(2) as executor:
        results = stream(executor, lambda n: release.wait(120) if n == 0 else n, range(4), ordered=False)
        quick = sorted(itertools.islice(results, 3))
        release.set()
        assert (quick, list(results)) == ([1, 2, 3], [True])


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_a_worker_keeps_is_made_once_and_closed_at_the_end(jobs, tmp_path):
    with open_executor(jobs) as executor:
        names = set(stream(executor, marker_name, [tmp_path] * 10))
        assert len(names) <= jobs and names == set(os.listdir(tmp_path))
    assert not os.listdir(tmp_path)


def test_what_is_discarded_is_closed_and_made_anew(tmp_path):
    with open_executor(1) as executor:
        first = executor.submit(marker_name, tmp_path).result()
        executor.submit(discard, "marker").result()
        second = executor.submit(marker_name, tmp_path).result()
        assert first != second and os.listdir(tmp_path) == [second]


def test_leaving_the_block_ends_a_running_job_and_closes_what_it_kept(tmp_path):
    with open_executor(2) as executor:
        name = executor.submit(marker_name, tmp_path).result()
        future = executor.submit(keep_and_sleep, tmp_path)
        eventually(future.running)
    assert has_ended(int(name.partition("-")[0]))
    assert not (tmp_path / name).exists()


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_worker_that_dies_beside_cancelled_jobs_still_fails_the_others(tmp_path):
    with open_executor(2) as executor:
        futures = [executor.submit(keep_and_sleep, tmp_path) for _ in range(12)]
        eventually(lambda: len(os.listdir(tmp_path)) == 2)
        assert futures[-2].cancel()
        psutil.Process(int(os.listdir(tmp_path)[0].partition("-")[0])).kill()
        assert isinstance(futures[-1].exception(PATIENCE_SECONDS), BrokenExecutor)


def test_ctrl_c_leaves_no_future_locked():
    class Interrupting(type(threading.RLock())):
        def __enter__(self):
            super().__enter__()
            signal.raise_signal(signal.SIGINT)

    future = Future()
    future._condition = threading.Condition(Interrupting())
    with pytest.raises(KeyboardInterrupt), safe_interrupts():
        list(stream(SimpleNamespace(submit=lambda *_: future), abs, [1]))
    assert not future._condition._is_owned()


def test_a_worker_that_dies_is_an_error_and_no_hang():
    with open_executor(2) as executor, pytest.raises(BrokenExecutor):
        list(stream(executor, os._exit, [1]))
