"""The private Python of a download: the interpreter, the standard library, and the shared libraries that they need."""

import compileall
import hashlib
import py_compile
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tools.packaging import licenses
from tools.packaging.binaries import binaries_in, file_name, needed_libraries
from tools.packaging.sources import CACHE, SETTINGS, conda_packages, install_libraries
from tools.packaging.targets import PYTHON_VERSION, Target

PACKAGES = "packages"
STANDARD_LIBRARY = "standard-library.zip"
WITHOUT_DOCSTRINGS = 2
UNUSED = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "config-*", "lib-dynload", "*.ico", "*.pdb"),
    *("curses", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtle*", "venv"),
    *(
        "_crypt.*",
        "_curses*",
        "_msi.*",
        "*_test.*",
        "_test*",
        "_tkinter.*",
        "_xx*",
        "nis.*",
        "readline.*",
        "xxlimited*",
    ),
)
# Scripts that name this machine's Python, what only a library's developers use, and the colouring of source code.
UNUSED_OF_LIBRARIES = (
    *("bin", "**/*.pyi", "pygments/lexers/[a-z]*.py", "pygments/lexers/_*_builtins.py"),
    *("numpy/**/tests", "numpy/f2py", "numpy/_core/include", "numpy/_core/lib"),
    *("numpy/_core/_simd.*", "numpy/_core/_operand_flag_tests.*", "numpy/_core/_[rsu]*_tests.*", "numpy/random/lib"),
)
# Other libraries come as bytecode alone, which halves their size. The GPL asks for this one's source.
WITH_SOURCE = ("chess",)
# Windows has had its own since Windows 10, and never loads a program's copy.
SYSTEM_PACKAGES = {"ucrt"}


def python_and_libraries(target: Target) -> Path:
    """A folder with `runtime` and `licenses`. It is made again only if the dependencies or this code have changed."""
    dependencies = SETTINGS["project"]["dependencies"]
    recipe = repr((target, dependencies, Path(__file__).read_bytes(), Path(licenses.__file__).read_bytes()))
    folder = CACHE / "runtimes" / f"{target.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        packages = draft / "runtime" / PACKAGES
        install_libraries(target, dependencies, packages)
        for path in [path for pattern in UNUSED_OF_LIBRARIES for path in packages.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for metadata in packages.glob("*.dist-info"):
            licenses.copy_from_wheel(metadata, draft / "licenses")
        compile_bytecode(packages, beside_source=True)
        for path in list(packages.rglob("*.py")):
            (path.with_suffix(".pyc") if path.relative_to(packages).parts[0] in WITH_SOURCE else path).unlink()
        for name in WITH_SOURCE:
            compile_bytecode(packages / name)
        for package in _install_python(target, packages.parent):
            licenses.copy_from_conda_package(package, draft / "licenses")
        draft.rename(folder)
    return folder


def _install_python(target: Target, runtime: Path) -> list[Path]:
    """Add Python to `runtime`, which has its packages already. Returns the conda packages that gave any file."""
    packages = conda_packages(target)
    python = packages["python"]
    if target.system == "windows":
        name = f"python{PYTHON_VERSION.replace('.', '')}"
        shutil.copytree(python / "DLLs", runtime, ignore=UNUSED, dirs_exist_ok=True)
        for file in ("python.exe", "python3.dll"):
            shutil.copy(python / file, runtime)
        _write_search_path(runtime / f"{name}._pth", [STANDARD_LIBRARY, ".", PACKAGES])
        _pack_standard_library(python / "Lib", runtime)
        libraries = runtime
    else:
        # The programs look for libraries at these places relative to themselves.
        standard = f"lib/python{PYTHON_VERSION}"
        shutil.copytree(python / standard / "lib-dynload", runtime / standard / "lib-dynload", ignore=UNUSED)
        (runtime / "bin").mkdir()
        shutil.copy(python / f"bin/python{PYTHON_VERSION}", runtime / "bin/python")
        folders = [STANDARD_LIBRARY, f"{standard}/lib-dynload", PACKAGES]
        _write_search_path(runtime / "bin/python._pth", [f"../{folder}" for folder in folders])
        _pack_standard_library(python / standard, runtime)
        libraries = runtime / "lib"
    used = _add_libraries(runtime, libraries, packages)
    if target.system == "linux":
        with_symbols = [*binaries_in(runtime / "bin"), *binaries_in(libraries)]
        subprocess.run(["strip", "--strip-unneeded", *with_symbols], check=True)
    return [packages[name] for name in {"python", *used}]


def compile_bytecode(folder: Path, *, beside_source: bool = False, optimize: int = 0) -> None:
    """Unpacking changes the sources' times. Python does not check this kind against them, so it writes none."""
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(
        folder, quiet=1, legacy=beside_source, optimize=optimize, invalidation_mode=mode, stripdir=str(folder)
    ):
        raise SystemExit(f"error: a module in {folder} does not compile")


def _write_search_path(file: Path, folders: list[str]) -> None:
    """With this file, Python ignores the environment's variables, the registry and the user's own packages."""
    file.write_text("".join(f"{folder}\n" for folder in folders))


def _pack_standard_library(source: Path, runtime: Path) -> None:
    """As one file, since Windows takes long to unpack many. The download's own compression covers it."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(runtime / STANDARD_LIBRARY, "w") as archive:
        copy = shutil.copytree(source, Path(scratch, "library"), ignore=UNUSED)
        compile_bytecode(copy, beside_source=True, optimize=WITHOUT_DOCSTRINGS)
        for path in sorted(copy.rglob("*.pyc")):
            archive.write(path, path.relative_to(copy))


def _add_libraries(runtime: Path, destination: Path, packages: dict[str, Path]) -> set[str]:
    """Copy each library that a file needs and a conda package has, and then those that it needs in turn."""
    offered = {
        path.name.lower(): (name, path)
        for name, folder in packages.items()
        for pattern in ("*.dll", "Library/bin/*.dll", "lib/*.so*", "lib/*.dylib")
        for path in folder.glob(pattern)
        if name not in SYSTEM_PACKAGES
    }
    used, unread = set(), list(binaries_in(runtime))
    while unread:
        binary = unread.pop()
        # On Linux and macOS a wheel's modules do not look among Python's libraries: they bring their own.
        if destination != runtime and binary.is_relative_to(runtime / PACKAGES):
            continue
        for library in needed_libraries(binary):
            if found := offered.pop(file_name(library), None):
                name, path = found
                used.add(name)
                unread.append(Path(shutil.copy(path, destination)))
    return used
