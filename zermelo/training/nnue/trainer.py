"""A run of training: its plan, and its steps."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.eval.nnue.file import NetworkFile
from engine.interrupts import interrupts_deferred
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.nnue.learner import Learner, Optimiser

WARM_UP_STEPS = 200
LAST_RATE_SHARE = 0.005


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

    learner: Learner
    step: int = 0


def train(progress: Progress, plan: Plan, dataset: Dataset) -> Iterator[float]:
    """Take the plan's remaining steps, and yield each batch's mean loss."""
    batches = dataset.batches(plan.batch, np.random.default_rng(plan.seed), progress.step)
    while progress.step < plan.steps:
        optimiser, records, taken = Optimiser(plan.rate_at(progress.step)), next(batches), progress.step + 1
        # Adam's moments start at zero; this makes up for it.
        boost = math.sqrt(1 - optimiser.memory**taken) / (1 - optimiser.momentum**taken)
        with interrupts_deferred():
            loss = progress.learner.step(records, optimiser._replace(rate=optimiser.rate * boost))
            progress.step = taken
        yield loss


def network_of(learner: Learner, dataset: Dataset) -> NetworkFile:
    model = learner.model().by_activity(learner.activity(dataset.held_out))
    return model.to_file(f"labelled by {', '.join(dataset.teachers)}")
