"""The loss that both evaluations are fitted by: the squared error between the squashed score and the squashed label."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# An output of 1.0 stands for this many of the teacher's centipawns.
LABEL_SCALE = 160
# A sigmoid is flat where the game is decided. A share of a wider one keeps a slope toward more material there.
WIDE_SHARE = 0.25
WIDE_FACTOR = 3.0


def squash(outputs: Floats) -> tuple[Floats, Floats]:
    """Outputs as numbers between 0 and 1, and the slope at each."""
    narrow, wide = (0.5 + 0.5 * np.tanh(outputs / (2 * factor)) for factor in (1, WIDE_FACTOR))
    slope = (1 - WIDE_SHARE) * narrow * (1 - narrow) + WIDE_SHARE / WIDE_FACTOR * wide * (1 - wide)
    return (1 - WIDE_SHARE) * narrow + WIDE_SHARE * wide, slope


def errors_and_gradients(outputs: Floats, labels: NDArray[np.int16]) -> tuple[Floats, Floats]:
    squashed, gradients = squash(outputs)
    return squashed - squash(labels.astype(outputs.dtype) / LABEL_SCALE)[0], gradients


def mean_loss(outputs: Floats, records: NDArray[np.void]) -> float:
    return float(np.mean(np.square(errors_and_gradients(outputs, records["score"])[0]), dtype=np.float64))
