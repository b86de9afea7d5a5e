"""Reads the network files of Stockfish 15.1 to 17.1, and puts their weights in the order of our own inputs."""

import hashlib
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError, loading
from engine.eval.nnue.file import FIRST_HIDDEN, MAX_WIDTH, OUTPUT_BUCKETS, SECOND_HIDDEN, WIDTH_STEP
from zermelo.training.datagen._stockfish_network import decode_leb128

SUFFIX = ".nnue"
VERSION = 0x7AF32F20
INPUTS_HASH = 0x7F234CB8  # of HalfKAv2_hm. The file gives it exclusive-ored with twice the width.
COMPRESSED = b"COMPRESSED_LEB128"
PLANES = 11  # both kings share one
ROWS = 32 * PLANES * 64
LARGEST_FILE = 1 << 28


class StockfishFile(NamedTuple):
    name: str
    inputs: NDArray[np.int16]  # our inputs' rows, and then the biases
    material: NDArray[np.int32]  # this and the rest are by output bucket
    first_biases: NDArray[np.int32]
    first_hidden: NDArray[np.int8]
    second_biases: NDArray[np.int32]
    second_weights: NDArray[np.int16]
    output_biases: NDArray[np.int32]
    output_weights: NDArray[np.int32]


class _Numbers:
    def __init__(self, data: bytes) -> None:
        self.rest = memoryview(data)

    def plain(self, kind: str, *shape: int) -> NDArray[Any]:
        size = math.prod(shape) * np.dtype(kind).itemsize
        if size > len(self.rest):
            raise InputError("it is cut short")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return np.frombuffer(taken, kind).reshape(shape)

    def word(self) -> int:
        return int(self.plain("<u4"))

    def block(self, kind: str, *shape: int) -> NDArray[Any]:
        """The first layer's numbers, which are compressed from Stockfish 16 on."""
        if self.rest[: len(COMPRESSED)] != COMPRESSED:
            return self.plain(kind, *shape)
        self.rest = self.rest[len(COMPRESSED) :]
        numbers = np.empty(math.prod(shape), np.int32)
        if not decode_leb128(self.plain("u1", self.word()), numbers):
            raise InputError("it is damaged: a compressed block has the wrong length")
        return numbers.astype(kind).reshape(shape)


def read_stockfish_network(path: Path) -> StockfishFile:
    with loading("teacher", path):
        if path.stat().st_size > LARGEST_FILE:
            raise InputError("it is larger than any network of Stockfish 15.1 to 17.1")
        return _parse(path.read_bytes())


def _parse(data: bytes) -> StockfishFile:
    numbers = _Numbers(data)
    if numbers.word() != VERSION:
        raise InputError("it is not a network of Stockfish 15.1 to 17.1")
    numbers.word()
    numbers.plain("u1", numbers.word())  # a description
    width = (numbers.word() ^ INPUTS_HASH) // 2
    if width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
        raise InputError("its inputs are not those of Stockfish 15.1 to 17.1")
    biases, weights = numbers.block("<i2", 1, width), numbers.block("<i2", ROWS, width)
    material = numbers.block("<i4", ROWS, OUTPUT_BUCKETS)
    layers = map(np.stack, zip(*(_later_layers(numbers, width) for _ in range(OUTPUT_BUCKETS)), strict=True))
    if numbers.rest:
        raise InputError("its later layers are not those of Stockfish 15.1 to 17.1")
    rows = _rows_of_our_inputs()
    inputs = np.concatenate([weights[rows], biases])
    inputs *= 2  # the file's 1.0 is 127, and our kernels' is 254
    name = f"Stockfish's nn-{hashlib.sha256(data).hexdigest()[:12]}{SUFFIX}"  # as Stockfish names its networks
    return StockfishFile(name, inputs, np.ascontiguousarray(material[rows].T), *layers)


def _later_layers(numbers: _Numbers, width: int) -> tuple[NDArray[Any], ...]:
    numbers.word()
    return (
        numbers.plain("<i4", FIRST_HIDDEN),
        numbers.plain("i1", FIRST_HIDDEN, width // 4, 4).swapaxes(0, 1),
        numbers.plain("<i4", SECOND_HIDDEN),
        numbers.plain("i1", SECOND_HIDDEN, 2 * FIRST_HIDDEN).astype(np.int16),
        numbers.plain("<i4"),
        numbers.plain("i1", SECOND_HIDDEN).astype(np.int32),
    )


def _rows_of_our_inputs() -> NDArray[np.intp]:
    """Stockfish mirrors the king onto files e to h, where we take a to d, and counts its ranks from the far side."""
    rank, file, piece, square = np.indices((8, 4, 12, 64)).reshape(4, -1)
    return np.asarray((((7 - rank) * 4 + file) * PLANES + np.minimum(piece, PLANES - 1)) * 64 + (square ^ 7))
