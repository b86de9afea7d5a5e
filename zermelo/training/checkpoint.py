"""A training run on disk, so that it can go on after it is stopped: a numpy archive that names what it depends on."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from zermelo.formats.output import write_whole
from zermelo.jobs.dependencies import Dependencies, check_same

ADVICE = "give the same to go on, or remove it to start again"


def save_checkpoint(path: Path, depends_on: Dependencies, arrays: Mapping[str, Any]) -> None:
    archive = io.BytesIO()
    np.savez(archive, depends_on=json.dumps(depends_on), **arrays)
    write_whole(path, archive.getvalue())


def load_checkpoint(path: Path, depends_on: Dependencies) -> dict[str, np.ndarray]:
    """Raises InputError if the file is damaged, or is another run's."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            arrays = dict(archive)
        saved = json.loads(str(arrays.pop("depends_on", "null")))
    except (KeyError, ValueError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error):
        raise damaged(path) from None
    check_same(saved, depends_on, path, ADVICE)
    return arrays


def damaged(path: Path) -> InputError:
    return InputError(f"{path}: not a whole checkpoint of Zermelo's; remove it to start again")
