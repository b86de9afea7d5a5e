"""Loading the model of people's moves."""

import functools
import os
from typing import TYPE_CHECKING

from engine.eval.nnue.loading import load_network
from engine.files import file_stamp

if TYPE_CHECKING:
    from engine.human._model import Model

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "default.human")


def load_model(path: str, kernel: str) -> "Model":
    """The model that a file holds now; for no path, the one that ships. Raises InputError."""
    path = os.path.expanduser(path) or DEFAULT_PATH
    return _read(path, kernel, file_stamp(path))


@functools.lru_cache(maxsize=4)
def _read(path: str, kernel: str, _stamp: object) -> "Model":
    # An engine that plays no level never imports these.
    from engine.human._model import Model
    from engine.human.file import read_model

    return Model(read_model(path), load_network("", kernel))
