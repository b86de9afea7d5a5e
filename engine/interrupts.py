"""Decides where Ctrl-C may break in: in any code but the libraries that keep the books of threads and processes.

Python runs a signal's handler between any two steps of the main thread. A lock, a future or a pool that is stopped
halfway through its bookkeeping may never finish. So one handler looks at the stack, and callers need do nothing.
"""

import _thread
import contextlib
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import NoReturn

# The last three run callbacks in which Python would swallow the interrupt.
FRAGILE = "asyncio concurrent distributed multiprocessing queue subprocess threading importlib weakref _weakrefset"
# A call that stands still this long is only waiting. Signals that come closer together are one.
MOMENT_SECONDS = 0.1


class _Handler:
    """Raises KeyboardInterrupt at once, or when the fragile call in hand has returned or is found to be waiting."""

    def __init__(self) -> None:
        self.deferrals = 0
        self.pending = False
        self._heard_at = float("-inf")
        self._outside = {frame for frame, _ in traceback.walk_stack(None)}

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if time.monotonic() - self._heard_at < MOMENT_SECONDS:
            return
        self._heard_at = time.monotonic()
        repeated, self.pending = self.pending, True
        if self.deferrals:
            return
        caller = None
        for each, _ in traceback.walk_stack(frame):
            if each not in self._outside and each.f_globals.get("__name__", "").partition(".")[0] in FRAGILE.split():
                caller = each.f_back
        if caller is None or repeated:
            self.interrupt()
        # As a debugger does, stop at the caller's next instruction.
        caller.f_trace, caller.f_trace_opcodes = lambda *_: self.interrupt() if self.pending else None, True
        sys.settrace(lambda *_: None)
        _thread.start_new_thread(self._repeat_once_waiting, (threading.get_ident(), number))

    def interrupt(self) -> NoReturn:
        self.pending = False
        raise KeyboardInterrupt from None

    def _repeat_once_waiting(self, thread: int, number: int) -> None:
        before = None
        while self.pending:
            frame = sys._current_frames()[thread]
            if before == (before := (frame, frame.f_lasti)) and self.pending:
                signal.raise_signal(number) if sys.platform == "win32" else signal.pthread_kill(thread, number)
            time.sleep(MOMENT_SECONDS)


@contextlib.contextmanager
def safe_interrupts(*, on_kill: bool = False) -> Iterator[None]:
    """Handle Ctrl-C in this block, and perhaps `kill` alike, unless the caller has a handler of its own.

    Every command, and every open executor, is in such a block already.
    """
    defaults = {signal.SIGINT: signal.default_int_handler} | ({signal.SIGTERM: signal.SIG_DFL} if on_kill else {})
    handler, taken = _current() or _Handler(), []
    try:
        for number, default in defaults.items():
            if signal.getsignal(number) is default:
                with contextlib.suppress(ValueError):  # Only the main thread has signals.
                    signal.signal(number, handler)
                    taken.append(number)
        yield
    finally:
        for number in taken:
            with contextlib.suppress(ValueError):  # A generator may be closed by another thread.
                signal.signal(number, defaults[number])


@contextlib.contextmanager
def interrupts_deferred() -> Iterator[None]:
    """For steps of our own that belong together: an interrupt is raised at the end, in place of any other error."""
    with safe_interrupts():
        handler = _current() or _Handler()
        handler.deferrals += 1
        try:
            yield
        finally:
            handler.deferrals -= 1
            if handler.pending and not handler.deferrals:
                handler.interrupt()


def _current() -> _Handler | None:
    handlers = map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))
    is_main = threading.current_thread() is threading.main_thread()
    return next((handler for handler in handlers if is_main and isinstance(handler, _Handler)), None)
