"""A training run on disk, so that it can go on after it is killed: a numpy archive."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np

from engine.errors import InputError
from zermelo.formats.output import write_whole
from zermelo.training.trainer import Plan, Progress

VERSION = 1


def save_checkpoint(path: Path, progress: Progress, plan: Plan) -> None:
    archive = io.BytesIO()
    np.savez(
        archive,
        version=VERSION,
        plan=np.array(plan, np.float64),
        step=progress.step,
        regions=list(progress.model.regions),
        weights=progress.model.weights,
        output_biases=progress.model.output_biases,
        moments=progress.moments,
        bias_moments=progress.bias_moments,
    )
    write_whole(path, archive.getvalue())


def resume(path: Path, progress: Progress, plan: Plan) -> None:
    """Bring a run that has just begun to where the checkpoint of the same run left off."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            saved = dict(archive)
        version = int(saved["version"])
        same = version == VERSION and (
            saved["plan"].tolist() == [float(number) for number in plan]
            and saved["regions"].tolist() == list(progress.model.regions)
            and saved["weights"].shape == progress.model.weights.shape
        )
        if same:
            progress.model.weights[:], progress.model.output_biases[:] = saved["weights"], saved["output_biases"]
            progress.moments[:], progress.bias_moments[:] = saved["moments"], saved["bias_moments"]
            progress.step = int(saved["step"])
    except (KeyError, TypeError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: not a whole checkpoint of Zermelo's; remove it to start again") from None
    if version != VERSION:
        raise InputError(f"{path}: the checkpoint has format version {version}, and this Zermelo reads {VERSION}")
    if not same:
        raise InputError(
            f"{path}: the checkpoint is of a run with other flags; give those, or remove it to start again"
        )
