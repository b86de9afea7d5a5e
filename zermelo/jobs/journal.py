"""A file of a run's finished pieces, to which each is added at once.

A line is JSON, a tab, and the JSON's CRC-32. The header, which holds the run's dependencies, stands twice, and a blank
line follows each line. So a kill at any byte, or a flipped bit, costs at most one piece, which is then made again.
"""

import contextlib
import functools
import json
import os
from binascii import crc32
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from engine.errors import InputError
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
            if not resuming:
                path.unlink(missing_ok=True)  # A run that still has it open must not add to ours.
            self._file: BinaryIO = path.open("a+b")
        header = _line({"format": FORMAT, "version": VERSION, "depends_on": dict(depends_on)})
        self._write(b"\n" if resuming else 2 * header)  # The last line may have been cut short.

    def add(self, key: Key, piece: Any) -> None:
        """Store a finished piece, which is any JSON value but None. It replaces an earlier one with its key."""
        self._write(_line([key, piece]))

    def get(self, key: Key) -> Any:
        """The piece with this key, or None. It sees the pieces that were stored before its first call."""
        if (offset := self._offsets.get(key)) is None:
            return None
        self._file.seek(offset)
        return _value(self._file.readline())[1]

    def __iter__(self) -> Iterator[tuple[Key, Any]]:
        """Each undamaged key and piece, in the order of adding. Unlike `get`, it needs no memory for the keys."""
        return ((key, piece) for _, key, piece in self._pieces())

    def close(self) -> None:
        with contextlib.suppress(OSError):  # What cannot be flushed has been reported by `add`.
            self._file.close()

    def remove(self) -> None:
        """Close and delete the file, unless another run has replaced it."""
        is_ours = self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(self._file.fileno()))
        self.close()
        if is_ours:
            self.path.unlink(missing_ok=True)

    @functools.cached_property
    def _offsets(self) -> dict[Key, int]:
        return {key: offset for offset, key, _ in self._pieces()}

    def _pieces(self) -> Iterator[tuple[int, Key, Any]]:
        offset, end = 0, self._file.seek(0, os.SEEK_END)
        while offset < end:
            self._file.seek(offset)  # The caller may have added a piece meanwhile.
            line = self._file.readline()
            match _value(line):
                case [str() | int() as key, piece]:
                    yield offset, key, piece
            offset += len(line) or end

    def _write(self, data: bytes) -> None:
        with write_errors(self.path):
            self._file.seek(0, os.SEEK_END)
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
                case {"version": int(version)} if version > VERSION:
                    raise InputError(f"{path} has format version {version}, and this Zermelo reads up to {VERSION}")
                case {"depends_on": dict(saved)}:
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
