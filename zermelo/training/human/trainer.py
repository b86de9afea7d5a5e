"""Training the model. Features are computed as they are needed, so memory holds little more than the games' moves."""

import math
import zlib
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine._eval import Evaluator
from engine.errors import InputError
from engine.eval.nnue.loading import load_network
from engine.human.file import CREDIT_BYTES, ModelFile, Widths
from engine.interrupts import interrupts_deferred
from zermelo.api.functions import kernel
from zermelo.formats.output import check_output, write_whole
from zermelo.training.checkpoint import Checkpoint
from zermelo.training.human.dataset import Dataset
from zermelo.training.human.games import RatedGame, load_games
from zermelo.training.human.learner import Learner, Totals
from zermelo.training.human.openings import count_openings
from zermelo.training.optimiser import Optimiser

WIDTHS = Widths(position=256, move=128, hidden=64)
OPTIMISER = Optimiser(rate=0.0025, beta2=0.995, epsilon=1e-6, decay=0.05, pull=0, limit=math.inf)
WARM_UP_STEPS = 15
COOL_DOWN = 0.5  # the last share of the run, over which the rate falls to zero; cosine decay learns less from one pass
STEP_POSITIONS = 1024
TESTED_POSITIONS = 20_000
RECENT_STEPS = 100  # over which the accuracy so far is taken
CHECKPOINT_SECONDS = 60
CHECKPOINT_VERSION = 1


class Plan(NamedTuple):
    positions: int | None = None  # the most to learn from
    passes: int = 1
    seed: int = 0
    credit: str = ""


class Report(NamedTuple):
    games: int
    skipped: int
    positions: int
    held_out_positions: int
    held_out_foreseen: float | None  # the share in which the likeliest move was played


class Training:
    """A run that ends in the file `out`. If one was stopped, this goes on from `out.checkpoint`, to the same result.

    Each of `scales` is the PGN files whose ratings share a scale. The model gets the first scale.
    """

    def __init__(self, scales: Sequence[Sequence[Path]], out: Path, plan: Plan, encoding: str | None = None) -> None:
        if len(plan.credit.encode(errors="replace")) > CREDIT_BYTES or not plan.credit.isprintable():
            raise InputError(f"the credit is one line of at most {CREDIT_BYTES} bytes")
        check_output(out, [path for paths in scales for path in paths])
        self._out, self._plan = out, plan
        games, self._skipped = zip(*(load_games(paths, encoding) for paths in scales), strict=True)
        self._dataset = Dataset(games, Evaluator(load_network("", kernel())))
        self._rng = np.random.default_rng(plan.seed)
        self._learner = Learner(WIDTHS, self._dataset.pool_features, self._rng)
        self._order = self._dataset.training_order(plan.positions, plan.passes, self._rng)
        self.positions, self.done = len(self._order), 0
        # The games count as they were read, since a pipe cannot be read again.
        sizes = ", ".join(f"{len(part):,} (checksum {_checksum(part):08x})" for part in games)
        flags = {f"--{name}": getattr(plan, name) for name in ("positions", "passes", "seed")}
        self._checkpoint = Checkpoint(out, CHECKPOINT_VERSION, {"the games": sizes, **flags})
        if self._checkpoint.path.exists():
            with self._checkpoint.loading() as saved:
                self.done = int(saved["done"])
                for name, array in self._arrays().items():
                    array[:] = saved[name]

    def run(self, on_step: Callable[[int, float], object] = lambda positions, accuracy: None) -> Report:
        """Train, write the model, and test it. `on_step` is told each step's size and the recent accuracy."""
        dataset, recent = self._dataset, deque[Totals](maxlen=RECENT_STEPS)
        try:
            while self.done < self.positions:
                recent.append(self._step())
                totals = Totals.of(list(recent))
                on_step(recent[-1].positions, totals.correct / totals.positions)
                if self._checkpoint.age > CHECKPOINT_SECONDS:
                    self._save()
            weights, repertoire = self._learner.quantised(), count_openings(dataset.main_pool())
            model = ModelFile(WIDTHS, dataset.ratings(), self._plan.credit, weights, repertoire)
            write_whole(self._out, model.encode())
        except BaseException:
            self._save()
            raise
        self._checkpoint.path.unlink(missing_ok=True)
        batches = dataset.batches(dataset.test_positions(TESTED_POSITIONS, self._rng))
        tested, _, correct = Totals.of([self._learner.run(batch)[0] for batch in batches])
        accuracy = correct / tested if tested else None
        return Report(len(dataset.games), sum(self._skipped), self.positions, tested, accuracy)

    def _step(self) -> Totals:
        step = self.done // STEP_POSITIONS
        rng = np.random.default_rng([self._plan.seed, step + 1])  # of its own, so that a run can go on from any step
        # All at once, since the evaluation's weights and the model's would evict each other from the cache.
        batches = list(self._dataset.batches(self._order[self.done :][:STEP_POSITIONS], rng))
        totals = Totals.of([self._learner.run(batch, rng)[0] for batch in batches])
        with interrupts_deferred():
            decay = min(1, (1 - self.done / self.positions) / COOL_DOWN)
            self._learner.update(OPTIMISER.at(step, WARM_UP_STEPS, decay))
            self.done += totals.positions
        return totals

    def _arrays(self) -> dict[str, Any]:
        return self._learner.weights | {f"{name}_moments": moments for name, moments in self._learner.moments.items()}

    def _save(self) -> None:
        if self.done:
            self._checkpoint.save({"done": self.done, **self._arrays()})


def _checksum(games: Sequence[RatedGame]) -> int:
    return zlib.crc32(repr([(game.ratings, game.speed, game.fen, list(game.moves)) for game in games]).encode())
