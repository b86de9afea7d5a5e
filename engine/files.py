"""The frame of our binary files: eight bytes that name the format, its version, a CRC-32, a header and a body."""

import mmap
import os
import struct
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from engine.errors import InputError, check_version, loading

PREFIX = struct.Struct("<8sII")


class Contents(NamedTuple):
    version: int
    fields: tuple[Any, ...]  # of the header
    body: memoryview  # mapped, so the file stays open for as long as this is kept

    @property
    def checksum(self) -> int:
        return int(PREFIX.unpack_from(self.body.obj)[2])


class BinaryFormat(NamedTuple):
    noun: str
    magic: bytes
    version: int  # the one that is written; all earlier ones are read
    header: struct.Struct
    checks_header: bool = True  # whether the checksum covers the header as well as the body

    def encode(self, fields: tuple[Any, ...], body: bytes | bytearray, version: int | None = None) -> bytes:
        header = self.header.pack(*fields)
        return PREFIX.pack(self.magic, version or self.version, self._checksum(header, body)) + header + body

    def read(self, path: str | os.PathLike[str], check: Callable[[Contents], object] = bool) -> Contents:
        """Raises an `InputError` that names the file and the cause.

        `check` may raise one for a header that does not fit its body. It runs before the checksum, which reads all.
        """
        start = PREFIX.size + self.header.size
        with loading(self.noun, path), open(path, "rb") as file:
            front = file.read(start)
            version, checksum = self._read_prefix(front)
            body = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[start:]
            contents = Contents(version, self.header.unpack_from(front, PREFIX.size), body)
            check(contents)
            if self._checksum(front[PREFIX.size :], body) != checksum:
                raise InputError("it is damaged or cut short: its checksum does not match")
        return contents

    def _read_prefix(self, front: bytes) -> tuple[int, int]:
        if not front:
            raise InputError("it is empty")
        if not self.magic.startswith(front[: len(self.magic)]):
            raise InputError(f"it is not a {self.noun} of Zermelo's")
        if len(front) < PREFIX.size + self.header.size:
            raise InputError("it is cut short in its header")
        _, version, checksum = PREFIX.unpack_from(front)
        check_version("it", version, self.version)
        return version, checksum

    def _checksum(self, header: bytes, body: bytes | bytearray | memoryview) -> int:
        return zlib.crc32(body, zlib.crc32(header) if self.checks_header else 0)


def text_of(field: bytes) -> str:
    """A header's text, which is padded with zeros."""
    return field.rstrip(b"\0").decode(errors="replace")


def split_path(path: str) -> list[str]:
    """The folders of an option such as SyzygyPath. The system's separator parts them, or a semicolon on any system."""
    parts = [path] if os.path.exists(os.path.expanduser(path)) else path.replace(";", os.pathsep).split(os.pathsep)
    return [os.path.expanduser(folder) for part in parts if (folder := part.strip().strip('"'))]


def file_stamp(path: str) -> tuple[int, int, bytes] | None:
    """A value that changes when the file or folder does. The checksum is in it, since two writes can share a time."""
    try:
        status = os.stat(path)
        if not os.path.isfile(path):
            return status.st_size, status.st_mtime_ns, b""
        with open(path, "rb") as file:
            return status.st_size, status.st_mtime_ns, file.read(PREFIX.size)
    except (OSError, ValueError):
        return None  # Whoever loads the file reports the cause.
