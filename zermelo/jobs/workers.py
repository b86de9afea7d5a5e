"""The one executor: threads that take jobs from a queue, and run each here or wait while it runs elsewhere."""

import operator
import queue
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

from engine.threads.spawn import start_thread
from zermelo.jobs.resources import close_kept, run_for

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
Call = Callable[[], Any]

JOIN_SECONDS = 0.01


class Workers(Executor):
    """Each job is passed to `run`, on a thread for each of `count()` workers. With none, `submit` itself runs it.

    Unlike `ThreadPoolExecutor`'s, the threads have the stack that a search needs, and do not keep Python from exiting.
    """

    threads_per_worker = 1

    def __init__(self, count: Callable[[], int], run: Callable[[Call], Any] = operator.call) -> None:
        self.count = count  # A cluster's changes as workers join and leave.
        self._run = run
        self._abandoned = False
        self._calls: queue.SimpleQueue[tuple[Future[Any], Call] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []

    def submit(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        if len(self._threads) < self.threads_per_worker * self.count():
            self._threads.append(start_thread(self._work, f"zermelo {len(self._threads)}"))
        if self._threads:
            self._calls.put((future, partial(job, *args, **kwargs)))
        else:
            self._resolve(future, partial(job, *args, **kwargs))
        return future

    def dismiss(self) -> None:
        """The threads end when they have done all that was submitted."""
        for _ in self._threads:
            self._calls.put(None)

    def close(self) -> None:
        """Abandon the jobs. Those under way are ended by closing the engines or processes that they have `kept`."""
        self._abandoned = True
        self.dismiss()
        for thread in self._threads:
            while thread.is_alive() and not sys.is_finalizing():
                close_kept(self)
                thread.join(JOIN_SECONDS)
        close_kept(self)

    def _work(self) -> None:
        while call := self._calls.get():
            self._resolve(*call)
            del call  # or an idle thread would keep its last job's engine alive

    def _resolve(self, future: Future[Any], call: Call) -> None:
        if self._abandoned:
            future.cancel()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(run_for(self, partial(self._run, call)))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                future.set_exception(error)
