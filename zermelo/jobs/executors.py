"""Choosing an executor, and feeding it."""

import contextlib
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import TypeVar

from engine.interrupts import safe_interrupts
from engine.threads.machine import usable_cores
from zermelo.jobs.local import Pool, ThisProcess

Item = TypeVar("Item")
Result = TypeVar("Result")

# Jobs in flight for each worker. Results that must come in order wait behind a slow one, so they need more slack.
IN_FLIGHT_AS_COMPLETED = 2
IN_FLIGHT_IN_ORDER = 4
# The longest that Ctrl-C goes unnoticed while results are awaited.
WAIT_SECONDS = 0.05


@contextlib.contextmanager
def open_executor(jobs: int, cluster: str | None = None) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `cluster`, or else on `jobs` processes; one job runs in this process.

    Leaving the block abandons the jobs that have not finished, and closes what the workers `kept`.
    """
    with safe_interrupts():
        if cluster is None:
            with contextlib.closing(ThisProcess() if jobs == 1 else Pool(jobs)) as local:
                yield local
        else:
            from zermelo.jobs.cluster import open_cluster

            with open_cluster(cluster) as executor:
                yield executor


def stream(
    executor: Executor, job: Callable[[Item], Result], items: Iterable[Item], *, ordered: bool = True
) -> Generator[Result, None, None]:
    """Yield `job(item)` for each item, in order or as completed, reading only a few items ahead."""
    per_worker = IN_FLIGHT_IN_ORDER if ordered else IN_FLIGHT_AS_COMPLETED
    select = itertools.takewhile if ordered else filter
    in_flight: list[Future[Result]] = []

    def finished(*, block: bool) -> Iterator[Result]:
        while not (done := list(select(Future.done, in_flight))) and block:
            wait(in_flight[:1] if ordered else in_flight, WAIT_SECONDS, FIRST_COMPLETED)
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


def worker_count(executor: Executor) -> int:
    """How many jobs an executor runs at once. One that `open_executor` did not make is taken to use every core."""
    return max(1, getattr(executor, "workers", usable_cores()))
