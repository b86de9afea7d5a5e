"""A file of a run's finished pieces, to which each is added at once.

A line is JSON, a tab, and the JSON's CRC-32. The header, which holds the run's dependencies, stands twice, and a blank
line follows each line. So a kill at any byte, or a flipped bit, costs at most one piece, which is then made again.
"""

import contextlib
import json
from binascii import crc32
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import InputError, check_version
from zermelo.formats.output import write_errors
from zermelo.jobs.dependencies import Dependencies, check_same

Key = str | int

FORMAT = "zermelo-journal"
VERSION = 1
_MAGIC = f'{{"format":"{FORMAT}"'.encode()
_HEADER_BYTES = 1 << 20


class Journal:
    """With `resume` it holds the pieces that the file has, or refuses if they are another run's. Without, it replaces
    the file. A file that is no journal is never written over. Close it, or `remove` it when the run is complete."""

    def __init__(self, path: Path, depends_on: Dependencies, *, resume: bool) -> None:
        self.path = path
        saved = read_dependencies(path)
        resuming = resume and saved is not None
        if resuming:
            check_same(saved, depends_on, path, "give the same to resume it, or leave out --resume to start again")
        with write_errors(path):
            self._file = path.open("ab" if resuming else "wb")
        header = _line({"format": FORMAT, "version": VERSION, "depends_on": dict(depends_on)})
        self._write(b"\n" if resuming else 2 * header)  # The last line may have been cut short.

    def add(self, key: Key, piece: Any) -> None:
        """Store a finished piece, which is any JSON value."""
        self._write(_line([key, piece]))

    def __iter__(self) -> Iterator[tuple[Key, Any]]:
        """Each undamaged key and piece, in the order of adding."""
        with self.path.open("rb") as file:
            for line in file:
                match _value(line):
                    case [str() | int() as key, piece]:
                        yield key, piece

    def close(self) -> None:
        with contextlib.suppress(OSError):  # What cannot be flushed has been reported by `add`.
            self._file.close()

    def remove(self) -> None:
        self.close()
        self.path.unlink(missing_ok=True)

    def _write(self, data: bytes) -> None:
        with write_errors(self.path):
            self._file.write(data)
            self._file.flush()


def read_dependencies(path: Path) -> Dependencies | None:
    """What the journal at `path` was begun with. None if there is no file, or its run was killed before it began."""
    if not path.exists():
        return None
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(_HEADER_BYTES)
        for line in start.split(b"\n"):
            match _value(line):
                case {"version": int(version), "depends_on": dict(saved)}:
                    check_version(str(path), version, VERSION)
                    return saved
        if _MAGIC.startswith(start[: len(_MAGIC)]):
            return None
    raise InputError(f"{path} is not a journal of Zermelo's, so it is left as it is; move it away")


def _line(value: Any) -> bytes:
    text = json.dumps(value, separators=(",", ":")).encode()
    return b"%s\t%08x\n\n" % (text, crc32(text))


def _value(line: bytes) -> Any:
    """None for a line that is blank or damaged."""
    text, _, checksum = line.rstrip(b"\n").rpartition(b"\t")
    with contextlib.suppress(ValueError, RecursionError):
        if checksum == b"%08x" % crc32(text):
            return json.loads(text)
    return None
