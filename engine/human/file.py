"""The model's file: a header, its calibration, its matrices, and its repertoire.

A row of a matrix is a 32-bit scale and 8-bit multiples of it.
"""

import os
import struct
from typing import NamedTuple

from engine.errors import InputError
from engine.files import BinaryFormat, Contents, text_of
from engine.human._features import MOVE_FEATURES, POSITION_FEATURES
from engine.human.repertoire import ENTRY

CREDIT_BYTES = 230
# The header holds three widths, the lowest and highest rating learnt, and a credit.
FORMAT = BinaryFormat("model of people", b"ZERMHUMN", 2, struct.Struct(f"<5H{CREDIT_BYTES}s"))
CALIBRATION = struct.Struct("<5f")  # a weight for each of `calibration.Terms`; version 1 has none
UNCALIBRATED = (0.0,) * 5
WIDTH_STEP = 64
MAX_WIDTH = 512
RATING_FEATURES = 4
HIGHEST_RATING = 4000  # anything above is no rating


class Widths(NamedTuple):
    position: int
    move: int
    hidden: int

    def shapes(self) -> dict[str, tuple[int, int]]:
        """The rows and columns of each matrix, in the file's order."""
        return {
            "rating": (RATING_FEATURES, self.position),
            "position": (POSITION_FEATURES, self.position),
            "shift": (self.position, self.move),
            "gate": (self.position, self.move),
            "move": (MOVE_FEATURES, self.move),
            "hidden": (self.move, self.hidden),
            "hidden_bias": (1, self.hidden),
            "output": (1, self.hidden),
        }

    def weights_size(self) -> int:
        return sum(rows * (4 + columns) for rows, columns in self.shapes().values())


class ModelFile(NamedTuple):
    widths: Widths
    ratings: tuple[int, int]
    credit: str
    weights: bytes
    repertoire: bytes = b""
    calibration: tuple[float, ...] = UNCALIBRATED

    def encode(self) -> bytes:
        body = CALIBRATION.pack(*self.calibration) + self.weights + self.repertoire
        return FORMAT.encode((*self.widths, *self.ratings, self.credit.encode()), body)


def rating_features(rating: float) -> tuple[float, ...]:
    lead = (rating - 1600) / 500
    return 1.0, lead, lead * lead / 2, abs(lead)


def read_model(path: str | os.PathLike[str]) -> ModelFile:
    """Read a model, or raise an `InputError` that says why this file is not a whole one."""
    version, (*sizes, lowest, highest, credit), body = FORMAT.read(path, _check_sizes)
    widths = Widths(*sizes)
    start = _calibration_size(version)
    end = start + widths.weights_size()
    calibration = CALIBRATION.unpack_from(body) if start else UNCALIBRATED
    return ModelFile(widths, (lowest, highest), text_of(credit), bytes(body[start:end]), bytes(body[end:]), calibration)


def _calibration_size(version: int) -> int:
    return CALIBRATION.size if version > 1 else 0


def _check_sizes(contents: Contents) -> None:
    widths = Widths(*contents.fields[:3])
    rest = len(contents.body) - _calibration_size(contents.version) - widths.weights_size()
    if any(width % WIDTH_STEP or not 0 < width <= MAX_WIDTH for width in widths) or rest < 0 or rest % ENTRY.size:
        raise InputError("it is damaged or cut short: its header does not describe its weights")
