"""Training data on disk: a folder of shards, each a header and then 32-byte records."""

import os
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError

SUFFIX = ".shard"
MAGIC = b"ZERMDATA"
VERSION = 1
# Magic, version, CRC-32 of the records, their count, the seed, the teacher's `go` command and its name.
HEADER = struct.Struct("<8sIIQQ32s64s")
RECORD = np.dtype([("occupied", "<u8"), ("pieces", "u1", 16), ("score", "<i2"), ("reserved", "<u2"), ("game", "<u4")])


@dataclass(frozen=True)
class Shard:
    path: Path
    seed: int
    go: str
    teacher: str
    records: NDArray[np.void]


def shard_path(folder: Path, seed: int) -> Path:
    return folder / f"{seed:08d}{SUFFIX}"


def encode_shard(records: bytes | bytearray, seed: int, go: str, teacher: str) -> bytes:
    count = len(records) // RECORD.itemsize
    return HEADER.pack(MAGIC, VERSION, zlib.crc32(records), count, seed, go.encode(), teacher.encode()) + records


def read_shard(path: Path) -> Shard:
    """Check a shard and map it into memory, or raise an `InputError` that says what is wrong with it."""
    with path.open("rb") as file:
        header = file.read(HEADER.size)
        size = os.fstat(file.fileno()).st_size
    if not header or not MAGIC.startswith(header[: len(MAGIC)]):
        raise InputError(f"{path}: not a shard of Zermelo's training data")
    if len(header) < HEADER.size:
        raise InputError(f"{path}: the shard is cut off in its header")
    _, version, checksum, count, seed, go, teacher = HEADER.unpack(header)
    if version != VERSION:
        raise InputError(f"{path}: the shard has format version {version}, and this Zermelo reads {VERSION}")
    if not count or size != HEADER.size + count * RECORD.itemsize:
        held = (size - HEADER.size) // RECORD.itemsize
        raise InputError(f"{path}: the shard is damaged: it holds {held:,} positions of {count:,}")
    records = np.memmap(path, RECORD, "r", HEADER.size)
    if zlib.crc32(records.data) != checksum:
        raise InputError(f"{path}: the shard is damaged: its checksum does not match")
    return Shard(path, seed, _text(go), _text(teacher), records)


def _text(field: bytes) -> str:
    return field.rstrip(b"\0").decode(errors="replace")
