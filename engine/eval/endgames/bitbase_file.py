"""The file of solved endings, which tools/generate/bitbases.py writes: an index, and blocks compressed one by one."""

import os
import struct
import zlib
from collections.abc import Mapping

from engine.files import BinaryFormat

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "endings.bitbases")
FORMAT = BinaryFormat("bitbase file", b"ZERMBITB", 1, struct.Struct("<I"))  # the header is the number of blocks
INDEX_ENTRY = struct.Struct("<4BI")  # a block's key, and its compressed size

Key = tuple[int, int, int, int]  # the two pieces, the first one's square, and the kind of block: see _bitbases.pyx


def encode_bitbases(blocks: Mapping[Key, bytes]) -> bytes:
    compressed = {key: zlib.compress(block, 8) for key, block in sorted(blocks.items())}
    index = b"".join(INDEX_ENTRY.pack(*key, len(block)) for key, block in compressed.items())
    return FORMAT.encode((len(blocks),), index + b"".join(compressed.values()))


def read_bitbases(path: str | os.PathLike[str] = DEFAULT_PATH) -> dict[Key, memoryview]:
    """The blocks, still compressed. A block that is left out holds only zeros."""
    _, (count,), body = FORMAT.read(path)
    blocks, start = {}, count * INDEX_ENTRY.size
    for anchor, second, square, kind, size in INDEX_ENTRY.iter_unpack(body[:start]):
        blocks[anchor, second, square, kind] = body[start : start + size]
        start += size
    return blocks
