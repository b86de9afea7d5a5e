"""A run of training: its plan, its steps, and the checkpoint that lets it go on after it is stopped."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.interrupts import interrupts_deferred
from zermelo.formats.output import write_whole
from zermelo.jobs.dependencies import check_same
from zermelo.training.checkpoint import ADVICE, Arrays, Checkpoint
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.nnue.checkpoint import SHIPPED_SHAPES, VERSION, arrays_of, learner_of
from zermelo.training.nnue.learner import Learner
from zermelo.training.nnue.model import Growth, Model
from zermelo.training.optimiser import Optimiser, cosine_decay

WARM_UP_STEPS = 200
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
    """Fits `start` to the data, and writes the network to `out`. It goes on from `out.checkpoint`, if any.

    The shipped network changes from release to release, and a run must outlast that. So a run that starts from it is
    known by `from_shipped`, the flags that grew it, and not by its weights.
    """

    def __init__(
        self, start: Model, dataset: Dataset, plan: Plan, out: Path, threads: int, from_shipped: Growth | None = None
    ) -> None:
        self.plan, self._dataset, self._out = plan, dataset, out
        known_as = f"default {from_shipped.flags()}" if from_shipped else start.to_file("").identity()
        inputs = {"the data": dataset.identity, "the starting network": known_as}
        self._checkpoint = Checkpoint(out, VERSION, plan.flags() | inputs)
        if self._checkpoint.path.exists():
            with self._checkpoint.loading() as saved:
                self.step, self.learner = int(saved["step"]), learner_of(saved, plan.batch, threads)
                if shipped := SHIPPED_SHAPES.get(int(saved["version"])):
                    start = from_shipped.of(Model.random(*shipped, plan.seed), plan.seed) if from_shipped else start
                    self._check_old_checkpoint(saved, start)
        else:
            self.step, self.learner, saved = 0, Learner(start, plan.batch, threads), {}
        self.loss_before = float(saved.get("loss_before") or self.held_out_loss())

    def held_out_loss(self) -> float:
        return self.learner.loss(self._dataset.held_out)

    def run(self) -> Iterator[Report | None]:
        """Take the remaining steps and write the network. Yields after each step, with a report after a checkpoint."""
        plan, losses = self.plan, []
        batches = self._dataset.batches(plan.batch, np.random.default_rng(plan.seed), self.step)
        while self.step < plan.steps:
            optimiser = Optimiser(plan.rate).at(self.step, WARM_UP_STEPS, cosine_decay(self.step / plan.steps))
            records, report = next(batches), None
            with interrupts_deferred():
                losses.append(self.learner.step(records, optimiser))
                self.step += 1
            if (seconds := self._checkpoint.age) > CHECKPOINT_SECONDS or self.step == plan.steps:
                self.save()
                report = Report(fmean(losses[-LOSSES_SHOWN:]), self.held_out_loss(), len(losses) * plan.batch / seconds)
                losses = []
            yield report
        model = self.learner.model().by_activity(self.learner.activity(self._dataset.held_out))
        write_whole(self._out, model.to_file(f"labelled by {', '.join(self._dataset.teachers)}").encode())

    def save(self) -> None:
        self._checkpoint.save({"step": self.step, "loss_before": self.loss_before, **arrays_of(self.learner)})

    def _check_old_checkpoint(self, saved: Arrays, start: Model) -> None:
        """Versions 1 and 2 give the plan and the shape, not the data. Version 1 goes on at twice its width.

        A network of version 1 is doubled when it is read, but a width that a flag gives is not.
        """
        path, shape = self._checkpoint.path, (self.learner.king_buckets, self.learner.width, 0, 0)
        check_same(Plan(*saved["plan"].tolist()).flags(), self.plan.flags(), path, ADVICE)
        widths = (start.width, 2 * start.width) if saved["version"] == 1 else (start.width,)
        if shape not in [(start.king_buckets, width, start.threat_width, start.weight_step) for width in widths]:
            raise InputError(f"{path} is from another run: the network's shape differs; {ADVICE}")
        if self.step == self.plan.steps and self._out.exists():
            raise InputError(f"{path} is from a run that has finished; remove it to train again")
