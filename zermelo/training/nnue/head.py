"""The network's dense head, forward and backward: from the first hidden sums to the output, as in kernel_loops.h."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.eval.nnue.file import FIRST_HIDDEN, SECOND_HIDDEN

Floats = NDArray[np.float32]

SHAPES = ((FIRST_HIDDEN,), (2 * FIRST_HIDDEN, SECOND_HIDDEN), (SECOND_HIDDEN,), (SECOND_HIDDEN,), (1,))
# The engine's integer for 1.0, in each of those.
SCALES = (1 << 13, 1 << 12, 1 << 22, 1 << 12, 1 << 22)
SIZE = -(-sum(map(math.prod, SHAPES)) // 64) * 64  # whole rows for the optimiser
STORED = np.dtype(  # `Head`, in kernels.h
    [
        ("before", "<i4", FIRST_HIDDEN),
        ("second_weights", "<i2", (FIRST_HIDDEN, SECOND_HIDDEN, 2)),
        ("after", "<i4", 2 * SECOND_HIDDEN + 16),
    ]
)


class Head(NamedTuple):
    """One output bucket's weights, or anything of their shape, as views of one row of numbers."""

    first_biases: Floats
    second_weights: Floats
    second_biases: Floats
    output_weights: Floats
    output_bias: Floats

    @classmethod
    def of(cls, numbers: Floats) -> "Head":
        parts = np.split(numbers, np.cumsum([math.prod(shape) for shape in SHAPES]))
        return cls(*(part.reshape(shape) for part, shape in zip(parts, SHAPES, strict=False)))

    def forward(self, sums: Floats) -> tuple[Floats, Callable[[Floats, "Head"], Floats]]:
        """The outputs, and the backward pass: it returns the gradient of `sums`, and adds up that of the weights."""
        sums = sums + self.first_biases
        bounded = sums.clip(-1, 1)
        first = np.hstack([np.maximum(bounded, 0), bounded * bounded])
        second_sums = first @ self.second_weights + self.second_biases
        second = second_sums.clip(0, 1)

        def backward(by_output: Floats, gradient: Head) -> Floats:
            by_second = np.outer(by_output, self.output_weights)
            by_second *= second == second_sums
            by_clipped, by_squared = (by_second @ part.T for part in np.split(self.second_weights, 2))
            by_sums: Floats = (by_clipped * (sums > 0) + 2 * by_squared * bounded) * (sums == bounded)
            by_sums[:, 0] += by_output
            ones = np.ones_like(by_output)
            found = ones @ by_sums, first.T @ by_second, ones @ by_second, by_output @ second, by_output.sum()
            for total, part in zip(gradient, found, strict=True):
                total += part
            return by_sums

        return second @ self.output_weights + self.output_bias + sums[:, 0], backward


def scales() -> Floats:
    numbers = np.ones(SIZE, np.float32)
    for part, scale in zip(Head.of(numbers), SCALES, strict=True):
        part[...] = scale
    return numbers


def encode_heads(heads: Floats) -> bytes:
    stored = np.empty(len(heads), STORED)
    before, weights, after = np.split(np.rint(heads * scales()), np.cumsum([FIRST_HIDDEN, math.prod(SHAPES[1])]), 1)
    stored["before"], stored["after"] = before, after[:, : STORED["after"].shape[0]]
    stored["second_weights"] = np.moveaxis(weights.reshape(-1, 2, FIRST_HIDDEN, SECOND_HIDDEN), 1, 3)
    return stored.tobytes()


def decode_heads(data: bytes) -> Floats:
    stored = np.frombuffer(data, STORED)
    weights = np.moveaxis(stored["second_weights"], 3, 1).reshape(len(stored), -1)
    numbers = np.hstack([stored["before"], weights, stored["after"]], dtype=np.float32)
    return np.divide(np.pad(numbers, [(0, 0), (0, SIZE - numbers.shape[1])]), scales(), dtype=np.float32)


def fresh_head(random: np.random.Generator) -> Floats:
    """Its output weights are zero, so at first it only passes on the first sum."""
    numbers = np.zeros(SIZE, np.float32)
    head = Head.of(numbers)
    head.first_biases[1:] = head.second_biases[:] = 0.2
    head.second_weights[:] = random.normal(0, (2 * FIRST_HIDDEN) ** -0.5, head.second_weights.shape)
    return numbers
