"""Runs a command on a real pseudo-terminal, and reads the screen as a person would see it."""

import contextlib
import os
import select
import subprocess
import sys
import time

import pyte
import pytest

PATIENCE = 120  # seconds
POLL = 0.05
# The terminal must be the command's controlling one, or Ctrl-C would send no signal.
START = "import os; os.login_tty(0); from zermelo.cli.main import run; run()"
INHERITED_LOOKS = ("NO_COLOR", "FORCE_COLOR", "COLORTERM", "COLUMNS", "LINES", "TTY_COMPATIBLE", "TTY_INTERACTIVE")


class Terminal:
    def __init__(self, arguments, folder, columns=80, rows=24, **variables):
        termios = pytest.importorskip("termios", reason="this system has no pseudo-terminals")
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (rows, columns))
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.type
        self._stream = pyte.ByteStream(self.screen)
        self.written = b""
        environment = {name: value for name, value in os.environ.items() if name not in INHERITED_LOOKS}
        environment |= {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8", **variables}
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=folder,
            env=environment,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys):
        os.write(self._master, keys.encode())

    def enter(self, line, then):
        """Types a line, and waits for the next prompt to come with the words `then` on the screen."""
        self.type(line + "\r")
        self.wait_for_prompt(then)

    def wait_for_prompt(self, words=""):
        def is_ready():
            line = self.screen.display[self.screen.cursor.y].rstrip()
            return words in self.text and line.startswith(("Your move", ">")) and line.endswith((".", ">"))

        self.wait_until(is_ready)

    def wait_for(self, words):
        self.wait_until(lambda: words in self.text)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            assert self._read() or condition(), self.text

    def exit_status(self):
        deadline = time.monotonic() + PATIENCE
        while self._read():
            assert time.monotonic() < deadline, self.text
        return self.process.wait(PATIENCE)

    def _read(self):
        """Takes in all that has been written. False once the command has closed the terminal."""
        while select.select([self._master], [], [], POLL)[0]:
            data = b""
            with contextlib.suppress(OSError):
                data = os.read(self._master, 65536)
            if not data:
                return False
            self.written += data
            # pyte drops the rest of a run of text at a variation selector, which takes no cell.
            self._stream.feed(data.replace("\ufe0e".encode(), b""))
        return True
