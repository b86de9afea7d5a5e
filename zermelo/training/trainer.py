"""Fitting the network by AdamW. Each thread works out the gradient of its share of a batch; then all take the step."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.interrupts import interrupts_deferred
from engine.network.file import INPUTS, OUTPUT_BUCKETS
from zermelo.training._layers import RUN_LENGTH, TILE_COLUMNS, Learner, aligned_zeros, step_tile
from zermelo.training.dataset import Dataset, Records, as_bytes
from zermelo.training.loss import errors_and_slopes, mean_loss
from zermelo.training.model import Model

WARM_UP_STEPS = 200
LAST_RATE_SHARE = 0.005


class Optimiser(NamedTuple):
    momentum: float = 0.9
    memory: float = 0.999
    epsilon: float = 1e-4  # gradients are sums over a batch, not means
    decay: float = 0.01
    pull: float = 0.1  # of each region's weights toward their mean
    limit: float = 1.98  # so that an output weight times an activation fits in 16 bits


class Plan(NamedTuple):
    steps: int
    batch: int
    rate: float
    seed: int

    def rate_at(self, step: int) -> float:
        """A short rise, and then a cosine down to nearly nothing."""
        cosine = (1 + math.cos(math.pi * step / self.steps)) / 2
        return self.rate * min(1, (step + 1) / WARM_UP_STEPS) * (LAST_RATE_SHARE + (1 - LAST_RATE_SHARE) * cosine)


@dataclass
class Progress:
    """All that a run needs to go on."""

    model: Model
    moments: NDArray[np.float32]  # [tile][row, and then each shared input row][mean or square][column]
    bias_moments: NDArray[np.float32]
    step: int = 0

    @classmethod
    def start(cls, model: Model) -> "Progress":
        tiles, rows, _ = model.weights.shape
        moments = aligned_zeros(tiles, rows + INPUTS, 2, TILE_COLUMNS)
        return cls(model, moments, np.zeros((2, OUTPUT_BUCKETS), np.float32))


def outputs(model: Model, records: Records) -> NDArray[np.float32]:
    learner = Learner(model.weights, model.regions)
    runs = (learner.forward(as_bytes(run)) for run in _runs(records))
    return np.concatenate([sums + model.output_biases[buckets] for sums, buckets in runs])


def loss(model: Model, records: Records) -> float:
    return mean_loss(outputs(model, records), records)


def learn(model: Model, learner: Learner, records: Records) -> tuple[float, NDArray[np.float64]]:
    """Add the gradient of the summed loss to the learner's. Return that loss, and the output biases' gradient."""
    total, bias_gradient = 0.0, np.zeros(OUTPUT_BUCKETS)
    for run in _runs(records):
        sums, buckets = learner.forward(as_bytes(run))
        errors, slopes = errors_and_slopes(sums + model.output_biases[buckets], run)
        by_output = (2 * errors * slopes).astype(np.float32)
        learner.backward(by_output)
        bias_gradient += np.bincount(buckets, by_output, OUTPUT_BUCKETS)
        total += float(np.square(errors).sum())
    return total, bias_gradient


def train(progress: Progress, plan: Plan, dataset: Dataset, threads: int) -> Iterator[float]:
    """Take the plan's remaining steps, and yield each batch's mean loss."""
    model, optimiser, share = progress.model, Optimiser(), -(-plan.batch // threads)
    learners = [Learner(model.weights, model.regions) for _ in range(threads)]
    batches = [dataset.batches(share, np.random.default_rng([plan.seed, progress.step, i])) for i in range(threads)]

    def take_step(pool: ThreadPoolExecutor) -> float:
        parts = list(pool.map(lambda learner, source: learn(model, learner, next(source)), learners, batches))
        taken = progress.step + 1
        # Adam's moments start at zero; this makes up for it.
        rate = plan.rate_at(progress.step) * math.sqrt(1 - optimiser.memory**taken) / (1 - optimiser.momentum**taken)
        tiles = [
            pool.submit(step_tile, learners, tile, moments, rate, optimiser)
            for tile, moments in enumerate(progress.moments)
        ]
        _step_biases(progress, np.sum([gradient for _, gradient in parts], axis=0), rate, optimiser)
        for tile in tiles:
            tile.result()
        progress.step = taken
        return sum(total for total, _ in parts) / (share * threads)

    with ThreadPoolExecutor(threads) as pool:
        while progress.step < plan.steps:
            with interrupts_deferred():
                batch_loss = take_step(pool)
            yield batch_loss


def _step_biases(progress: Progress, gradient: NDArray[np.float64], rate: float, optimiser: Optimiser) -> None:
    mean, square = progress.bias_moments
    mean += (1 - optimiser.momentum) * (gradient - mean)
    square += (1 - optimiser.memory) * (gradient**2 - square)
    progress.model.output_biases -= rate * mean / (np.sqrt(square) + optimiser.epsilon)


def _runs(records: Records) -> Iterator[Records]:
    return (records[start : start + RUN_LENGTH] for start in range(0, len(records), RUN_LENGTH))
