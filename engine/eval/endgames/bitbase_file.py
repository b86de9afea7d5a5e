"""The file of solved endings, which tools/generate/bitbases.py writes."""

import mmap
import os

from engine.errors import InputError

DEFAULT_PATH = os.path.join(os.path.dirname(__file__), "endings.bitbases")


def map_bitbases(size: int, path: str | os.PathLike[str] = DEFAULT_PATH) -> mmap.mmap:
    """Mapped and not read, so that it costs neither time nor memory until a search reaches such an ending."""
    with open(path, "rb") as file:
        if (found := os.fstat(file.fileno()).st_size) != size:
            raise InputError(f"{os.fspath(path)} has {found:,} bytes, not {size:,}: install Zermelo again")
        return mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ)
