"""What the folders of a SyzygyPath hold."""

import os
from typing import NamedTuple

from chess.syzygy import all_dependencies, is_tablename

from engine.errors import InputError
from engine.files import split_path
from engine.syzygy.layout import DTZ, WDL, fault_of


class Survey(NamedTuple):
    folders: list[str]
    files: dict[str, str]  # the path of each sound file, by its name
    damaged: set[str]  # the names of the others
    faults: list[str]  # a sentence for each damaged file or unreadable folder

    def tables(self, suffix: str) -> list[str]:
        """Names such as KQvKR."""
        return [name.removesuffix(suffix) for name in self.files if name.endswith(suffix)]

    def missing(self) -> list[str]:
        """The files that a probe of one of those present may need, after captures and promotions."""
        needed = all_dependencies({*self.tables(WDL), *self.tables(DTZ)})
        return sorted(name + suffix for name in needed for suffix in (WDL, DTZ) if name + suffix not in self.files)


def survey(path: str) -> Survey:
    """Check every table in the folders. Raises InputError if none of the folders holds a table that can be used."""
    found = Survey([], {}, set(), [])
    for folder in split_path(path):
        try:
            names = sorted(os.listdir(folder))
        except (OSError, ValueError) as error:
            found.faults.append(f"the folder {folder} cannot be read: {getattr(error, 'strerror', error)}")
            continue
        found.folders.append(os.path.abspath(folder))
        for name in names:
            _check(found, os.path.join(found.folders[-1], name))
    if not found.tables(WDL):
        raise InputError("SyzygyPath: " + "; ".join(found.faults or [f"there is no {WDL} table in {path}"]))
    return found


def _check(found: Survey, path: str) -> None:
    name = os.path.basename(path)
    table, suffix = os.path.splitext(name)
    if suffix in (WDL, DTZ) and is_tablename(table) and table.count("K") == 2 and name not in found.files:
        fault = fault_of(path, table, suffix) if os.path.isfile(path) else "is not a file"
        if fault:
            found.damaged.add(name)
            found.faults.append(f"{path} {fault}")
        else:
            found.files[name] = path
