"""Makes a target's wheel. A download holds the same files."""

import email
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wheel.wheelfile import WheelFile

import setup
from tools.packaging.compiler import compile_fathom, compile_modules, compiled_in_licenses
from tools.packaging.profile import recorded_profile
from tools.packaging.targets import PYTHON_VERSION, TARGETS, Target


def lay_out_zermelo(target: Target, folder: Path) -> str:
    """Put Zermelo into `folder` as it lies when installed, and return its version."""
    with tempfile.TemporaryDirectory() as scratch:
        steps = ["dist_info", "--output-dir", scratch, "build_py", "--build-lib", str(folder)]
        subprocess.run([sys.executable, "setup.py", "--quiet", *steps], stdout=sys.stderr, check=True)
        metadata = Path(shutil.move(next(Path(scratch).glob("*.dist-info")), folder))
    extensions = setup.all_extensions()
    setup.translate(extensions)  # The C is the same for all targets.
    # A few functions of the system's and Python's headers differ by target, and so go without counts.
    with_profile = [f"-fprofile-instr-use={recorded_profile(extensions)}", "-Wno-profile-instr-out-of-date"]
    compile_modules(target, extensions, folder, with_profile)
    compile_fathom(target, folder)
    for name, source in compiled_in_licenses(target).items():
        shutil.copyfile(source, metadata / "licenses" / name)
    return email.message_from_bytes((metadata / "METADATA").read_bytes())["Version"]


def write_wheel(target: Target, destination: Path) -> Path:
    tag = f"cp{PYTHON_VERSION.replace('.', '')}-abi3-{target.wheel}"
    with tempfile.TemporaryDirectory() as folder:
        lay_out_zermelo(target, Path(folder))
        metadata = next(Path(folder).glob("*.dist-info"))
        (metadata / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: zermelo\nRoot-Is-Purelib: false\nTag: {tag}\n")
        path = destination / f"{metadata.stem}-{tag}.whl"
        with WheelFile(path, "w") as wheel:
            wheel.write_files(folder)
    return path


if __name__ == "__main__":
    print(write_wheel(TARGETS[sys.argv[1]], Path(sys.argv[2])))
