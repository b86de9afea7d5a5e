"""Builds the Cython core. Everything else about the package is in pyproject.toml.

With GCC, the hot modules are compiled twice: first to record a short search, then optimised for what was recorded.
ZERMELO_BUILD=plain leaves that out. ZERMELO_BUILD=checked turns on bounds checks, assertions, AddressSanitizer and
UBSan (GCC or Clang), and makes Cython's performance hints fatal.
"""

import compileall
import contextlib
import io
import os
import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILDS = ("profiled", "plain", "checked")
BUILD = os.environ.get("ZERMELO_BUILD") or BUILDS[0]
CHECKED = BUILD == "checked"
PACKAGES = ("engine", "zermelo")
HEADERS = Path("engine/native")
TUNABLES = Path("engine/search/tunables.py")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=undefined", "-fno-omit-frame-pointer"]

HOT_MODULES = {f"engine.{name}" for name in ("_search", "_eval", "board._movegen", "board._position", "board._perft")}
WORKLOAD = Path("tools/packaging/profile_workload.py")
# The workload takes a few seconds. This only keeps a machine on which it hangs from hanging the install.
WORKLOAD_SECONDS = 300
# Without partial training, what the workload never reached would be compiled for size. The deeper inlining of this
# build makes GCC suspect fields that are set on every path that reads them.
WITH_PROFILE = ["-fprofile-partial-training", "-Werror=missing-profile", "-Wno-maybe-uninitialized"]


def targets_only_x86_64() -> bool:
    """Whether x86-64 flags are safe: macOS builds may be for Arm, or for both at once, on either kind of host."""
    if sys.platform == "darwin":
        return "arm64" not in (os.environ.get("ARCHFLAGS") or sysconfig.get_config_var("CFLAGS") or "") and (
            "x86_64" in os.environ.get("ARCHFLAGS", platform.machine())
        )
    return sysconfig.get_platform().endswith(("x86_64", "amd64"))


def gnu_flags() -> list[str]:
    """Flags for GCC and Clang. Python's own include -fwrapv, which costs speed and hides overflows from UBSan."""
    flags = ["-fno-wrapv", "-fno-math-errno"]
    if targets_only_x86_64():
        # The level with a popcount instruction. Wider vectors are chosen at run time, never at build time.
        flags += ["-msse4.2", "-mpopcnt"]
    if CHECKED:
        return [*flags, "-O1", "-g1", "-UNDEBUG", *SANITIZERS]
    return [*flags, "-O3", "-g0", "-fno-stack-protector"]


def declare_tunables() -> None:
    """Write the core's struct from the one table of tunables. Writing it unchanged would make every module stale."""
    fields = "".join(f"    int {name}\n" for name in runpy.run_path(str(TUNABLES))["TUNABLES"])
    text, struct = f"# Written by setup.py.\ncdef struct Tunables:\n{fields}", TUNABLES.with_suffix(".pxd")
    if not struct.exists() or struct.read_text() != text:
        struct.write_text(text)


def translate(extensions: list[Extension]) -> None:
    """Put the C that Cython writes in the place of each extension's .pyx file."""
    declare_tunables()
    directives = {
        "language_level": 3,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
        "wraparound": False,
        "cdivision": True,
        "auto_pickle": False,
    }
    messages = io.StringIO()
    try:
        with contextlib.redirect_stderr(messages):
            translated = cythonize(
                extensions, build_dir="build/checked" if CHECKED else "build/c", compiler_directives=directives
            )
    finally:
        sys.stderr.write(messages.getvalue())
    # The hint to turn bounds checks off is the only one that this build has asked for.
    hints = [line for line in messages.getvalue().splitlines() if "performance hint" in line]
    if CHECKED and any("boundscheck" not in hint for hint in hints):
        sys.exit("Cython gave a performance hint: a function on the hot path lacks `noexcept nogil`.")
    sources = {extension.name: extension.sources for extension in translated}
    for extension in extensions:
        extension.sources = sources[extension.name]


