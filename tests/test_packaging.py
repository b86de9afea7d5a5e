"""What can be checked of the packages without building them. tools/packaging/check.sh checks the built ones."""

import re
import subprocess
import sys
from fnmatch import fnmatch

from tools.packaging.sources import ROOT, SETTINGS
from tools.packaging.targets import TARGETS

BUILT = ("*.pyc", "*.so", "*.pyd", "libfathom.*", ".*")


def test_every_data_file_is_installed():
    patterns = ["*.py", *BUILT, *SETTINGS["tool"]["setuptools"]["package-data"]["*"]]
    files = [path for top in ("engine", "zermelo", "perft_data") for path in (ROOT / top).rglob("*") if path.is_file()]
    assert [path for path in files if not any(fnmatch(path.name, pattern) for pattern in patterns)] == []


def test_the_workflow_builds_every_download_and_wheel():
    workflow = (ROOT / ".github/workflows/release.yml").read_text()
    downloads, wheels = (set(names.split()) for names in re.findall(r"for target in (.*?);", workflow))
    assert downloads == {name for name, target in TARGETS.items() if target.has_download}
    assert wheels == set(TARGETS)


def test_a_target_without_a_download_is_refused_before_anything_is_fetched(tmp_path):
    command = [sys.executable, ROOT / "tools/package.py", "linux-arm64", "dist"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (ended.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "add --wheel" in ended.stderr
