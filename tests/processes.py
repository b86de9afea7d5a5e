"""Helpers for tests that start real processes."""

import contextlib
import ctypes
import os
import signal
import sys
import time

import psutil

ZERMELO = [sys.executable, "-m", "engine"]
PATIENCE_SECONDS = 120


def eventually(condition):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def press_ctrl_c(process):
    """As a terminal does: for the process and its children, except those that have left its group."""
    for each in [process, *psutil.Process(process.pid).children(recursive=True)]:
        if sys.platform == "win32":
            _run_console_handlers(each.pid)
            continue
        with contextlib.suppress(ProcessLookupError):
            if os.getpgid(each.pid) == os.getpgid(process.pid):
                os.kill(each.pid, signal.SIGINT)


def _run_console_handlers(pid):
    """A console starts this thread in each of its processes. Asking the console for that would stop the tests too."""
    import _winapi

    kernel, pointer = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    kernel.CreateRemoteThread.argtypes = [pointer, pointer, ctypes.c_size_t, pointer, pointer, ctypes.c_ulong, pointer]
    with contextlib.suppress(OSError):  # It has ended.
        handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        kernel.CreateRemoteThread(handle, None, 0, kernel.CtrlRoutine, signal.CTRL_C_EVENT, 0, None)
        _winapi.CloseHandle(handle)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def heard(log):
    """What fake engines have written to their log: (process id, command) for each line."""
    lines = log.read_text().split("\n")[:-1] if log.exists() else []
    return [(int(pid), command) for pid, _, command in (line.partition(" ") for line in lines)]