class BuildCore(build_ext):
    """Chooses flags once the compiler is known, and compiles on all cores."""

    def run(self) -> None:
        super().run()
        # pip does this for an ordinary install. Where Python may not write bytecode, each launch would compile it anew.
        if self.inplace:
            for package in PACKAGES:
                compileall.compile_dir(package, quiet=1)

    def build_extensions(self) -> None:
        translate(self.extensions)
        self.discard_other_build()
        stale = [extension for extension in self.extensions if self.force or not self.is_current(extension)]
        hot = [extension for extension in stale if extension.name in HOT_MODULES] if self.can_profile() else []
        self.compile([extension for extension in stale if extension not in hot])
        if hot and not self.compile_with_profile(hot):
            self.compile(hot)

    def product(self, extension: Extension) -> Path:
        return Path(self.get_ext_fullpath(extension.name))

    def discard_other_build(self) -> None:
        """Modules left by another value of ZERMELO_BUILD may be new enough, and yet are not the ones asked for."""
        stamp = Path(self.build_temp, "kind")
        if not stamp.exists() or stamp.read_text() != BUILD:
            self.discard(self.extensions)
            stamp.parent.mkdir(parents=True, exist_ok=True)
            stamp.write_text(BUILD)

    def discard(self, extensions: list[Extension]) -> None:
        for extension in extensions:
            self.product(extension).unlink(missing_ok=True)

    def is_current(self, extension: Extension) -> bool:
        product = self.product(extension)
        newest = max(os.path.getmtime(path) for path in [__file__, *extension.sources, *extension.depends])
        return product.exists() and product.stat().st_mtime >= newest

    def compile(self, extensions: list[Extension], *more_flags: str) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        if msvc and not self.compiler.initialized:
            self.compiler.initialize()  # or the threads would race to do it
        for extension in extensions:
            extension.extra_compile_args = ["/O2", "/std:c11"] if msvc else [*gnu_flags(), *more_flags]
            extension.extra_link_args = SANITIZERS if CHECKED else list(more_flags)
        self.discard(extensions)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            list(threads.map(self.build_extension, extensions))

    def can_profile(self) -> bool:
        """Only GCC is asked, and `gcc` may be another name for Clang."""
        if BUILD != "profiled" or self.compiler.compiler_type != "unix":
            return False
        try:
            macros = subprocess.check_output([*self.compiler.compiler_so, "-dM", "-E", "-x", "c", os.devnull])
        except (OSError, subprocess.SubprocessError):
            return False
        return b"__GNUC__" in macros and b"__clang__" not in macros

    def compile_with_profile(self, hot: list[Extension]) -> bool:
        """False if any step fails, as when the modules are for another machine. The caller then compiles plainly."""
        try:
            with tempfile.TemporaryDirectory() as folder:
                counts = os.path.join(folder, "counts")
                self.compile(hot, f"-fprofile-generate={counts}")
                self.run_workload(folder)
                self.compile(hot, f"-fprofile-use={counts}", *WITH_PROFILE)
        except BaseException as error:
            # A module that records is slow, and must not pass for finished in the next build.
            self.discard(hot)
            if not isinstance(error, Exception):
                raise
            print(f"building without a profile: {error}")
            return False
        return True

    def run_workload(self, folder: str) -> None:
        """Run it on a copy of the package, so that it meets the new modules and leaves nothing behind."""
        shutil.copytree("engine", Path(folder, "engine"), ignore=shutil.ignore_patterns("*.so", "__pycache__"))
        for extension in self.extensions:
            if extension.name.startswith("engine."):
                shutil.copy(self.product(extension), Path(folder, *extension.name.split(".")).parent)
        command = [sys.executable, "-E", "-S", shutil.copy(WORKLOAD, folder)]
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=WORKLOAD_SECONDS)


def extension_for(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[HEADERS.as_posix()],
        depends=[header.as_posix() for header in sorted(HEADERS.glob("*.h"))],
        define_macros=[] if CHECKED else [("CYTHON_WITHOUT_ASSERTIONS", "1")],
    )


def all_extensions() -> list[Extension]:
    return [extension_for(source) for package in PACKAGES for source in sorted(Path(package).rglob("*.pyx"))]


if __name__ == "__main__":
    if sys.maxsize < 1 << 32 or sys.byteorder != "little":
        sys.exit("Zermelo needs a 64-bit Python on a little-endian processor, such as x86-64 or Arm64.")
    if BUILD not in BUILDS:
        sys.exit(f"ZERMELO_BUILD is {BUILD!r}, but the builds are {', '.join(BUILDS)}")
    # setuptools-scm would end the build in a clone that another user owns, as one that is mounted in a container.
    os.environ.setdefault("SETUPTOOLS_SCM_IGNORE_DUBIOUS_OWNER", "1")
    setup(ext_modules=all_extensions(), cmdclass={"build_ext": BuildCore})
