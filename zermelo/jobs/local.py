"""Executors on this machine."""

import contextlib
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, InvalidStateError, ProcessPoolExecutor
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, TypeVar

from zermelo.jobs.resources import close_kept, keeping_for

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# The most processes that a pool can wait for on Windows.
MAX_WINDOWS_WORKERS = 61


class ThisProcess(Executor):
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

    def close(self) -> None:
        close_kept(self)


class Pool(ProcessPoolExecutor):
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
        with _sigint_masked():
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
