"""Runs many jobs behind `concurrent.futures.Executor`: in this process, in a pool of processes, or on a cluster.

A job is a module-level function with picklable arguments and result. It may run on another machine, and may be run
again if its worker dies, so it should take all that it needs as arguments and return all that it makes.
"""

import contextlib
import itertools
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, InvalidStateError, ProcessPoolExecutor, wait
from contextvars import ContextVar
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from engine.interrupts import interrupts_deferred

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# Jobs in flight for each worker. Results that must come in order wait behind a slow one, so they need more slack.
IN_FLIGHT_AS_COMPLETED = 2
IN_FLIGHT_IN_ORDER = 4
# The longest that Ctrl-C goes unnoticed while results are awaited.
WAIT_SECONDS = 0.05
# The most processes that a pool can wait for on Windows.
MAX_WINDOWS_WORKERS = 61


class Closeable(Protocol):
    def close(self) -> object: ...


Resource = TypeVar("Resource", bound=Closeable)


@contextlib.contextmanager
def open_executor(jobs: int, cluster: str | None = None) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `cluster`, or else on `jobs` processes; one job runs in this process.

    Leaving the block abandons the jobs that have not finished, and closes what the workers `kept`.
    """
    if cluster is not None:
        from zermelo.jobs.cluster import open_cluster

        with open_cluster(cluster) as executor:
            yield executor
    elif jobs == 1:
        here = _ThisProcess()
        try:
            yield here
        finally:
            close_kept(here)
    else:
        with contextlib.closing(_Pool(jobs)) as pool:
            yield pool


def stream(
    executor: Executor, job: Callable[[Item], Result], items: Iterable[Item], *, ordered: bool = True
) -> Generator[Result, None, None]:
    """Yield `job(item)` for each item, in order or as completed, reading only a few items ahead."""
    per_worker = IN_FLIGHT_IN_ORDER if ordered else IN_FLIGHT_AS_COMPLETED
    in_flight: list[Future[Result]] = []

    def finished(*, block: bool) -> Iterator[Result]:
        done = _done(in_flight, ordered, 0)
        while block and not done:
            done = _done(in_flight, ordered, WAIT_SECONDS)
        for future in done:
            in_flight.remove(future)
            yield future.result()

    try:
        for item in items:
            in_flight.append(executor.submit(job, item))
            yield from finished(block=len(in_flight) >= per_worker * worker_count(executor))
        while in_flight:
            yield from finished(block=True)
    finally:
        for future in in_flight:
            future.cancel()


def _done(futures: list[Future[Result]], ordered: bool, seconds: float) -> list[Future[Result]]:
    """The futures whose results are due, after waiting up to this long for one."""
    # An interrupt could leave a future locked, and its executor would then never shut down.
    with interrupts_deferred():
        if seconds:
            wait(futures[:1] if ordered else futures, seconds, FIRST_COMPLETED)
        select = itertools.takewhile if ordered else filter
        return list(select(lambda future: future.done(), futures))


def worker_count(executor: Executor) -> int:
    """How many jobs an executor runs at once. One that `open_executor` did not make is taken to use every core."""
    return max(1, getattr(executor, "workers", os.cpu_count() or 1))


# A cluster's worker serves several commands, and runs several jobs at once, one on each thread.
_owner: ContextVar[Hashable] = ContextVar("owner", default=None)
_kept: dict[tuple[Hashable, int, Hashable], Closeable] = {}


def kept(key: Hashable, make: Callable[[], Resource]) -> Resource:
    """Inside a job: what `make` returned for this key on this worker, such as an engine that is slow to start."""
    slot = (_owner.get(), threading.get_ident(), key)
    resource = _kept.get(slot)
    if resource is None:
        resource = _kept[slot] = make()
    return cast(Resource, resource)


def discard(key: Hashable) -> None:
    """Inside a job: close what was kept under this key, so that the next job makes another."""
    if (resource := _kept.pop((_owner.get(), threading.get_ident(), key), None)) is not None:
        resource.close()


@contextlib.contextmanager
def keeping_for(owner: Hashable) -> Iterator[None]:
    """For executors: what a job keeps in this block belongs to `owner`."""
    token = _owner.set(owner)
    try:
        yield
    finally:
        _owner.reset(token)


def close_kept(owner: Hashable = None) -> None:
    """For executors: close all that this owner's jobs have kept, on whichever thread."""
    for slot in list(_kept):
        if slot[0] == owner and (resource := _kept.pop(slot, None)) is not None:
            resource.close()


class _ThisProcess(Executor):
    """Runs each job as it is submitted, so that nothing has to start and Ctrl-C reaches the job itself."""

    workers = 1

    def submit(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        try:
            with keeping_for(self):
                future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


class _Pool(ProcessPoolExecutor):
    """Worker processes that leave Ctrl-C to their parent, and end when it abandons them or is killed."""

    def __init__(self, workers: int) -> None:
        self.workers = min(workers, MAX_WINDOWS_WORKERS) if sys.platform == "win32" else workers
        self._unfinished: set[Future[Any]] = set()
        # Forking would copy locks that other threads hold, such as a progress bar's.
        context = multiprocessing.get_context("spawn")
        self._workers_end, self._lifeline = context.Pipe(duplex=False)
        super().__init__(self.workers, context, _start_worker, (self._workers_end,))

    def submit(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        with interrupts_deferred(), _sigint_masked():
            future = super().submit(job, *args, **kwargs)
            future.__class__ = _PoolFuture
            self._unfinished.add(future)
            future.add_done_callback(self._unfinished.discard)
        return future

    def close(self) -> None:
        if not all(future.done() for future in self._unfinished.copy()):
            self._lifeline.close()
        self.shutdown(cancel_futures=True)
        self._lifeline.close()
        self._workers_end.close()


class _PoolFuture(Future[Any]):
    """When its workers end, Python 3.11's pool fails every job, and its thread would die of one that is cancelled."""

    def set_exception(self, exception: BaseException | None) -> None:
        with contextlib.suppress(InvalidStateError):
            super().set_exception(exception)


@contextlib.contextmanager
def _sigint_masked() -> Iterator[None]:
    """A process started in this block inherits the mask, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
    else:
        previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _start_worker(lifeline: Connection) -> None:
    def end_with_lifeline() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv_bytes()
        try:
            close_kept()
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Unlike `atexit`, this runs in a pool's workers, and before they wait for their threads.
    multiprocessing.util.Finalize(None, close_kept, exitpriority=0)
    threading.Thread(target=end_with_lifeline, daemon=True).start()
