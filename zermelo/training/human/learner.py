"""The model in floating point, with its gradients. `engine/human/_model.pyx` is the same arithmetic, forward only."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.human.file import RATING_TERMS, Widths
from zermelo.training.human._batches import adam_step, gather, scatter

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

# A move whose chance is off by less than this is learnt from only now and then, and then as if it were off by this.
# The gradient is the same on average, for a third of the work.
SMALLEST_ERROR = 0.03
WEIGHT_DECAY = 0.05
CACHE_LINE = 64
FIRST_SPREADS = {"rating": 0.1, "position": 0.03, "shift": 0.02, "gate": 0.02, "move": 0.02, "hidden": 0.08}
FIRST_SPREADS |= {"hidden_bias": 0.0, "output": 0.15}
RATES = {"rating": 1.0, "position": 1.0, "shift": 0.4, "gate": 0.4, "move": 1.0, "hidden": 0.6}
RATES |= {"hidden_bias": 1.0, "output": 1.0}


class Batch(NamedTuple):
    terms: Floats  # for each position: its player's rating terms, then those of the pools
    positions: NDArray[np.uint16]
    moves: NDArray[np.uint16]  # of all the positions, one after another
    counts: Integers
    played: Integers  # rows of `moves`


class Fit(NamedTuple):
    """Sums over positions."""

    positions: int = 0
    surprise: float = 0.0  # minus the logarithm of the played move's chance
    foreseen: int = 0  # how often the likeliest move was played

    def plus(self, other: "Fit") -> "Fit":
        return Fit(self.positions + other.positions, self.surprise + other.surprise, self.foreseen + other.foreseen)


class Learner:
    def __init__(self, widths: Widths, pool_terms: int, dice: np.random.Generator) -> None:
        self.widths = widths
        self._dice = dice
        shapes = widths.shapes() | {"rating": (RATING_TERMS + pool_terms, widths.position)}
        self.weights, self.gradients, self._means, self._squares = (
            {name: _aligned_zeros(*shape) for name, shape in shapes.items()} for _ in range(4)
        )
        for name, matrix in self.weights.items():
            matrix += FIRST_SPREADS[name] * dice.standard_normal(matrix.shape, np.float32)
        self.weights["rating"][RATING_TERMS:] = 0
        self._steps = 0

    def run(self, batch: Batch, *, learn: bool) -> tuple[Fit, Floats]:
        """The fit, and each move's chance. With `learn`, the gradient of the surprise is added to `gradients`."""
        weights, gradients = self.weights, self.gradients
        owners = np.repeat(np.arange(len(batch.counts)), batch.counts)
        starts = np.cumsum(batch.counts) - batch.counts

        scene = np.maximum(gather(weights["position"], batch.positions, batch.terms @ weights["rating"]), 0)
        gate = 1 + scene @ weights["gate"]
        seen = gather(weights["move"], batch.moves, (scene @ weights["shift"])[owners])
        np.maximum(seen, 0, out=seen)
        weighed = gate[owners]
        weighed *= seen
        hidden = np.maximum(weighed @ weights["hidden"] + weights["hidden_bias"], 0)
        appeal = hidden @ weights["output"][0]
        appeal -= np.maximum.reduceat(appeal, starts)[owners]
        chances = np.exp(np.maximum(appeal, -40))
        chances /= np.add.reduceat(chances, starts)[owners]
        fit = Fit(len(starts), float(-np.log(chances[batch.played]).sum()), int((appeal[batch.played] == 0).sum()))
        if not learn:
            return fit, chances

        errors = chances.copy()
        errors[batch.played] -= 1
        kept = np.flatnonzero(np.abs(errors) > SMALLEST_ERROR * self._dice.random(len(errors), np.float32))
        if not len(kept):
            return fit, chances
        errors = np.copysign(np.maximum(np.abs(errors[kept]), SMALLEST_ERROR), errors[kept])
        hidden, seen, owners = hidden[kept], seen[kept], owners[kept]
        to_hidden = errors[:, None] * weights["output"] * (hidden > 0)
        to_weighed = to_hidden @ weights["hidden"].T
        to_seen = to_weighed * gate[owners] * (seen > 0)
        rows = owners.astype(np.uint16)[:, None]
        to_shift = scatter(np.zeros_like(gate), rows, to_seen)
        to_gate = scatter(np.zeros_like(gate), rows, to_weighed * seen)
        to_scene = (to_shift @ weights["shift"].T + to_gate @ weights["gate"].T) * (scene > 0)
        gradients["output"] += errors @ hidden
        gradients["hidden_bias"] += to_hidden.sum(0)
        gradients["hidden"] += weighed[kept].T @ to_hidden
        gradients["shift"] += scene.T @ to_shift
        gradients["gate"] += scene.T @ to_gate
        gradients["rating"] += batch.terms.T @ to_scene
        scatter(gradients["move"], batch.moves[kept], to_seen)
        scatter(gradients["position"], batch.positions, to_scene)
        return fit, chances

    def step(self, rate: float) -> None:
        self._steps += 1
        for name in self.weights:
            parts = self.weights, self.gradients, self._means, self._squares
            weights, gradient, mean, square = (part[name].ravel() for part in parts)
            adam_step(weights, gradient, mean, square, self._steps, rate * RATES[name], WEIGHT_DECAY)

    def rounded(self) -> bytes:
        """The weights as the file holds them, for the pool that has no terms of its own."""
        parts = []
        for name, (rows, _) in self.widths.shapes().items():
            matrix = self.weights[name][:rows]
            scales = np.maximum(np.abs(matrix).max(1, keepdims=True), 1e-9) / 127
            parts.append(np.hstack([scales.astype("<f4").view(np.int8), np.rint(matrix / scales).astype(np.int8)]))
        return b"".join(part.tobytes() for part in parts)


def _aligned_zeros(rows: int, columns: int) -> Floats:
    """Rows that start on cache lines are summed faster."""
    memory = np.zeros(rows * columns + CACHE_LINE, np.float32)
    return memory[-memory.ctypes.data % CACHE_LINE // memory.itemsize :][: rows * columns].reshape(rows, columns)
