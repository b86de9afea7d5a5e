"""A model laid out for learning: its outputs, the gradient of its loss, and AdamW's step. Threads share the tiles."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.eval.nnue.file import FIRST_HIDDEN, INPUTS, OUTPUT_BUCKETS, THREAT_INPUTS
from zermelo.training._adam import take_step
from zermelo.training.datagen.dataset import Records, as_bytes
from zermelo.training.loss import errors_and_gradients, mean_loss
from zermelo.training.nnue._sparse import TILE_PAIRS, Batch, aligned_zeros
from zermelo.training.nnue.head import SIZE, Floats, Head
from zermelo.training.nnue.model import BYTE_LIMIT, HIDDEN_SCALE, INPUT_SCALE, Model
from zermelo.training.nnue.sparsity import Activity
from zermelo.training.optimiser import Optimiser

TILE = 2 * TILE_PAIRS
HIDDEN_ROWS = 2 * OUTPUT_BUCKETS * TILE_PAIRS * FIRST_HIDDEN // TILE
# Positions that go through the head at once: few enough to stay in cache.
HEAD_ROWS = 512


class Moments(NamedTuple):
    """Adam's mean and square for each row of weights, and after those for each row that the buckets share."""

    inputs: Floats
    hidden: Floats
    heads: Floats
    threats: Floats


def tiled_inputs(inputs: np.ndarray) -> np.ndarray:
    """From a model's order to [tile][row][column]."""
    rows, tiles = len(inputs), inputs.shape[2] // TILE_PAIRS
    return inputs.reshape(rows, 2, tiles, TILE_PAIRS).transpose(2, 0, 1, 3).reshape(tiles, rows, TILE)


def untiled_inputs(inputs: Floats) -> Floats:
    tiles, rows, _ = inputs.shape
    return inputs.reshape(tiles, rows, 2, TILE_PAIRS).transpose(1, 2, 0, 3).reshape(rows, 2, tiles * TILE_PAIRS).copy()


def tiled_hidden(hidden: Floats) -> Floats:
    """From a model's order to [tile][output bucket and side][pair][FIRST_HIDDEN]."""
    return hidden.reshape(2 * OUTPUT_BUCKETS, -1, TILE_PAIRS, FIRST_HIDDEN).swapaxes(0, 1)


