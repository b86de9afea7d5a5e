"""Fetches what a package is made from: Python from conda-forge, libraries from PyPI, and Fathom from Debian."""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tomllib
import urllib.parse
import urllib.request
from pathlib import Path

from tools.packaging.targets import MACOS_VERSION, PYTHON_VERSION, Target

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "zermelo-packaging")
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PYTHON = (f"python={PYTHON_VERSION}", "pip")
FATHOM_ARCHIVE = "fathom_1.0+git.20190811.97fb5c.orig.tar.gz"
FATHOM_SHA256 = "389c12b2b2142ae38eea183dbb0ee1e9097bea2af23720d020bed23ef6e4339c"
# The oldest systems that the fetched programs must run on.
OLDEST_SYSTEMS = {
    "CONDA_OVERRIDE_GLIBC": "2.28",
    "CONDA_OVERRIDE_WIN": "10",
    "CONDA_OVERRIDE_OSX": MACOS_VERSION,
    "MACOSX_DEPLOYMENT_TARGET": MACOS_VERSION,
}


def build_python() -> Path:
    """A Python with the build's tools. It has the downloads' version, since it writes their bytecode."""
    python = conda_environment("build", "linux-64", *PYTHON) / "bin/python"
    tools = [*SETTINGS["build-system"]["requires"], *SETTINGS["dependency-groups"]["packaging"]]
    subprocess.run([python, "-I", "-m", "pip", "install", "--quiet", "--root-user-action=ignore", *tools], check=True)
    return python


def conda_packages(target: Target) -> dict[str, Path]:
    """The folder of each package of the target's Python, as its makers signed it.

    The installed copies will not do: micromamba writes the path of this machine's environment into them.
    """
    records = (conda_environment(target.name, target.conda, *PYTHON) / "conda-meta").glob("*.json")
    packages = (json.loads(record.read_bytes()) for record in sorted(records))
    return {package["name"]: Path(package["extracted_package_dir"]) for package in packages}


def conda_environment(name: str, platform: str, *packages: str) -> Path:
    prefix = CACHE / "pythons" / name
    if not any(prefix.glob("conda-meta/*.json")):
        command = ["micromamba", "create", "--quiet", "--yes", "--no-pyc", "--root-prefix", str(CACHE / "conda")]
        command += ["--prefix", str(prefix), "--platform", platform, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*command, *packages], env=os.environ | OLDEST_SYSTEMS, check=True)
    return prefix


def install_libraries(target: Target, requirements: list[str], folder: Path) -> None:
    """uv reads a requirement's markers as the target would, where pip reads them for this machine."""
    command = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-config", "--only-binary", ":all:"]
    command += ["--cache-dir", str(CACHE / "uv"), "--link-mode", "copy", "--target", str(folder)]
    command += ["--python", sys.executable, "--python-platform", target.uv]
    subprocess.run([*command, *requirements], env=os.environ | OLDEST_SYSTEMS, check=True)


def fathom_source() -> Path:
    """The folder of Fathom's source. Its archive lies beside the library's package, in the mirror that apt uses."""
    folder = CACHE / "fathom"
    if not any(folder.glob("*/LICENSE")):
        listing = subprocess.check_output(["apt-get", "download", "--print-uris", "libfathom1"], text=True)
        address = urllib.parse.urljoin(listing.split("'")[1], urllib.parse.quote(FATHOM_ARCHIVE))
        with urllib.request.urlopen(address) as response:
            contents = response.read()
        if hashlib.sha256(contents).hexdigest() != FATHOM_SHA256:
            sys.exit(f"error: {address} does not have the expected checksum")
        with tarfile.open(fileobj=io.BytesIO(contents)) as archive:
            archive.extractall(folder, filter="data")
    return next(folder.glob("*/LICENSE")).parent
