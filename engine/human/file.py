"""The model's file: a header, its matrices, and its repertoire. A row is a 32-bit scale and 8-bit multiples of it."""

import os
import struct
import zlib
from typing import NamedTuple

from engine.errors import InputError, refuse_unless_regular
from engine.human._inputs import MOVE_INPUTS, POSITION_INPUTS
from engine.human.repertoire import ENTRY

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "default.human")
MAGIC = b"ZERMHUMN"
VERSION = 1
PREFIX = struct.Struct("<8sII")  # magic, version, and the CRC-32 of all that follows
CREDIT_BYTES = 230
HEADER = struct.Struct(f"<5H{CREDIT_BYTES}s")  # three widths, the lowest and highest rating learnt, and a credit
WIDTH_STEP = 64
MAX_WIDTH = 512
MOST_ENTRIES = 50_000  # in the repertoire
RATING_TERMS = 4
HIGHEST_RATING = 4000  # anything above is no rating


class Widths(NamedTuple):
    position: int
    move: int
    hidden: int

    def shapes(self) -> dict[str, tuple[int, int]]:
        """The rows and columns of each matrix, in the file's order."""
        return {
            "rating": (RATING_TERMS, self.position),
            "position": (POSITION_INPUTS, self.position),
            "shift": (self.position, self.move),
            "gate": (self.position, self.move),
            "move": (MOVE_INPUTS, self.move),
            "hidden": (self.move, self.hidden),
            "hidden_bias": (1, self.hidden),
            "output": (1, self.hidden),
        }


class ModelFile(NamedTuple):
    widths: Widths
    ratings: tuple[int, int]
    credit: str
    weights: bytes
    repertoire: bytes = b""

    def encode(self) -> bytes:
        checked = HEADER.pack(*self.widths, *self.ratings, self.credit.encode()) + self.weights + self.repertoire
        return PREFIX.pack(MAGIC, VERSION, zlib.crc32(checked)) + checked


def rating_terms(rating: float) -> tuple[float, ...]:
    """How a rating enters the model."""
    lead = (rating - 1600) / 500
    return 1.0, lead, lead * lead / 2, abs(lead)


def read_model(path: str | os.PathLike[str]) -> ModelFile:
    """Read a model, or raise an `InputError` that says why this file is not a whole one."""
    try:
        refuse_unless_regular(path)
        with open(path, "rb") as file:
            checksum = _check_prefix(file.read(PREFIX.size))
            most_weights = _weights_size(Widths(MAX_WIDTH, MAX_WIDTH, MAX_WIDTH))
            checked = file.read(HEADER.size + most_weights + MOST_ENTRIES * ENTRY.size)
        if zlib.crc32(checked) != checksum or len(checked) < HEADER.size:
            raise InputError("it is damaged or cut short: its checksum does not match")
        *sizes, lowest, highest, credit = HEADER.unpack_from(checked)
        widths = Widths(*sizes)
        end = HEADER.size + _weights_size(widths)
        weights, repertoire = checked[HEADER.size : end], checked[end:]
        if any(width % WIDTH_STEP or not 0 < width <= MAX_WIDTH for width in widths) or (
            len(checked) < end or len(repertoire) % ENTRY.size
        ):
            raise InputError("it is damaged: its header does not describe its weights")
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot load the model of people {os.fspath(path)}: {cause}") from None
    return ModelFile(widths, (lowest, highest), credit.rstrip(b"\0").decode(errors="replace"), weights, repertoire)


def _weights_size(widths: Widths) -> int:
    return sum(rows * (4 + columns) for rows, columns in widths.shapes().values())


def _check_prefix(prefix: bytes) -> int:
    if len(prefix) < PREFIX.size or not prefix.startswith(MAGIC):
        raise InputError("it is not a file that `zermelo train human` wrote" if prefix else "it is empty")
    _, version, checksum = PREFIX.unpack(prefix)
    if version != VERSION:
        raise InputError(f"it has format version {version}, and this Zermelo reads {VERSION}")
    return int(checksum)
