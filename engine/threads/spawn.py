"""Threads that can search, and locks that survive a fork."""

import os
import threading
from collections.abc import Callable

# The deepest line needs about a quarter of this, which is more than some systems give a thread unasked.
STACK_BYTES = 4 << 20


def process_lock() -> threading.Lock:
    """A lock for a module to keep. A fork waits for it, since no thread of the child would ever release it."""
    lock = threading.Lock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock


_stack_size_lock = process_lock()


def start_thread(target: Callable[[], object], name: str) -> threading.Thread:
    """Start a daemon thread with a stack that is large enough to search on."""
    thread = threading.Thread(target=target, name=name, daemon=True)
    with _stack_size_lock:
        previous = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(previous)
    return thread
