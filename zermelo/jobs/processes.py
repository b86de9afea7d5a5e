"""Running a worker's jobs in a child process, which leaves Ctrl-C to its parent and never outlives it."""

import contextlib
import multiprocessing.resource_tracker
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from concurrent.futures import BrokenExecutor
from multiprocessing.connection import Connection
from typing import Any

from zermelo.jobs.resources import close_kept, kept
from zermelo.jobs.workers import Call


def run_in_child(call: Call) -> Any:
    return kept(_Child, _Child).run(call)


class _Child:
    def __init__(self) -> None:
        # Forking would copy locks that other threads hold, such as a progress bar's.
        context = multiprocessing.get_context("spawn")
        calls, self._calls = context.Pipe(duplex=False)
        self._outcomes, outcomes = context.Pipe(duplex=False)
        self._sending = threading.Lock()
        self._process = context.Process(target=_serve, args=(calls, outcomes))
        if sys.platform != "win32":
            # The child inherits this thread's mask, so Ctrl-C cannot break into its imports. The tracker, which the
            # first child would start, resets the mask.
            multiprocessing.resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        with calls, outcomes:
            self._process.start()

    def run(self, call: Call) -> Any:
        try:
            with self._sending:
                self._calls.send(call)
            result, error = self._outcomes.recv()
        except (EOFError, OSError):
            raise BrokenExecutor("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        with self._sending:
            self._calls.close()
        self._process.join()


def _serve(calls: Connection, outcomes: Connection) -> None:
    """The child. A thread reads the calls, so that it sees the pipe close even in the middle of a job."""
    received: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                received.put(calls.recv_bytes())
        try:
            close_kept()
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":  # Ctrl-Break, too, comes to every process of the console.
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    threading.Thread(target=receive).start()
    with contextlib.suppress(OSError):  # The parent has been killed.
        while True:
            try:
                outcome = pickle.dumps((pickle.loads(received.get())(), None))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                outcome = pickle.dumps((None, error))
            outcomes.send_bytes(outcome)
