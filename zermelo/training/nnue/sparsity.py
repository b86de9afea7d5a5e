"""The engine skips four pairwise products at a time where all are zero, so it matters which of them are neighbours."""

import numpy as np
from numpy.typing import NDArray

Activity = NDArray[np.bool_]  # [accumulator][pair]: whether that product is not zero


def sparse_order(active: Activity) -> NDArray[np.intp]:
    """An order of the pairs in which each four tend to be active together."""
    twos = _couples(active)
    return twos[_couples(active[:, twos[:, 0]] | active[:, twos[:, 1]])].ravel()


def _couples(active: Activity) -> NDArray[np.intp]:
    """All the columns in twos, those that overlap most first."""
    columns = active.astype(np.float32)
    together = columns.T @ columns
    counts = together.diagonal()
    overlap = together / (counts[:, None] + counts - together + 1)
    np.fill_diagonal(overlap, -1)
    couples = np.empty((len(counts) // 2, 2), np.intp)
    for couple in couples:
        couple[:] = np.unravel_index(overlap.argmax(), overlap.shape)
        overlap[couple] = overlap[:, couple] = -1
    return couples
