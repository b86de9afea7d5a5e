"""The network as the trainer holds it, in floats, and its conversion to and from the engine's integers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.network.file import INPUT_SCALE, INPUTS, MAX_WIDTH, OUTPUT_BUCKETS, OUTPUT_SCALE, WIDTH_STEP, NetworkFile
from zermelo.training._layers import TILE_COLUMNS, aligned_zeros

# The region of each of the king's squares, from a1 to d8 with the board mirrored, by the number of regions.
REGIONS = {
    1: bytes(32),
    4: bytes([0, 0, 1, 1] + [2] * 4 + [3] * 24),
    8: bytes([0, 1, 2, 3] + [4, 4, 5, 5] + [6] * 8 + [7] * 16),
}
OUTPUT_ROWS = 2 * OUTPUT_BUCKETS
BIAS_SCALE = INPUT_SCALE * INPUT_SCALE * OUTPUT_SCALE
FIRST_INPUT_SPREAD = 0.05


@dataclass
class Model:
    regions: bytes
    # [tile][row][column]. The rows are each region's inputs, the biases, and then each output bucket's two sides.
    weights: NDArray[np.float32]
    output_biases: NDArray[np.float32]

    @classmethod
    def of_rows(cls, regions: bytes, rows: NDArray[np.floating], output_biases: NDArray[np.floating]) -> Self:
        weights = aligned_zeros(rows.shape[1] // TILE_COLUMNS, len(rows), TILE_COLUMNS)
        weights[:] = rows.reshape(len(rows), -1, TILE_COLUMNS).swapaxes(0, 1)
        return cls(regions, weights, output_biases.astype(np.float32))

    @classmethod
    def random(cls, width: int, region_count: int, seed: int) -> Self:
        """All regions start alike, and so do all buckets."""
        if width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
            raise InputError(f"a width is a multiple of {WIDTH_STEP} up to {MAX_WIDTH}, not {width}")
        if region_count not in REGIONS:
            raise InputError(f"the number of regions is one of {', '.join(map(str, REGIONS))}, not {region_count}")
        random = np.random.default_rng(seed)
        inputs = np.tile(random.normal(0, FIRST_INPUT_SPREAD, (INPUTS, width)), (region_count, 1))
        outputs = np.tile(random.normal(0, (2 * width) ** -0.5, (2, width)), (OUTPUT_BUCKETS, 1))
        return cls.of_rows(
            REGIONS[region_count], np.vstack([inputs, np.zeros(width), outputs]), np.zeros(OUTPUT_BUCKETS)
        )

    @classmethod
    def of_file(cls, file: NetworkFile) -> Self:
        biases = np.frombuffer(file.weights[-4 * OUTPUT_BUCKETS :], "<i4")
        rows = np.frombuffer(file.weights[: -4 * OUTPUT_BUCKETS], "<i2").reshape(-1, file.width)
        return cls.of_rows(file.regions, rows / _row_scales(len(rows)), biases / BIAS_SCALE)

    @property
    def rows(self) -> NDArray[np.float32]:
        """A copy of the weights as one matrix."""
        return self.weights.swapaxes(0, 1).reshape(self.weights.shape[1], -1)

    def to_file(self, credit: str) -> NetworkFile:
        rows = self.rows
        integers = np.rint(rows * _row_scales(len(rows))).astype("<i2").tobytes()
        biases = np.rint(self.output_biases * BIAS_SCALE).astype("<i4").tobytes()
        return NetworkFile(rows.shape[1], self.regions, credit, integers + biases)


def _row_scales(count: int) -> NDArray[np.int_]:
    return np.repeat([INPUT_SCALE, OUTPUT_SCALE], [count - OUTPUT_ROWS, OUTPUT_ROWS])[:, None]
