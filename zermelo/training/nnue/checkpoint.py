"""A training run on disk, so that it can go on after it is killed: a numpy archive."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.eval.nnue.file import INPUTS, OUTPUT_BUCKETS
from zermelo.formats.output import write_whole
from zermelo.training.nnue.learner import TILE, Learner, tiled_hidden, tiled_inputs
from zermelo.training.nnue.model import Model
from zermelo.training.nnue.trainer import Plan, Progress

VERSION = 3
Arrays = dict[str, np.ndarray]


def save_checkpoint(path: Path, progress: Progress, plan: Plan) -> None:
    archive, model, moments = io.BytesIO(), progress.learner.model(), progress.learner.moments
    np.savez(
        archive,
        version=VERSION,
        plan=np.array(plan, np.float64),
        step=progress.step,
        king_buckets=list(model.king_buckets),
        inputs=model.inputs,
        hidden=model.hidden,
        heads=model.heads,
        threats=model.threats,
        threat_moments=moments.threats,
        input_moments=moments.inputs,
        hidden_moments=moments.hidden,
        head_moments=moments.heads,
    )
    write_whole(path, archive.getvalue())


def resume(path: Path, start: Model, plan: Plan, threads: int) -> Progress:
    """The run that began with this model and plan, where its checkpoint left off."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            saved = dict(archive)
        version, step, saved_plan = int(saved["version"]), int(saved["step"]), saved["plan"].tolist()
        if version in range(1, VERSION + 1):
            learner = (_migrated if version == 1 else _restored)(saved, plan.batch, threads)
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: not a whole checkpoint of Zermelo's; remove it to start again") from None
    if version not in range(1, VERSION + 1):
        raise InputError(f"{path}: the checkpoint has format version {version}, and this Zermelo reads up to {VERSION}")
    # A run of version 1 goes on at twice the width that its flags gave.
    widths = start.width, 2 * start.width
    if (
        saved_plan != list(map(float, plan))
        or learner.king_buckets != start.king_buckets
        or learner.width not in widths
    ):
        raise InputError(
            f"{path}: the checkpoint is of a run with other flags; give those, or remove it to start again"
        )
    return Progress(learner, step)


def _restored(saved: Arrays, batch: int, threads: int) -> Learner:
    model = Model(bytes(saved["king_buckets"].tolist()), saved["inputs"], saved["hidden"], saved["heads"])
    model.threats = saved.get("threats", model.threats)
    learner = Learner(model, batch, threads)
    for moments, name in zip(learner.moments, ("input", "hidden", "head", "threat"), strict=True):
        if moments.size:
            moments[:] = saved[f"{name}_moments"]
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
