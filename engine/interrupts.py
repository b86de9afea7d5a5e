"""Decides where Ctrl-C may break in.

Python runs a signal's handler between any two steps of the main thread. An event loop or an executor that is stopped
halfway through its own bookkeeping may never finish, so such work holds the interrupt back.
"""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """In this block `kill` acts as Ctrl-C does, which cannot reach a command in the background."""
    if not _receives_signals():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextlib.contextmanager
def interrupts_deferred(notify: Callable[[], object] | None = None) -> Iterator[None]:
    """A signal that would raise KeyboardInterrupt in this block raises it at the end, in place of any other error.

    `notify` may ask the block to end sooner. It runs in the signal's handler, so it should do no more than ask.
    """
    interrupted = False

    def remember(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        if notify is not None:
            notify()

    candidates = (signal.SIGINT, signal.SIGTERM) if _receives_signals() else ()
    held = [number for number in candidates if signal.getsignal(number) is signal.default_int_handler]
    try:
        for number in held:
            signal.signal(number, remember)
        yield
    finally:
        for number in held:
            signal.signal(number, signal.default_int_handler)
        if interrupted:
            raise KeyboardInterrupt from None


def _receives_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
