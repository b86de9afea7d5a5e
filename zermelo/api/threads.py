"""Threads to search on, behind `concurrent.futures.Executor`."""

import queue
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

from engine.threads.spawn import start_thread
from zermelo.jobs.resources import close_kept, keeping_for

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

JOIN_SECONDS = 0.01


class SearchThreads(Executor):
    """Unlike `ThreadPoolExecutor`'s, these have the stack that a search needs, and do not keep Python from exiting."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._abandoned = False
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], object]] | None] = queue.SimpleQueue()
        self._threads = [start_thread(self._work, f"zermelo {number}") for number in range(workers)]

    def submit(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((future, partial(job, *args, **kwargs)))
        return future

    def dismiss(self) -> None:
        """The threads end when they have done all that was submitted."""
        for _ in self._threads:
            self._calls.put(None)

    def close(self) -> None:
        """Abandon the jobs. Those in hand are ended by closing the engines that they have `kept`."""
        self._abandoned = True
        self.dismiss()
        for thread in self._threads:
            while thread.is_alive() and not sys.is_finalizing():
                close_kept(self)
                thread.join(JOIN_SECONDS)
        close_kept(self)

    def _work(self) -> None:
        with keeping_for(self):
            while call := self._calls.get():
                self._run(*call)
                del call  # or an idle thread would keep its last job's engine alive

    def _run(self, future: Future[Any], job: Callable[[], object]) -> None:
        if self._abandoned:
            future.cancel()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