class Learner:
    def __init__(self, model: Model, batch: int, threads: int) -> None:
        self.king_buckets, self.width, self.weight_step = model.king_buckets, model.width, model.weight_step
        self.inputs, self.hidden = _aligned(tiled_inputs(model.inputs)), _aligned(tiled_hidden(model.hidden))
        self.heads, self.threats = model.heads.copy(), _aligned(tiled_inputs(model.threats))
        tiles, rows, _ = self.inputs.shape
        self.moments = Moments(
            aligned_zeros(np.float32, tiles, rows + INPUTS, 2, TILE),
            aligned_zeros(np.float32, tiles, HIDDEN_ROWS + HIDDEN_ROWS // OUTPUT_BUCKETS, 2, TILE),
            aligned_zeros(np.float32, (OUTPUT_BUCKETS + 1) * SIZE // TILE, 2, TILE),
            aligned_zeros(np.float32, len(self.threats), THREAT_INPUTS, 2, TILE),
        )
        self.head_gradient = np.zeros_like(self.heads)
        self._integers = aligned_zeros(np.int16, tiles, rows + THREAT_INPUTS, TILE)
        self._integers[:, :rows] = tiled_inputs(model.input_integers())
        self._integers[: len(self.threats), rows:] = np.rint(self.threats * INPUT_SCALE)
        self._blas = ThreadpoolController()
        self._size, self._parts = batch, min(threads, tiles)
        self._batch = Batch(model.king_buckets, tiles, len(self.threats), batch, self._parts)
        self._input_gradients = aligned_zeros(np.float32, self._parts, rows + THREAT_INPUTS, TILE)
        self._hidden_gradients = aligned_zeros(np.float32, self._parts, *self.hidden.shape[1:])

    def model(self) -> Model:
        hidden = self.hidden.swapaxes(0, 1).reshape(OUTPUT_BUCKETS, 2, -1, FIRST_HIDDEN).copy()
        inputs, threats = untiled_inputs(self.inputs), untiled_inputs(self.threats)
        return Model(self.king_buckets, inputs, hidden, self.heads.copy(), threats, self.weight_step)

    def outputs(self, records: Records) -> Floats:
        outputs = np.empty(len(records), np.float32)
        for start in range(0, len(records), self._size):
            for bucket, chosen, sums in self._first_sums(records[start : start + self._size]):
                outputs[start + chosen] = Head.of(self.heads[bucket]).forward(sums)[0]
        return outputs

    def loss(self, records: Records) -> float:
        return mean_loss(self.outputs(records), records)

    def activity(self, records: Records) -> Activity:
        self.outputs(records[: self._size])
        active = self._batch.activations_by_tile().reshape(len(self.inputs), -1, 2, TILE_PAIRS)
        return np.hstack([tile[:, 0] * tile[:, 1].astype(np.uint16) >= 512 for tile in active])

    def learn(self, records: Records, use: Callable[[int, Floats, Floats], None]) -> float:
        """Return a batch's summed loss. Add the heads' gradient to `head_gradient`, and have `use` take each tile's."""
        total, by_sums = 0.0, np.empty((len(records), FIRST_HIDDEN), np.float32)
        heads = [
            (Head.of(ours), Head.of(gradient)) for ours, gradient in zip(self.heads, self.head_gradient, strict=True)
        ]
        for bucket, chosen, sums in self._first_sums(records):
            head, gradient = heads[bucket]
            outputs, backward = head.forward(sums)
            errors, by_output = errors_and_gradients(outputs, records["score"][chosen])
            by_sums[chosen] = backward(np.multiply(2 * errors, by_output, dtype=np.float32), gradient)
            total += float(errors @ errors)
        self._batch.give_gradients(by_sums)

        def go_back(part: int, tile: int) -> None:
            by_input, by_hidden = self._input_gradients[part], self._hidden_gradients[part]
            self._batch.backward(part, tile, self._rounded(tile), by_input, by_hidden)
            use(tile, by_input, by_hidden)

        self._each_tile(go_back)
        return total

    def step(self, records: Records, optimiser: Optimiser) -> float:
        """Learn from a batch, and return its mean loss. Each tile moves while its gradient is still in cache."""
        for_threats, step = optimiser._replace(limit=BYTE_LIMIT), self.weight_step
        for_pieces = optimiser._replace(limit=BYTE_LIMIT * step, multiple=step) if step else optimiser

        def step_tile(tile: int, by_input: Floats, by_hidden: Floats) -> None:
            inputs, integers, moments = self.inputs[tile], self._integers[tile], self.moments.inputs[tile]
            biases, shared = len(inputs) - 1, moments[len(inputs) :]
            for how, rows, buckets in (
                (for_pieces, slice(biases), biases // INPUTS),
                (optimiser, slice(biases, biases + 1), 1),
            ):
                take_step(how, buckets, inputs[rows], by_input[rows], moments[rows], shared, integers[rows])
            if tile < len(self.threats):
                rows, weights = slice(len(inputs), None), self.threats[tile]
                take_step(for_threats, 1, weights, by_input[rows], self.moments.threats[tile], shared, integers[rows])
            _step_by_output_bucket(optimiser, self.hidden[tile], by_hidden, self.moments.hidden[tile])

        total = self.learn(records, step_tile)
        _step_by_output_bucket(optimiser, self.heads, self.head_gradient, self.moments.heads)
        return total / len(records)

    def _first_sums(self, records: Records) -> Iterator[tuple[int, np.ndarray, Floats]]:
        """Runs of positions that share an output bucket: that bucket, their indices, and their first hidden sums."""
        buckets = self._batch.load(as_bytes(records))
        self._each_tile(lambda part, tile: self._batch.forward(part, tile, self._integers[tile], self._rounded(tile)))
        sums = self._batch.take_sums()
        # Products this small gain nothing from threads, and on a busy machine those wait for each other.
        with self._blas.limit(limits=1, user_api="blas"):
            for bucket in range(OUTPUT_BUCKETS):
                chosen = np.flatnonzero(buckets == bucket)
                for start in range(0, len(chosen), HEAD_ROWS):
                    run = chosen[start : start + HEAD_ROWS]
                    yield bucket, run, sums.take(run, axis=0)

    def _rounded(self, tile: int) -> Floats:
        """The hidden weights as the engine will have them, so that learning makes up for their rounding."""
        return _aligned(np.rint(self.hidden[tile] * HIDDEN_SCALE) / HIDDEN_SCALE)

    def _each_tile(self, work: Callable[[int, int], None]) -> None:
        def do_part(part: int) -> None:
            for tile in range(part, len(self.inputs), self._parts):
                work(part, tile)

        with ThreadPoolExecutor(self._parts) as pool:
            list(pool.map(do_part, range(self._parts)))


def _step_by_output_bucket(optimiser: Optimiser, weights: Floats, gradient: Floats, moments: Floats) -> None:
    rows = weights.size // TILE
    take_step(
        optimiser, OUTPUT_BUCKETS, weights.reshape(rows, -1), gradient.reshape(rows, -1), moments[:rows], moments[rows:]
    )


def _aligned(numbers: np.ndarray) -> np.ndarray:
    copy = aligned_zeros(numbers.dtype, *numbers.shape)
    copy[:] = numbers
    return copy
