"""Training data on disk: a folder of shards, each a header, a record of how it was made, and 32-byte positions."""

import json
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.files import BinaryFormat, Contents, text_of
from zermelo.jobs.dependencies import Dependencies

SUFFIX = ".shard"
# The count of positions, the seed, the teacher's `go` command and its name.
FORMAT = BinaryFormat("shard", b"ZERMDATA", 2, struct.Struct("<QQ32s64s"), checks_header=False)
RECORD = np.dtype([("occupied", "<u8"), ("pieces", "u1", 16), ("score", "<i2"), ("reserved", "<u2"), ("game", "<u4")])
LENGTH_BYTES = 8


class Shard(NamedTuple):
    go: str
    teacher: str
    depends_on: Dependencies | None  # version 1 does not say
    checksum: int
    records: NDArray[np.void]


def shard_path(folder: Path, seed: int) -> Path:
    return folder / f"{seed:08d}{SUFFIX}"


def encode_shard(records: bytes, seed: int, go: str, teacher: str, depends_on: Dependencies | None = None) -> bytes:
    text = json.dumps(depends_on).encode()
    text += b" " * (-(LENGTH_BYTES + len(text)) % RECORD.itemsize)
    fields = len(records) // RECORD.itemsize, seed, go.encode(), teacher.encode()
    return FORMAT.encode(fields, len(text).to_bytes(LENGTH_BYTES, "little") + text + records)


def read_shard(path: Path) -> Shard:
    """Check a shard and map it into memory, or raise an `InputError` that says what is wrong with it."""
    contents = FORMAT.read(path, _check_size)
    _, _, go, teacher = contents.fields
    start = _first_record(contents)
    depends_on = json.loads(bytes(contents.body[LENGTH_BYTES:start])) if start else None
    records = np.frombuffer(contents.body[start:], RECORD)
    return Shard(text_of(go), text_of(teacher), depends_on, contents.checksum, records)


def _first_record(contents: Contents) -> int:
    return 0 if contents.version == 1 else LENGTH_BYTES + int.from_bytes(contents.body[:LENGTH_BYTES], "little")


def _check_size(contents: Contents) -> None:
    count, size = contents.fields[0], max(0, len(contents.body) - _first_record(contents))
    if not count or size != count * RECORD.itemsize:
        raise InputError(f"it is damaged: it holds {size // RECORD.itemsize:,} positions of {count:,}")
