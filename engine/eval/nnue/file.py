"""The network's file: a header, then its integers in the order that the engine uses them, little-endian."""

import os
import struct
import zlib
from typing import NamedTuple

from engine.errors import InputError
from engine.files import BinaryFormat, Contents, text_of

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "default.nnue")
VERSION = 3
# The width; the threat width in steps and the weight step, both zero before version 3; the king bucket of each of the
# king's 32 squares; and a credit.
FORMAT = BinaryFormat("network", b"ZERMNNUE", VERSION, struct.Struct("<HBB32s140s"))

INPUTS = 768
THREAT_INPUTS = 8608  # as threats.pxd counts them
OUTPUT_BUCKETS = 8
WIDTH_STEP = 128
MAX_WIDTH = 4096
KING_SQUARES = 32  # on a mirrored board, and so the most king buckets
MAX_WEIGHT_STEP = 4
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
    weight_step: int = 0  # what 1 stands for in the pieces' weights, which then have 8 bits; or 0 if they have 16

    def encode(self) -> bytes:
        fields = self.width, self.threat_width // WIDTH_STEP, self.weight_step, self.king_buckets, self.credit.encode()
        return FORMAT.encode(fields, self.weights, self.version)

    def identity(self) -> str:
        """For the record of what a run depends on."""
        return f"a width of {self.width} with checksum {zlib.crc32(self.weights):08x}"

    def inputs_size(self) -> int:
        """The bytes of the pieces' weights, which come first."""
        return (max(self.king_buckets) + 1) * INPUTS * self.width * (1 if self.weight_step else 2)

    def weights_size(self) -> int:
        """The bytes that a network of this shape has."""
        later_layers = 4 * self.width + 4 if self.version == 1 else FIRST_HIDDEN * self.width + HEAD_BYTES
        return self.inputs_size() + 2 * self.width + OUTPUT_BUCKETS * later_layers + THREAT_INPUTS * self.threat_width


def read_network(path: str | os.PathLike[str]) -> NetworkFile:
    """Read a network, or raise an `InputError` that says why this file is not a whole one."""
    contents = FORMAT.read(path, _check_shape)
    return _without_weights(contents)._replace(weights=bytes(contents.body))


def _without_weights(contents: Contents) -> NetworkFile:
    width, threat_steps, weight_step, king_buckets, credit = contents.fields
    threat_width = threat_steps * WIDTH_STEP
    return NetworkFile(width, king_buckets, text_of(credit), b"", contents.version, threat_width, weight_step)


def _check_shape(contents: Contents) -> None:
    file = _without_weights(contents)
    if (
        file.width not in range(WIDTH_STEP, MAX_WIDTH + 1, WIDTH_STEP)
        or file.threat_width > file.width
        or file.weight_step > MAX_WEIGHT_STEP
        or (file.version < 3 and (file.threat_width or file.weight_step))
        or max(file.king_buckets) >= KING_SQUARES
    ):
        raise InputError("it is damaged: its header describes no network")
    if excess := len(contents.body) - file.weights_size():
        raise InputError(f"it is {'too long' if excess > 0 else 'cut short'} for a width of {file.width}")
