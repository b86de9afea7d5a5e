"""The C headers on this machine."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.eval.nnue._network import available_kernels

HERE = Path(__file__).parent
HEADERS = HERE.parents[1] / "engine" / "native"


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("cc"), reason="needs GCC or Clang as `cc`")
def test_every_kernel_of_this_processor_gives_the_integers_of_plain_arithmetic(tmp_path):
    program = tmp_path / "check_headers"
    baseline = ["-msse4.2", "-mpopcnt"] if platform.machine() == "x86_64" else []
    subprocess.run(["cc", "-O1", *baseline, "-I", HEADERS, HERE / "check_headers.c", "-o", program], check=True)
    ended = subprocess.run([program], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
    checksums = dict(line.split() for line in ended.stdout.splitlines())
    assert list(checksums) == available_kernels()
    assert len(set(checksums.values())) == 1
