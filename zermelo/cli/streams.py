"""Makes stdout and stderr behave alike on every system."""

import errno
import io
import os
import sys
from typing import Any, TextIO


class _Pipe(io.FileIO):
    """Windows reports a pipe whose reader has gone as an invalid argument."""

    def write(self, contents: Any) -> int:
        try:
            return super().write(contents)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "broken pipe") from None
            raise


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def _prepared(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    # Python writes any letter to a Windows console, whatever its code page. Files and pipes would get the code page.
    if sys.platform == "win32" and not stream.isatty():
        pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
        is_chosen = os.environ.get("PYTHONIOENCODING") and not sys.flags.ignore_environment
        stream = io.TextIOWrapper(pipe, stream.encoding if is_chosen else "utf-8", line_buffering=stream.line_buffering)
    # A player's name that the terminal's encoding lacks must not end a command.
    stream.reconfigure(errors="replace")
    return stream
