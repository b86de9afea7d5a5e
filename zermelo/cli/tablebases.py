"""`zermelo tablebases`: reads every byte of a folder's Syzygy tables, and names those that are damaged or missing."""

import os
from typing import Annotated

import typer

from engine.syzygy.folders import survey
from engine.syzygy.layout import fault_of
from zermelo.cli.main import CHECK_FAILED
from zermelo.cli.options import Json
from zermelo.cli.output import print_json, progress, say
from zermelo.words import counted


def command(
    folders: Annotated[list[str], typer.Argument(metavar="FOLDER...", help="Folders of tables, as in SyzygyPath.")],
    as_json: Json = False,
) -> None:
    """Decode every block of every Syzygy table. Damage inside a table can crash an engine that probes it."""
    found = survey(os.pathsep.join(folders))
    faults, sound = list(found.faults), 0
    with progress("Tables", sum(map(os.path.getsize, found.files.values()))) as advance:
        for name, path in found.files.items():
            if fault := fault_of(path, *os.path.splitext(name), thorough=True):
                faults.append(f"{path} {fault}")
            sound += not fault
            advance(os.path.getsize(path))
    missing = found.missing()
    if as_json:
        print_json({"sound": sound, "faults": faults, "missing": missing})
    else:
        for fault in faults:
            say(fault, "red")
        if missing:
            say(f"Missing: {' '.join(missing)}")
        say(f"{counted(sound, 'sound file')}, {counted(len(faults), 'fault')}, {len(missing)} missing.")
    if faults:
        raise typer.Exit(CHECK_FAILED)
