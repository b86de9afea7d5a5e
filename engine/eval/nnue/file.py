"""The network's file: a header, then its integers in the order that the engine uses them, little-endian."""

import os
import struct
import zlib

from engine.errors import InputError, refuse_unless_regular

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "default.nnue")
MAGIC = b"ZERMNNUE"
VERSION = 2
# Magic, version, CRC-32 of all that follows it, width, the king bucket of each of the king's 32 squares, and a credit.
HEADER = struct.Struct("<8sIII32s140s")
CHECKED_FROM = 16

INPUTS = 768
OUTPUT_BUCKETS = 8
WIDTH_STEP = 128
MAX_WIDTH = 4096
MAX_KING_BUCKETS = 32
SCORE_SCALE = 400  # the score for an output of 1.0
FIRST_HIDDEN = 16
SECOND_HIDDEN = 32
HEAD_BYTES = 4 * (FIRST_HIDDEN + (FIRST_HIDDEN + 2) * SECOND_HIDDEN + 16)  # `Head`, in kernels.h


class NetworkFile:
    """`weights` holds the 16-bit input weights and biases, and then the later layers for each output bucket."""

    def __init__(self, width: int, king_buckets: bytes, credit: str, weights: bytes, version: int = VERSION) -> None:
        self.width = width
        self.king_buckets = king_buckets
        self.credit = credit
        self.weights = weights
        self.version = version

    def encode(self) -> bytes:
        checked = HEADER.pack(MAGIC, 0, 0, self.width, self.king_buckets, self.credit.encode())[CHECKED_FROM:]
        return MAGIC + struct.pack("<II", self.version, zlib.crc32(checked + self.weights)) + checked + self.weights


def weights_size(version: int, width: int, king_buckets: bytes) -> int:
    later_layers = 4 * width + 4 if version == 1 else FIRST_HIDDEN * width + HEAD_BYTES
    return 2 * width * ((max(king_buckets) + 1) * INPUTS + 1) + OUTPUT_BUCKETS * later_layers


def read_network(path: str | os.PathLike[str]) -> NetworkFile:
    """Read a network, or raise an `InputError` that says why this file is not a whole one."""
    try:
        refuse_unless_regular(path)
        with open(path, "rb") as file:
            header = file.read(HEADER.size)
            version, checksum, width, king_buckets, credit = _check_header(header)
            size = weights_size(version, width, king_buckets)
            weights = file.read(size + 1)
        if len(weights) != size:
            raise InputError(f"it is {'cut short' if len(weights) < size else 'too long'} for a width of {width}")
        if zlib.crc32(weights, zlib.crc32(header[CHECKED_FROM:])) != checksum:
            raise InputError("it is damaged: its checksum does not match")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot load the network {os.fspath(path)}: {cause}") from None
    return NetworkFile(width, king_buckets, credit.rstrip(b"\0").decode(errors="replace"), weights, version)


def _check_header(header: bytes) -> tuple[int, int, int, bytes, bytes]:
    if not header:
        raise InputError("it is empty")
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise InputError("it is not one of Zermelo's networks, and those of other engines do not fit")
    if len(header) < HEADER.size:
        raise InputError("it is cut short in its header")
    _, version, checksum, width, king_buckets, credit = HEADER.unpack(header)
    if not 1 <= version <= VERSION:
        raise InputError(f"it has format version {version}, and this Zermelo reads up to {VERSION}")
    if width % WIDTH_STEP or not 0 < width <= MAX_WIDTH or max(king_buckets) >= MAX_KING_BUCKETS:
        raise InputError("it is damaged: its header describes no network")
    return version, checksum, width, king_buckets, credit
