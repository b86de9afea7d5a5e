"""Texel tuning of the hand-crafted evaluation. It is linear in its weights, so a few Gauss-Newton steps are enough."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from engine.eval.hce._hce import TERM_SIZES, TERM_WEIGHTS
from engine.eval.hce.file import terms_text
from engine.eval.nnue.file import SCORE_SCALE
from zermelo.training.datagen.dataset import Dataset, Records, as_bytes
from zermelo.training.hce._term_counts import count_records
from zermelo.training.loss import Floats, errors_and_gradients, mean_loss

ROWS_AT_ONCE = 8192
# L2 regularisation, for each position, on all weights but material's. It steadies the rare terms, and leaves to
# material what placement and mobility could equally well claim.
L2_PENALTY = 2e-6
MATERIAL_L2_PENALTY = 1e-9


class Round(NamedTuple):
    """The weights after some steps, as whole numbers. Round 0 has those in use."""

    number: int
    held_out_loss: float
    text: str


def fit_hce(
    dataset: Dataset,
    positions: int,
    rounds: int,
    seed: int,
    *,
    on_round: Callable[[Round], object],
    warn: Callable[[str], object],
) -> tuple[Round, Round]:
    """Round 0, and the round with the least held-out loss. Its `text` is a file of weights."""
    fitting = TermFit(dataset, positions, seed).rounds(rounds)
    start = best = last = next(fitting)
    for last in fitting:
        best = last if last.held_out_loss < best.held_out_loss else best
        on_round(last)
    if best is not last:
        kept = f"those of round {best.number}" if best.number else "the weights in use, unchanged"
        warn(
            f"the last round's weights are no better on held-out data (loss {last.held_out_loss:.6f} against "
            f"{best.held_out_loss:.6f}), so the file gets {kept}; more positions may help"
        )
    return start, best


class TermFit:
    def __init__(self, dataset: Dataset, positions: int, seed: int) -> None:
        self._records = next(dataset.batches(min(positions, dataset.size), np.random.default_rng(seed)))
        self._held_out = dataset.held_out
        # All middlegame weights and then all endgame weights, in the network's units of output.
        self._weights = np.array(TERM_WEIGHTS, np.float64).T.ravel() / SCORE_SCALE
        penalties = [MATERIAL_L2_PENALTY if name == "material" else L2_PENALTY for name in TERM_SIZES]
        self._penalties = np.tile(np.repeat(penalties, list(TERM_SIZES.values())), 2) * len(self._records)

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
        hessian = np.diag(self._penalties)
        gradient = self._penalties * self._weights
        for records, rows in _feature_matrices(self._records):
            errors, gradients = errors_and_gradients(rows @ self._weights.astype(np.float32), records["score"])
            rows *= gradients[:, None]
            hessian += rows.T @ rows
            gradient += errors @ rows
        self._weights -= np.linalg.solve(hessian, gradient)

    def _held_out_loss(self, weights: Floats) -> float:
        outputs = [rows @ weights for _, rows in _feature_matrices(self._held_out)]
        return mean_loss(np.concatenate(outputs), self._held_out)


def _feature_matrices(records: Records) -> Iterator[tuple[Records, Floats]]:
    """Runs of records, each with the matrix that turns the weights into their outputs."""
    for start in range(0, len(records), ROWS_AT_ONCE):
        run = records[start : start + ROWS_AT_ONCE]
        counts, tapers = count_records(as_bytes(run))
        yield run, (tapers[:, :, None] * counts[:, None, :]).reshape(len(run), -1)
