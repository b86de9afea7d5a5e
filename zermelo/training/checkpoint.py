"""A training run on disk, so that it can go on after it is stopped: a numpy archive that names what it depends on."""

import contextlib
import io
import json
import time
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError, check_version
from zermelo.formats.output import is_stream, write_whole
from zermelo.jobs.dependencies import Dependencies, check_same

ADVICE = "give the same to go on, or remove it to start again"
Arrays = dict[str, np.ndarray]


class Checkpoint:
    """The file `OUT.checkpoint`. It depends on a format `version`, not on the build, so later releases read it."""

    def __init__(self, out: Path, version: int, depends_on: Dependencies) -> None:
        self.path, self._saved_at = out.with_name(out.name + ".checkpoint"), time.monotonic()
        self._out, self._version, self._depends_on = out, version, depends_on

    @property
    def age(self) -> float:
        """Seconds since the last save, or since the start."""
        return time.monotonic() - self._saved_at

    def save(self, arrays: Mapping[str, Any]) -> None:
        """Not beside a device such as /dev/null."""
        if not is_stream(self._out):
            archive = io.BytesIO()
            np.savez(archive, version=self._version, depends_on=json.dumps(self._depends_on), **arrays)
            write_whole(self.path, archive.getvalue())
        self._saved_at = time.monotonic()

    @contextlib.contextmanager
    def loading(self) -> Iterator[Arrays]:
        """Raises InputError if the file is another run's or is damaged, also if the block finds an array amiss."""
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                saved = dict(archive)
            check_version(str(self.path), int(saved["version"]), self._version)
            check_same(json.loads(str(saved.get("depends_on", "null"))), self._depends_on, self.path, ADVICE)
            yield saved
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error):
            raise InputError(f"{self.path}: not a whole checkpoint of Zermelo's; remove it to start again") from None
