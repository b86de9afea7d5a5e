"""The network's file: a header, then its integers in the order that the engine uses them, little-endian."""

import os
import struct
import zlib
from typing import NamedTuple

from engine.errors import InputError
from engine.files import BinaryFormat, Contents, text_of

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "default.nnue")
VERSION = 3
# The width, the threat width (zero before version 3), the king bucket of each of the king's 32 squares, and a credit.
FORMAT = BinaryFormat("network", b"ZERMNNUE", VERSION, struct.Struct("<HH32s140s"))

INPUTS = 768
THREAT_INPUTS = 8608  # as threats.pxd counts them
OUTPUT_BUCKETS = 8
WIDTH_STEP = 128
MAX_WIDTH = 4096
MAX_KING_BUCKETS = 32
SCORE_SCALE = 400  # the score for an output of 1.0
FIRST_HIDDEN = 16
SECOND_HIDDEN = 32
HEAD_BYTES = 4 * (FIRST_HIDDEN + (FIRST_HIDDEN + 2) * SECOND_HIDDEN + 16)  # `Head`, in kernels.h


class NetworkFile(NamedTuple):
    width: int
    king_buckets: bytes
    credit: str
    weights: bytes  # the input weights and biases, the later layers for each output bucket, and the threats' weights
    version: int = VERSION
    threat_width: int = 0  # how many of an accumulator's sums the threat inputs reach

    def encode(self) -> bytes:
        fields = self.width, self.threat_width, self.king_buckets, self.credit.encode()
        return FORMAT.encode(fields, self.weights, self.version)

    def identity(self) -> str:
        """For the record of what a run depends on."""
        return f"a width of {self.width} with checksum {zlib.crc32(self.weights):08x}"


def weights_size(version: int, width: int, king_buckets: bytes, threat_width: int = 0) -> int:
    later_layers = 4 * width + 4 if version == 1 else FIRST_HIDDEN * width + HEAD_BYTES
    inputs = 2 * width * ((max(king_buckets) + 1) * INPUTS + 1)
    return inputs + OUTPUT_BUCKETS * later_layers + THREAT_INPUTS * threat_width


def read_network(path: str | os.PathLike[str]) -> NetworkFile:
    """Read a network, or raise an `InputError` that says why this file is not a whole one."""
    version, (width, threat_width, king_buckets, credit), weights = FORMAT.read(path, _check_shape)
    return NetworkFile(width, king_buckets, text_of(credit), bytes(weights), version, threat_width)


def _check_shape(contents: Contents) -> None:
    version, (width, threat_width, king_buckets, _), weights = contents
    if (
        width not in range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP)
        or threat_width not in range(0, width + 1 if version >= 3 else 1, WIDTH_STEP)
        or max(king_buckets) >= MAX_KING_BUCKETS
    ):
        raise InputError("it is damaged: its header describes no network")
    if excess := len(weights) - weights_size(version, width, king_buckets, threat_width):
        raise InputError(f"it is {'too long' if excess > 0 else 'cut short'} for a width of {width}")
