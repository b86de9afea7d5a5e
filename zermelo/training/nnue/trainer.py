"""A run of training: its plan, and its steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.eval.nnue.file import NetworkFile
from engine.interrupts import interrupts_deferred
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.nnue.learner import Learner
from zermelo.training.optimiser import Optimiser


class Plan(NamedTuple):
    steps: int
    batch: int
    rate: float
    seed: int


@dataclass
class Progress:
    """All that a run needs to go on."""

    learner: Learner
    step: int = 0


def train(progress: Progress, plan: Plan, dataset: Dataset) -> Iterator[float]:
    """Take the plan's remaining steps, and yield each batch's mean loss."""
    batches = dataset.batches(plan.batch, np.random.default_rng(plan.seed), progress.step)
    while progress.step < plan.steps:
        optimiser, records = Optimiser(plan.rate).at(progress.step, plan.steps), next(batches)
        with interrupts_deferred():
            loss = progress.learner.step(records, optimiser)
            progress.step += 1
        yield loss


def network_of(learner: Learner, dataset: Dataset) -> NetworkFile:
    model = learner.model().by_activity(learner.activity(dataset.held_out))
    return model.to_file(f"labelled by {', '.join(dataset.teachers)}")
