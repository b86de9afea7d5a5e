"""The model's file: a header, its matrices, and its repertoire. A row is a 32-bit scale and 8-bit multiples of it."""

import os
import struct
from typing import NamedTuple

from engine.errors import InputError
from engine.files import BinaryFormat, Contents, text_of
from engine.human._features import MOVE_FEATURES, POSITION_FEATURES
from engine.human.repertoire import ENTRY

CREDIT_BYTES = 230
# The header holds three widths, the lowest and highest rating learnt, and a credit.
FORMAT = BinaryFormat("model of people", b"ZERMHUMN", 1, struct.Struct(f"<5H{CREDIT_BYTES}s"))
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

    def encode(self) -> bytes:
        return FORMAT.encode((*self.widths, *self.ratings, self.credit.encode()), self.weights + self.repertoire)


def rating_features(rating: float) -> tuple[float, ...]:
    lead = (rating - 1600) / 500
    return 1.0, lead, lead * lead / 2, abs(lead)


def read_model(path: str | os.PathLike[str]) -> ModelFile:
    """Read a model, or raise an `InputError` that says why this file is not a whole one."""
    _, (*sizes, lowest, highest, credit), body = FORMAT.read(path, _check_sizes)
    widths = Widths(*sizes)
    end = widths.weights_size()
    return ModelFile(widths, (lowest, highest), text_of(credit), bytes(body[:end]), bytes(body[end:]))


def _check_sizes(contents: Contents) -> None:
    widths = Widths(*contents.fields[:3])
    rest = len(contents.body) - widths.weights_size()
    if any(width % WIDTH_STEP or not 0 < width <= MAX_WIDTH for width in widths) or rest < 0 or rest % ENTRY.size:
        raise InputError("it is damaged or cut short: its header does not describe its weights")
