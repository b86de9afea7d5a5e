"""Texel tuning of the hand-crafted evaluation. It is linear in its weights, so a few Gauss-Newton steps are enough."""

import logging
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
    """The weights after some steps, as the text of a file. Round 0 has those in use."""

    number: int
    held_out_loss: float
    text: str


def fit_hce(
    dataset: Dataset, positions: int, rounds: int, seed: int, on_round: Callable[[Round], object]
) -> tuple[Round, Round]:
    """Round 0, and the round with the least held-out loss. On too few positions a step can overfit."""
    records = next(dataset.batches(min(positions, dataset.size), np.random.default_rng(seed)))
    # All middlegame weights and then all endgame weights, in the network's units of output.
    weights = np.array(TERM_WEIGHTS, np.float64).T.ravel() / SCORE_SCALE
    start = best = last = _judged(0, weights, dataset.held_out)
    for number in range(1, rounds + 1):
        weights -= _gauss_newton_step(weights, records)
        last = _judged(number, weights, dataset.held_out)
        best = last if last.held_out_loss < best.held_out_loss else best
        on_round(last)
    if best is not last:
        kept = f"those of round {best.number}" if best.number else "the weights in use, unchanged"
        logging.getLogger(__name__).warning(
            f"the last round's weights are no better on held-out data (loss {last.held_out_loss:.6f} against "
            f"{best.held_out_loss:.6f}), so the file gets {kept}; more positions may help"
        )
    return start, best


def _judged(number: int, weights: Floats, held_out: Records) -> Round:
    whole = np.rint(weights * SCORE_SCALE).astype(int)
    outputs = [rows @ (whole / SCORE_SCALE).astype(np.float32) for _, rows in _feature_matrices(held_out)]
    text = terms_text(TERM_SIZES, whole.reshape(2, -1).T.tolist())
    return Round(number, mean_loss(np.concatenate(outputs), held_out), text)


def _gauss_newton_step(weights: Floats, records: Records) -> Floats:
    of_term = [MATERIAL_L2_PENALTY if name == "material" else L2_PENALTY for name in TERM_SIZES]
    penalties = np.tile(np.repeat(of_term, list(TERM_SIZES.values())), 2) * len(records)
    hessian, gradient = np.diag(penalties), penalties * weights
    for run, rows in _feature_matrices(records):
        errors, gradients = errors_and_gradients(rows @ weights.astype(np.float32), run["score"])
        rows *= gradients[:, None]
        hessian += rows.T @ rows
        gradient += errors @ rows
    return np.linalg.solve(hessian, gradient)


def _feature_matrices(records: Records) -> Iterator[tuple[Records, Floats]]:
    """Runs of records, each with the matrix that turns the weights into their outputs."""
    for start in range(0, len(records), ROWS_AT_ONCE):
        run = records[start : start + ROWS_AT_ONCE]
        counts, tapers = count_records(as_bytes(run))
        yield run, (tapers[:, :, None] * counts[:, None, :]).reshape(len(run), -1)
