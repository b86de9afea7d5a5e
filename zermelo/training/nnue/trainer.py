"""A run of training: its plan, its steps, and the checkpoint that lets it go on after it is stopped."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.interrupts import interrupts_deferred
from zermelo.formats.output import write_whole
from zermelo.jobs.dependencies import check_same
from zermelo.training.checkpoint import ADVICE, load_checkpoint, save_checkpoint
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.nnue.checkpoint import VERSION, arrays_of, learner_of
from zermelo.training.nnue.learner import Learner
from zermelo.training.nnue.model import Model
from zermelo.training.optimiser import Optimiser

CHECKPOINT_SECONDS = 120
LOSSES_SHOWN = 100  # the last batches, whose mean is the training loss


class Plan(NamedTuple):
    steps: int
    batch: int
    rate: float
    seed: int

    def flags(self) -> dict[str, float]:
        positions, batch, seed = int(self.steps * self.batch), int(self.batch), int(self.seed)
        return {"--positions": positions, "--batch": batch, "--rate": self.rate, "--seed": seed}


class Report(NamedTuple):
    loss: float
    held_out_loss: float
    positions_a_second: float


class Training:
    """Fits `start` to the data, and writes the network to `out`. It goes on from the checkpoint beside `out`, if any.

    A checkpoint does not depend on Zermelo's build, since a run may last longer than a release.
    """

    def __init__(self, start: Model, dataset: Dataset, plan: Plan, out: Path, threads: int) -> None:
        self.plan, self.step, self.learner = plan, 0, Learner(start, plan.batch, threads)
        self._dataset, self._out, self._checkpoint = dataset, out, out.with_name(out.name + ".checkpoint")
        self._depends_on = {
            **plan.flags(),
            "the data": dataset.identity,
            "the starting network": start.to_file("").identity(),
        }
        self.loss_before = self.held_out_loss()
        if self._checkpoint.exists():
            self._resume(start, threads)

    def held_out_loss(self) -> float:
        return self.learner.loss(self._dataset.held_out)

    def run(self) -> Iterator[Report | None]:
        """Take the remaining steps and write the network. Yields after each step, with a report after a checkpoint."""
        plan, losses, saved = self.plan, [], time.monotonic()
        batches = self._dataset.batches(plan.batch, np.random.default_rng(plan.seed), self.step)
        while self.step < plan.steps:
            optimiser, records, report = Optimiser(plan.rate).at(self.step, plan.steps), next(batches), None
            with interrupts_deferred():
                losses.append(self.learner.step(records, optimiser))
                self.step += 1
            if (seconds := time.monotonic() - saved) > CHECKPOINT_SECONDS or self.step == plan.steps:
                self.save()
                report = Report(fmean(losses[-LOSSES_SHOWN:]), self.held_out_loss(), len(losses) * plan.batch / seconds)
                losses, saved = [], time.monotonic()
            yield report
        model = self.learner.model().by_activity(self.learner.activity(self._dataset.held_out))
        write_whole(self._out, model.to_file(f"labelled by {', '.join(self._dataset.teachers)}").encode())

    def save(self) -> None:
        arrays = {"version": VERSION, "step": self.step, **arrays_of(self.learner)}
        save_checkpoint(self._checkpoint, self._depends_on, arrays)

    def _resume(self, start: Model, threads: int) -> None:
        saved = load_checkpoint(self._checkpoint, self._depends_on)
        self.learner = learner_of(saved, self._checkpoint, self.plan.batch, threads)
        self.step = int(saved["step"])
        if saved["version"] >= 3:
            return
        # Versions 1 and 2 give the plan and the shape, but not the data. Version 1 goes on at twice its flags' width.
        check_same(Plan(*saved["plan"].tolist()).flags(), self.plan.flags(), self._checkpoint, ADVICE)
        shape = self.learner.king_buckets, self.learner.width, 0
        if shape not in [(start.king_buckets, factor * start.width, start.threat_width) for factor in (1, 2)]:
            raise InputError(f"{self._checkpoint} is from another run: the network's shape differs; {ADVICE}")
        if self.step == self.plan.steps and self._out.exists():
            raise InputError(f"{self._checkpoint} is from a run that has finished; remove it to train again")
