"""A run of training. Each step takes one new position from each of many games, labels it and learns from it."""

import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tools.gpu.batch import Batch
from tools.gpu.kernels import Kernels
from tools.gpu.student import LOSS_SCALE, Student
from tools.gpu.teacher import Teacher

# Batches of games take turns, so that a game's positions, which are alike, lie many steps apart.
TURNS = 24
WARM_UP_STEPS = 400
OWN_DECAY, SHARED_DECAY = 0.05, 0.01
# What each pairwise product adds to the loss. The engine skips those that are zero.
PRODUCT_COST = 1.2e-6
# When so much of the run is over, these weights stay as they are, and the others make up for their rounding.
HIDDEN_FIXED, INPUTS_FIXED = 0.9, 0.99
STEPS_IN_A_REPORT = 1000


class Report(NamedTuple):
    positions: int
    seconds: float
    loss: float


class Games:
    """So many games, as `games.cuh` plays them. `scores` is for the positions that they last offered."""

    def __init__(self, kernels: Kernels, starts: Tensor, count: int, random: np.random.Generator) -> None:
        self._kernels, self._starts = kernels, starts
        self._games = starts.new_zeros(count, kernels.game_size // starts.itemsize)
        self._games[:, 0] = kernels.tensor(random.integers(1 << 63, size=count), torch.int64)
        self._boards = starts.new_zeros(count, starts.shape[1])
        self.scores = torch.zeros(count, device=kernels.device)

    def advance(self) -> Tensor:
        games, boards, starts = self._games, self._boards, self._starts
        self._kernels.run("advance_games", len(games), games, boards, self.scores, starts, len(starts))
        return boards


class Plan(NamedTuple):
    seconds: float
    batch: int
    rate: float
    seed: int


class Training:
    def __init__(
        self, kernels: Kernels, teacher: Teacher, student: Student, starts: NDArray[np.uint64], plan: Plan
    ) -> None:
        self._kernels, self._teacher, self._student, self._plan = kernels, teacher, student, plan
        boards, random = kernels.tensor(starts.view(np.int64), torch.int64), np.random.default_rng(plan.seed)
        self._turns = deque(Games(kernels, boards, plan.batch, random) for _ in range(TURNS))
        groups = [
            {"params": [layer.own for layer in student.layers], "weight_decay": OWN_DECAY},
            {"params": [layer.shared for layer in student.layers], "weight_decay": SHARED_DECAY},
        ]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.995), eps=1e-4 * LOSS_SCALE, fused=True)

    def next_batch(self) -> Batch:
        self._turns.rotate()
        return Batch(self._kernels, self._turns[0].advance(), self._student.king_buckets)

    def run(self) -> Iterator[Report]:
        """No position is kept, so the loss is that of positions not yet learnt from."""
        started, step, progress, losses = time.monotonic(), 0, 0.0, []
        while progress < 1:
            step += 1
            losses.append(self._learn(self.next_batch()))
            seconds = time.monotonic() - started
            progress = min(1, seconds / self._plan.seconds)
            self._move_weights(step, progress)
            if len(losses) == STEPS_IN_A_REPORT or progress == 1:
                yield Report(step * self._plan.batch, seconds, float(torch.stack(losses).mean()))
                losses.clear()

    def _learn(self, batch: Batch) -> Tensor:
        labels = self._turns[0].scores = self._teacher.labels(batch)
        scores, loss = self._student.learn(batch, labels, PRODUCT_COST)
        # Half of the games follow the student, and so go where it is too hopeful, as its search will.
        self._turns[0].scores[::2] = scores[::2]
        return loss

    def _move_weights(self, step: int, progress: float) -> None:
        """The rate falls in a straight line, to zero when the time is up."""
        for layer, fixed in (self._student.hidden, HIDDEN_FIXED), (self._student.inputs, INPUTS_FIXED):
            if progress > fixed:
                layer.own.grad = layer.shared.grad = None
        for group in self._optimiser.param_groups:
            group["lr"] = self._plan.rate * min(1, step / WARM_UP_STEPS) * (1 - progress)
        self._optimiser.step()
