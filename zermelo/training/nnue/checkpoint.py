"""A network and its optimiser's moments as a checkpoint's arrays, in each version of that format."""

import numpy as np

from engine.eval.nnue.file import INPUTS, OUTPUT_BUCKETS
from zermelo.training.checkpoint import Arrays
from zermelo.training.nnue.learner import TILE, Learner, tiled_hidden, tiled_inputs
from zermelo.training.nnue.model import Model

VERSION = 3
MOMENTS = ("input_moments", "hidden_moments", "head_moments", "threat_moments")
# The width and the king buckets of the network that was shipped with each version that does not record its start.
SHIPPED_SHAPES = {1: (512, 4), 2: (1024, 8)}


def arrays_of(learner: Learner) -> Arrays:
    model = vars(learner.model()) | {"king_buckets": np.array(list(learner.king_buckets))}
    return model | dict(zip(MOMENTS, learner.moments, strict=True))


def learner_of(saved: Arrays, batch: int, threads: int) -> Learner:
    if saved["version"] == 1:
        return _migrated(saved, batch, threads)
    model = Model(bytes(saved["king_buckets"].tolist()), saved["inputs"], saved["hidden"], saved["heads"])
    model.threats, model.weight_step = saved.get("threats", model.threats), int(saved.get("weight_step", 0))
    learner = Learner(model, batch, threads)
    for moments, name in zip(learner.moments, MOMENTS, strict=True):
        if moments.size:
            moments[:] = saved[name]
    return learner


def _migrated(saved: Arrays, batch: int, threads: int) -> Learner:
    """Version 1 has tiles of the inputs' rows, the biases and the output weights; its moments then have shared rows."""
    king_buckets = bytes(saved["regions"].tolist())
    outputs = (max(king_buckets) + 1) * INPUTS + 1
    shared = outputs + 2 * OUTPUT_BUCKETS

    def paired(tiles: np.ndarray, biases: np.ndarray) -> Model:
        rows = np.hstack(list(tiles))
        return Model.of_screlu(king_buckets, np.vstack([rows[:outputs], rows[shared:]]), rows[outputs:shared], biases)

    learner = Learner(paired(saved["weights"], saved["output_biases"]).enlivened(), batch, threads)
    for power in range(2):  # the means, and then the squares
        moments = paired(saved["moments"][:, :, power], saved["bias_moments"][power])
        # Each of a pair has half of the gradient that their square had.
        learner.moments.inputs[:, :, power] = tiled_inputs(moments.inputs) / (2, 4)[power]
        hidden, heads = (
            tiled_hidden(moments.hidden).reshape(len(learner.inputs), -1, TILE),
            moments.heads.reshape(-1, TILE),
        )
        learner.moments.hidden[:, : hidden.shape[1], power], learner.moments.heads[: len(heads), power] = hidden, heads
    return learner
