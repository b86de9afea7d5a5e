"""Records where the engine spends its time, for the compiler to optimise. One profile serves all targets."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension

import setup
from tools.packaging.compiler import ZIG_CC, compile_modules
from tools.packaging.sources import CACHE, conda_environment
from tools.packaging.targets import TARGETS


def recorded_profile(extensions: list[Extension]) -> Path:
    """Named after all that it depends on, since Zig's cache knows a profile only by its name."""
    core = [extension for extension in extensions if extension.name.startswith("engine.")]
    inputs: list[str | Path] = [__file__, setup.WORKLOAD, *Path("engine").rglob("*.nnue"), setup.TUNABLES]
    inputs += sorted({str(path) for extension in core for path in (*extension.sources, *extension.depends)})
    version = subprocess.check_output([*ZIG_CC, "-dumpversion"], text=True).partition(".")[0]
    digest = hashlib.sha256(b"".join(Path(path).read_bytes() for path in inputs)).hexdigest()
    profile = CACHE / "profiles" / f"{version}-{digest[:12]}.profdata"
    if not profile.exists():
        profile.parent.mkdir(exist_ok=True)
        _record(core, version, profile)
    return profile


def _record(core: list[Extension], version: str, profile: Path) -> None:
    """Zig comes without the library that counts and the program that merges the counts."""
    llvm = conda_environment(f"llvm-{version}", "linux-64", f"llvm-tools={version}", f"compiler-rt{version}_linux-64")
    library = next(llvm.rglob("libclang_rt.profile*.a"))
    # These counts belong to the C. Those of -fprofile-generate belong to compiled code, which differs by target.
    counting = ["-fprofile-instr-generate", "-Wl,--whole-archive", str(library), "-Wl,--no-whole-archive"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree("engine", folder / "engine", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
        compile_modules(TARGETS["linux-x64"], core, folder, counting)
        subprocess.run([sys.executable, "-E", "-S", shutil.copy(setup.WORKLOAD, folder)], cwd=folder, check=True)
        merged = folder / "merged"
        subprocess.run([llvm / "bin/llvm-profdata", "merge", *folder.glob("*.profraw"), "-o", merged], check=True)
        shutil.move(merged, profile)
