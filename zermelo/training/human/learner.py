"""The model in floating point, with its gradients. `engine/human/_model.pyx` has the same forward pass."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine.human.file import RATING_FEATURES, Widths
from zermelo.training._adam import take_step
from zermelo.training.human._batches import gather, scatter
from zermelo.training.nnue._sparse import aligned_zeros
from zermelo.training.optimiser import Optimiser

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

# A move whose chance is off by less than this joins the backward pass only at random, and then as if off by this much.
# The gradient is the same on average, for a third of the work.
SMALLEST_ERROR = 0.03
# For each matrix: the standard deviation of its first weights, and its share of the learning rate.
MATRICES = {
    "rating": (0.1, 1.0),
    "position": (0.03, 1.0),
    "shift": (0.02, 0.4),
    "gate": (0.02, 0.4),
    "move": (0.02, 1.0),
    "hidden": (0.08, 0.6),
    "hidden_bias": (0.0, 1.0),
    "output": (0.15, 1.0),
}


class Batch(NamedTuple):
    ratings: Floats  # for each position: its player's rating features, then those of the pools
    positions: NDArray[np.uint16]  # the active features of each
    moves: NDArray[np.uint16]  # likewise, for all the positions' moves, one position after another
    counts: Integers  # of moves
    played: Integers  # rows of `moves`


class Totals(NamedTuple):
    """Sums over positions."""

    positions: int = 0
    log_loss: float = 0.0
    correct: int = 0  # how often the likeliest move was played

    @classmethod
    def of(cls, parts: "list[Totals]") -> Self:
        return cls(*map(sum, zip(*parts, strict=True)))


class Learner:
    def __init__(self, widths: Widths, pool_features: int, rng: np.random.Generator) -> None:
        self.widths = widths
        shapes = widths.shapes() | {"rating": (RATING_FEATURES + pool_features, widths.position)}
        self.weights = {name: aligned_zeros(np.float32, *shape) for name, shape in shapes.items()}
        self.gradients = {name: aligned_zeros(np.float32, *shape) for name, shape in shapes.items()}
        self.moments = {name: aligned_zeros(np.float32, rows, 2, columns) for name, (rows, columns) in shapes.items()}
        for name, matrix in self.weights.items():
            matrix += MATRICES[name][0] * rng.standard_normal(matrix.shape, np.float32)
        self.weights["rating"][RATING_FEATURES:] = 0

    def run(self, batch: Batch, rng: np.random.Generator | None = None) -> tuple[Totals, Floats]:
        """The totals, and each move's chance. With an `rng`, the gradient of the log loss is added to `gradients`."""
        weights, gradients = self.weights, self.gradients
        owners = np.repeat(np.arange(len(batch.counts)), batch.counts)
        starts = np.cumsum(batch.counts) - batch.counts

        position = np.maximum(gather(weights["position"], batch.positions, batch.ratings @ weights["rating"]), 0)
        gate = 1 + position @ weights["gate"]
        move = gather(weights["move"], batch.moves, (position @ weights["shift"])[owners]).clip(0)
        gated = gate[owners] * move
        hidden = np.maximum(gated @ weights["hidden"] + weights["hidden_bias"], 0)
        logits = hidden @ weights["output"][0]
        logits -= np.maximum.reduceat(logits, starts)[owners]
        chances = np.exp(np.maximum(logits, -40))
        chances /= np.add.reduceat(chances, starts)[owners]
        totals = Totals(len(starts), float(-np.log(chances[batch.played]).sum()), int(sum(logits[batch.played] == 0)))
        if rng is None:
            return totals, chances

        errors = chances.copy()
        errors[batch.played] -= 1
        kept = np.flatnonzero(np.abs(errors) > SMALLEST_ERROR * rng.random(len(errors), np.float32))
        d_logits = np.copysign(np.maximum(np.abs(errors[kept]), SMALLEST_ERROR), errors[kept])
        hidden, move, owners = hidden[kept], move[kept], owners[kept]
        d_hidden = d_logits[:, None] * weights["output"] * (hidden > 0)
        d_gated = d_hidden @ weights["hidden"].T
        d_move = d_gated * gate[owners] * (move > 0)
        rows = owners.astype(np.uint16)[:, None]
        d_shift, d_gate = (scatter(np.zeros_like(gate), rows, part) for part in (d_move, d_gated * move))
        d_position = (d_shift @ weights["shift"].T + d_gate @ weights["gate"].T) * (position > 0)
        gradients["output"] += d_logits @ hidden
        gradients["hidden_bias"] += d_hidden.sum(0)
        gradients["hidden"] += gated[kept].T @ d_hidden
        gradients["shift"] += position.T @ d_shift
        gradients["gate"] += position.T @ d_gate
        gradients["rating"] += batch.ratings.T @ d_position
        scatter(gradients["move"], batch.moves[kept], d_move)
        scatter(gradients["position"], batch.positions, d_position)
        return totals, chances

    def update(self, optimiser: Optimiser) -> None:
        """Take a step of AdamW, which clears the gradients."""
        for name, (_, share) in MATRICES.items():
            scaled, moments = optimiser._replace(rate=optimiser.rate * share), self.moments[name]
            take_step(scaled, 1, self.weights[name], self.gradients[name], moments, moments)

    def quantised(self) -> bytes:
        """The weights as the file holds them, for the pool that has no features of its own."""
        parts = []
        for name, (rows, _) in self.widths.shapes().items():
            matrix = self.weights[name][:rows]
            scales = np.maximum(np.abs(matrix).max(1, keepdims=True), 1e-9) / 127
            parts.append(np.hstack([scales.astype("<f4").view(np.int8), np.rint(matrix / scales).astype(np.int8)]))
        return b"".join(part.tobytes() for part in parts)
