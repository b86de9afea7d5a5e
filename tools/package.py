"""Builds a download or a wheel for any system. It runs on Debian for x86-64, and needs micromamba and binutils.

The compiler, the Pythons and the libraries are fetched on first use, and kept under ~/.cache/zermelo-packaging.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # A script sees only its own folder.

from tools.packaging.sources import ROOT, build_python
from tools.packaging.targets import TARGETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path, help="where to write the file")
    parser.add_argument("--wheel", action="store_true", help="write the wheel in place of the download")
    arguments = parser.parse_args()
    if not (arguments.wheel or TARGETS[arguments.target].has_download):
        parser.error(f"{arguments.target} has only a wheel: add --wheel")
    if missing := [program for program in ("apt-get", "micromamba", "strip") if not shutil.which(program)]:
        parser.error(f"not found on PATH: {', '.join(missing)}; see docs/platforms.md")
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        python = build_python()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    module = "tools.packaging.wheel" if arguments.wheel else "tools.packaging.download"
    folder = arguments.folder.resolve()
    os.chdir(ROOT)
    os.execv(python, [str(python), "-E", "-s", "-m", module, str(arguments.target), str(folder)])


if __name__ == "__main__":
    main()
