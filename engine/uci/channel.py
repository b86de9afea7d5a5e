"""Lines from the client and to it, and the log of both."""

import contextlib
import os
import select
import threading
import time
from collections.abc import Iterator
from typing import BinaryIO

from engine.errors import InputError, refuse_unless_regular

# Several times the longest `position` command that a game can have.
MAX_LINE_BYTES = 1 << 20
MAX_NOTICE_LETTERS = 1000
READ_BYTES = 1 << 16
SIGNAL_CHECK_SECONDS = 0.25
STDIN, STDOUT = 0, 1
BYTE_ORDER_MARK = "\ufeff"


class Channel:
    """One thread reads, and any may write. Nothing is buffered, and what one call says stays together."""

    def __init__(self) -> None:
        self._writing = threading.Lock()
        self._logging = threading.Lock()
        self._log: BinaryIO | None = None
        for descriptor in (STDIN, STDOUT):
            with contextlib.suppress(OSError, AttributeError):  # Windows has this only for pipes, from Python 3.12.
                os.set_blocking(descriptor, True)

    def lines(self) -> Iterator[tuple[str, bool]]:
        """Each line until the input ends, and whether it is whole. Of one that is too long, only the start is kept."""
        unfinished = b""
        while chunk := _read():
            *finished, unfinished = (unfinished + chunk.replace(b"\r", b"\n")).split(b"\n")
            unfinished = unfinished[: MAX_LINE_BYTES + 1]
            for line in finished:
                if line:
                    yield self._heard(line)
        if unfinished:
            yield self._heard(unfinished)

    def _heard(self, line: bytes) -> tuple[str, bool]:
        if self._log:
            self._record(b">>", [line[:MAX_LINE_BYTES]])
        return _decode(line).lstrip(BYTE_ORDER_MARK), len(line) <= MAX_LINE_BYTES

    def say(self, *lines: str) -> None:
        text = (os.linesep.join(lines) + os.linesep).encode(errors="replace")
        with self._writing:
            if self._log:
                self._record(b"<<", text.splitlines())
            try:
                while text:
                    text = text[os.write(STDOUT, text) :]
            except OSError:  # The client has gone, so there is nobody to search for.
                os._exit(0)

    def notice(self, text: str) -> None:
        """An `info string`. It stays one line, whatever of the user's own text is in it."""
        shown = text if len(text) <= MAX_NOTICE_LETTERS else text[:MAX_NOTICE_LETTERS] + "..."
        self.say("info string " + "".join(letter if letter.isprintable() else "?" for letter in shown))

    def complain(self, text: str) -> None:
        """Nibbler shows an `info string` only if it begins like this."""
        self.notice(f"ERROR: {text}")

    def log_to(self, path: str) -> None:
        """Append all traffic to a file from now on, or to none. On InputError the old log stays."""
        log = _open_log(os.path.expanduser(path)) if path else None
        with self._logging:
            old, self._log = self._log, log
        if old:
            old.close()

    def _record(self, direction: bytes, lines: list[bytes]) -> None:
        now = time.time()
        stamp = f"{time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(now))}.{int(now % 1 * 1000):03}".encode()
        with self._logging, contextlib.suppress(OSError):  # A full disk must not lose a game.
            if self._log:
                self._log.write(b"".join(b"%s %s %s\n" % (stamp, direction, line) for line in lines))


def _read() -> bytes:
    try:
        # A Ctrl-C that comes just before a wait does not end it. Python acts on that one only between waits.
        while os.name == "posix" and not select.select([STDIN], [], [], SIGNAL_CHECK_SECONDS)[0]:
            pass
        return os.read(STDIN, READ_BYTES)
    except OSError:
        return b""


def _decode(line: bytes) -> str:
    """Older clients send paths in the system's own encoding."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("mbcs", "replace") if os.name == "nt" else os.fsdecode(line)


def _open_log(path: str) -> BinaryIO:
    try:
        refuse_unless_regular(path)
        return open(path, "ab", buffering=0)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot write the log {path}: {cause}") from None
