"""Fitting the hand-written terms. The score is linear in their weights, so a few Gauss-Newton steps are enough."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.eval.hce._hce import TERM_SIZES, TERM_WEIGHTS
from engine.eval.hce.file import terms_text
from engine.eval.nnue.file import SCORE_SCALE
from zermelo.training.datagen.dataset import Dataset, Records, as_bytes
from zermelo.training.hce._term_counts import count_records
from zermelo.training.loss import Floats, errors_and_slopes, mean_loss

ROWS_AT_ONCE = 8192
# A pull toward zero, for each position, on all weights but material's. It steadies the rare terms, and leaves to
# material what placement and mobility could equally well claim.
SHRINKAGE = 2e-6
LEAST_SHRINKAGE = 1e-9


class Round(NamedTuple):
    """The weights after some steps, as whole numbers. Round 0 has those in use."""

    number: int
    held_out_loss: float
    text: str


class TermFit:
    def __init__(self, dataset: Dataset, positions: int, seed: int) -> None:
        self._records = next(dataset.batches(min(positions, dataset.size), np.random.default_rng(seed)))
        self._held_out = dataset.held_out
        # All middlegame weights and then all endgame weights, in the network's units of output.
        self._weights = np.array(TERM_WEIGHTS, np.float64).T.ravel() / SCORE_SCALE
        pulls = [LEAST_SHRINKAGE if name == "material" else SHRINKAGE for name in TERM_SIZES]
        self._shrinkage = np.tile(np.repeat(pulls, list(TERM_SIZES.values())), 2) * len(self._records)

    def rounds(self, steps: int) -> Iterator[Round]:
        """Round 0, and one for each step. On too few positions a step can overfit, so the last need not be the best."""
        for number in range(steps + 1):
            if number:
                self._step()
            whole = np.rint(self._weights * SCORE_SCALE).astype(int)
            middlegame, endgame = whole.reshape(2, -1).tolist()
            text = terms_text(TERM_SIZES, list(zip(middlegame, endgame, strict=True)))
            yield Round(number, self._held_out_loss((whole / SCORE_SCALE).astype(np.float32)), text)

    def _step(self) -> None:
        curvature = np.diag(self._shrinkage)
        gradient = self._shrinkage * self._weights
        for records, rows in _design(self._records):
            errors, slopes = errors_and_slopes(rows @ self._weights.astype(np.float32), records["score"])
            rows *= slopes[:, None]
            curvature += rows.T @ rows
            gradient += errors @ rows
        self._weights -= np.linalg.solve(curvature, gradient)

    def _held_out_loss(self, weights: Floats) -> float:
        return mean_loss(np.concatenate([rows @ weights for _, rows in _design(self._held_out)]), self._held_out)


def _design(records: Records) -> Iterator[tuple[Records, Floats]]:
    """Runs of records, each with the matrix that turns the weights into their outputs."""
    for start in range(0, len(records), ROWS_AT_ONCE):
        run = records[start : start + ROWS_AT_ONCE]
        counts, blends = count_records(as_bytes(run))
        yield run, (blends[:, :, None] * counts[:, None, :]).reshape(len(run), -1)
