"""Feeding an executor with jobs that are too short to be sent one at a time."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import TypeVar

from zermelo.jobs.executors import stream

Item = TypeVar("Item")
Result = TypeVar("Result")

LARGEST_BATCH = 512


def stream_in_batches(
    executor: Executor, job: Callable[[Item], Result], items: Iterable[Item], seconds: float
) -> Generator[Result, None, None]:
    """Yield `job(item)` for each item, in order. Items travel in batches that grow until one takes about `seconds`.

    An error in reading the items is raised after the results of all those before it.
    """
    size = 1
    failure: Exception | None = None

    def batches() -> Iterator[list[Item]]:
        nonlocal failure
        batch: list[Item] = []
        try:
            for item in items:
                batch.append(item)
                if len(batch) >= size:
                    yield batch
                    batch = []
        except Exception as error:
            failure = error
        if batch:
            yield batch

    with closing(stream(executor, partial(_run_batch, job), batches())) as finished:
        for results, taken in finished:
            fitting = int(len(results) * seconds / taken) if taken else LARGEST_BATCH
            size = max(1, min(fitting, 2 * len(results), LARGEST_BATCH))
            yield from results
    if failure:
        raise failure


def _run_batch(job: Callable[[Item], Result], batch: list[Item]) -> tuple[list[Result], float]:
    start = time.perf_counter()
    return [job(item) for item in batch], time.perf_counter() - start
