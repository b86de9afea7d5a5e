"""Decides where Ctrl-C may break in: in any code but the libraries that keep the books of threads and processes.

Python runs a signal's handler between any two steps of the main thread. A lock, a future or a pool that is stopped
halfway through its bookkeeping may never finish. So one handler looks at the stack, and callers need do nothing.
"""

import _thread
import contextlib
import functools
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any, NoReturn

FRAGILE = "asyncio concurrent distributed multiprocessing queue subprocess threading importlib weakref _weakrefset"
# A call that stays at one instruction this long is only waiting. Signals that come closer together are one.
MOMENT_SECONDS = 0.1
RETRY_SECONDS = 0.005
# Ctrl-Break is the way to ask one program to end on Windows, where `kill` gives it no chance.
KILL = getattr(signal, "SIGBREAK", signal.SIGTERM)


class _Handler:
    """Raises KeyboardInterrupt, or in a fragile call has the signal sent again until that call returns or waits."""

    def __init__(self) -> None:
        self.deferrals = 0
        self.pending = False
        self._raised_at = float("-inf")
        self._first_seen: dict[tuple[CodeType, int], float] = {}
        self._resending = threading.Lock()
        self._number = int(signal.SIGINT)
        self._outside = {frame for frame, _ in traceback.walk_stack(None)}

    def __call__(self, number: int, frame: FrameType | None) -> None:
        now = time.monotonic()
        if now - self._raised_at < MOMENT_SECONDS:
            return
        self.pending, self._number = True, number
        if self.deferrals:
            return
        if frame is None or not any(self._is_fragile(each) for each, _ in traceback.walk_stack(frame)):
            self.interrupt()
        if now - self._first_seen.setdefault((frame.f_code, frame.f_lasti), now) > MOMENT_SECONDS:
            self.interrupt()
        _thread.start_new_thread(self._resend, (threading.get_ident(), number))

    def on_unraisable(self, report: Callable[[Any], object], unraisable: Any) -> None:
        """Python swallows what a finaliser or a callback raises, so such an interrupt has to be sent again."""
        if unraisable.exc_type is not KeyboardInterrupt:
            report(unraisable)
        else:
            self.pending, self._raised_at = True, float("-inf")
            _thread.start_new_thread(self._resend, (threading.get_ident(), self._number))

    def interrupt(self) -> NoReturn:
        self._raised_at = time.monotonic()
        with self._resending:  # No signal of ours may reach the handler that follows this one.
            self.pending = False
        self._first_seen.clear()
        raise KeyboardInterrupt from None

    def raise_if_pending(self) -> None:
        if self.pending and not self.deferrals:
            self.interrupt()

    def _is_fragile(self, frame: FrameType) -> bool:
        return frame not in self._outside and frame.f_globals.get("__name__", "").partition(".")[0] in FRAGILE.split()

    def _resend(self, thread: int, number: int) -> None:
        time.sleep(RETRY_SECONDS)
        with self._resending:
            if self.pending:
                signal.raise_signal(number) if sys.platform == "win32" else signal.pthread_kill(thread, number)


@contextlib.contextmanager
def safe_interrupts(*, on_kill: bool = False) -> Iterator[None]:
    """Handle Ctrl-C in this block, and perhaps `kill` alike, unless the caller has a handler of its own.

    Every command is in such a block already. An interrupt that has been put off is raised at the latest at its end.
    """
    defaults = {signal.SIGINT: signal.default_int_handler} | ({KILL: signal.SIG_DFL} if on_kill else {})
    taken = [number for number, default in defaults.items() if signal.getsignal(number) is default]
    if not taken or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler, hook = _current() or _Handler(), sys.unraisablehook
    try:
        sys.unraisablehook = functools.partial(handler.on_unraisable, hook)
        for number in taken:
            signal.signal(number, handler)
        yield
    finally:
        try:
            handler.raise_if_pending()
        finally:
            sys.unraisablehook = hook
            for number in taken:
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
            handler.raise_if_pending()


def _current() -> _Handler | None:
    handlers = map(signal.getsignal, (signal.SIGINT, KILL))
    is_main = threading.current_thread() is threading.main_thread()
    return next((handler for handler in handlers if is_main and isinstance(handler, _Handler)), None)
