"""Compiles for any target with Zig's Clang, which keeps each object that it has made in a cache."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension

import setup
from tools.packaging.sources import CACHE, conda_packages, fathom_source
from tools.packaging.targets import PYTHON_VERSION, Target

NATIVE = Path("tools/packaging/native")
# With the limited API, one wheel serves every later Python.
LIMITED_API = "-DPy_LIMITED_API=0x{:02X}{:02X}0000".format(*map(int, PYTHON_VERSION.split(".")))
ZIG_CC = [sys.executable, "-m", "ziglang", "cc"]
FLAGS = ["-O3", "-s", "-DNDEBUG", "-fno-math-errno", "-fno-stack-protector", "-fomit-frame-pointer"]


def compile_c(target: Target, product: Path, *arguments: str | Path) -> None:
    command = [*ZIG_CC, "-target", target.zig, f"-mcpu={target.processor}", *FLAGS]
    caches = {"ZIG_GLOBAL_CACHE_DIR": str(CACHE / "zig"), "ZIG_LOCAL_CACHE_DIR": str(CACHE / "zig")}
    # The linker leaves import libraries beside what it makes, so it does not write into the package.
    linked = CACHE / "linked" / target.name / product.name
    linked.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([*command, *arguments, "-o", linked], env=os.environ | caches, check=True)
    shutil.move(linked, product)


def python_headers(target: Target) -> list[str]:
    include = conda_packages(target)["python"] / "include"
    return [f"-I{include}", "-DMS_WIN64"] if target.system == "windows" else [f"-I{include}/python{PYTHON_VERSION}"]


def compile_modules(target: Target, extensions: list[Extension], folder: Path, hot_flags: list[str]) -> None:
    """Put each translated module beside its source in `folder`."""
    flags = ["-shared", "-fvisibility=hidden", "-DCYTHON_WITHOUT_ASSERTIONS=1", LIMITED_API, f"-I{setup.HEADERS}"]
    flags += python_headers(target)
    if target.system == "windows":
        flags += [str(conda_packages(target)["python"] / "libs/python3.lib"), "-ladvapi32"]
    elif target.system == "macos":
        flags += ["-undefined", "dynamic_lookup"]

    def compile_module(extension: Extension) -> None:
        product = folder / (extension.name.replace(".", "/") + target.module_suffix)
        more = hot_flags if extension.name in setup.HOT_MODULES else []
        compile_c(target, product, *flags, *map(str, extension.sources), *more)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        list(threads.map(compile_module, extensions))


def compile_fathom(target: Target, folder: Path) -> None:
    source = fathom_source() / "src"
    # Without threads, as Debian builds it: the engine makes each table's first probe before any search.
    flags = ["-shared", "-std=gnu11", "-w", "-DTB_NO_THREADS", f"-I{source}"]
    if target.system == "windows":
        flags += ["-include", str(NATIVE / "utf8_paths.h")]
    compile_c(target, folder / f"engine/syzygy/libfathom{target.library_suffix}", *flags, source / "tbprobe.c")


def compiled_in_licenses(target: Target) -> dict[str, Path]:
    """Of the code that is in the compiled files and is not Zermelo's."""
    zig = Path(str(importlib.metadata.distribution("ziglang").locate_file("ziglang")))
    licenses = {"Fathom.txt": fathom_source() / "LICENSE", "Zig-runtime.txt": zig / "LICENSE"}
    return licenses | ({"MinGW-w64.txt": zig / "lib/libc/mingw/COPYING"} if target.system == "windows" else {})
