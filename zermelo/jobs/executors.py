"""Opening an executor, and feeding it. Both handle Ctrl-C only while they run, and not while their caller does."""

import contextlib
import itertools
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

from engine.interrupts import safe_interrupts
from engine.threads.machine import usable_cores
from zermelo.jobs.workers import Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

# Jobs in flight for each worker. Results that must come in order wait behind a slow one, so they need more slack.
IN_FLIGHT_AS_COMPLETED = 2
IN_FLIGHT_IN_ORDER = 4
# On Windows, Ctrl-C cannot end a wait.
WAIT_SECONDS = 0.05


@contextlib.contextmanager
def open_executor(jobs: int, cluster: str | None = None, *, threads: bool = False) -> Iterator[Executor]:
    """An executor on the Dask scheduler at `cluster`, or else on `jobs` processes, or with `threads` on threads.

    One job runs in the caller's own thread, so that nothing has to start and Ctrl-C reaches the job itself. Leaving the
    block abandons the jobs that have not finished, and closes what the workers `kept`.
    """
    with safe_interrupts():
        if cluster is not None:
            from zermelo.jobs.cluster import Cluster

            workers: Workers = Cluster(cluster)
        elif jobs == 1 or threads:
            workers = Workers(lambda: 0 if jobs == 1 else jobs)
        else:
            from zermelo.jobs.processes import run_in_child

            workers = Workers(lambda: jobs, run_in_child)
    try:
        yield workers
    finally:
        with safe_interrupts():
            workers.close()


def stream(
    executor: Executor, job: Callable[[Item], Result], items: Iterable[Item], *, ordered: bool = True
) -> Generator[Result, None, None]:
    """Yield `job(item)` for each item, in order or as completed, reading only a few items ahead."""
    per_worker = IN_FLIGHT_IN_ORDER if ordered else IN_FLIGHT_AS_COMPLETED
    select = itertools.takewhile if ordered else filter
    in_flight: list[Future[Result]] = []
    news: queue.SimpleQueue[object] = queue.SimpleQueue()

    def finished(most_left: int) -> Iterator[Result]:
        while True:
            with safe_interrupts():
                while (future := next(select(Future.done, in_flight), None)) is None:
                    if len(in_flight) <= most_left:
                        return
                    with contextlib.suppress(queue.Empty):
                        news.get(timeout=WAIT_SECONDS)
                while not news.empty():
                    news.get()
                in_flight.remove(future)
                result = future.result()
            yield result

    try:
        for item in items:
            with safe_interrupts():
                in_flight.append(executor.submit(job, item))
                in_flight[-1].add_done_callback(news.put)
            yield from finished(per_worker * worker_count(executor) - 1)
        yield from finished(0)
    finally:
        for future in in_flight:
            future.cancel()


def worker_count(executor: Executor) -> int:
    """How many jobs an executor runs at once. One that `open_executor` did not make is taken to use every core."""
    return max(1, executor.count()) if isinstance(executor, Workers) else usable_cores()
