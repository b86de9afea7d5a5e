"""Gathers the licences of what a download contains, into one folder for each part."""

import json
import shutil
import sys
from pathlib import Path

NAMES = ("licen", "copying", "notice", "authors")
# SQLite is in the public domain, and has no text to go with it.
PUBLIC_DOMAIN = "blessing"


def copy_from_conda_package(package: Path, destination: Path) -> None:
    texts = [folder for folder in (package / "info/licenses", package / "share/licenses") if folder.exists()]
    for folder in texts:
        shutil.copytree(folder, destination / package.name, dirs_exist_ok=True)
    if not texts:
        if json.loads((package / "info/index.json").read_bytes())["license"] != PUBLIC_DOMAIN:
            sys.exit(f"error: {package.name} comes without its licence")
        (destination / f"{package.name}.txt").write_text("This library is in the public domain.\n")


def copy_from_wheel(metadata: Path, destination: Path) -> None:
    """`metadata` is an installed wheel's dist-info folder."""
    names = [path.relative_to(metadata) for path in metadata.rglob("*") if path.is_file()]
    texts = [name for name in names if name.parts[0].lower().startswith(NAMES)]
    if not texts:
        sys.exit(f"error: {metadata.stem} comes without its licence")
    for name in texts:
        copy = destination / metadata.stem / name.as_posix().removeprefix("licenses/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(metadata / name, copy)
