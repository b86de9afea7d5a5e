"""Checks a download or a wheel without running it: what each compiled file is for, and that it will find what it needs.

Usage: python -m tools.packaging.check_files FILE...
"""

import functools
import hashlib
import re
import shutil
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lief

from tools.packaging.binaries import binaries_in, file_name, needed_libraries, parse
from tools.packaging.sources import conda_packages
from tools.packaging.targets import MACOS_VERSION, PYTHON_VERSION, TARGETS, Target

MOST_BYTES = 60_000_000
# The libraries that every such system has.
SYSTEM_LIBRARIES = {
    "windows": r"api-ms-win-.*|(advapi32|bcrypt|bcryptprimitives|crypt32|iphlpapi|kernel32|ntdll|ole32|oleaut32|pdh"
    r"|powrprof|psapi|rpcrt4|shell32|user32|version|winmm|ws2_32)\.dll",
    "linux": r"ld-linux-.*|lib(c|dl|m|pthread|rt|util|gcc_s|stdc\+\+|z)\.so\.\d",
    "macos": r"/usr/lib/.*|/system/library/.*",
}
FATHOM_EXPORTS = {"tb_init", "tb_probe_wdl_impl", "tb_probe_root_impl", "TB_LARGEST"}
# From Apple's cs_blobs.h. All numbers in a signature are big-endian.
CODE_DIRECTORY = struct.Struct(">8xIII4xIIIBBxB")
HASHES = {1: hashlib.sha1, 2: hashlib.sha256}


def faults_in(target: Target, folder: Path) -> Iterator[str]:
    binaries = list(binaries_in(folder))
    present = {path.name.lower() for path in binaries} | {"python3.dll"}  # A wheel finds that one in its Python.
    for path in binaries:
        faults = [*_wrong_processor(target, path), *_missing_exports(path)]
        for library in needed_libraries(path):
            if file_name(library) not in present and not re.fullmatch(SYSTEM_LIBRARIES[target.system], library.lower()):
                faults.append(f"needs {library}")
        if target.system == "macos":
            faults += _faults_for_macos(target, path)
        yield from (f"{path.relative_to(folder)}: {fault}" for fault in faults)
    print(f"  {len(binaries)} compiled files checked")


def _wrong_processor(target: Target, path: Path) -> Iterator[str]:
    binary = parse(path)
    found = binary.format.name, binary.abstract.header.architecture.name
    wanted = {"windows": "PE", "linux": "ELF", "macos": "MACHO"}[target.system]
    if found != (wanted, "ARM64" if target.name.endswith("arm64") else "X86_64"):
        yield f"is for {found}"


def _missing_exports(path: Path) -> Iterator[str]:
    """Of our own libraries, which lie in the packages `engine` and `zermelo`."""
    if path.stem == "libfathom":
        wanted = FATHOM_EXPORTS
    elif (path.parent / f"{path.name.partition('.')[0]}.pyx").exists():
        wanted = {f"PyInit_{path.name.partition('.')[0]}"}
    else:
        return
    binary = parse(path)
    symbols = binary.exported_functions if isinstance(binary, lief.PE.Binary) else binary.exported_symbols
    yield from (f"does not export {name}" for name in wanted - {symbol.name.lstrip("_") for symbol in symbols})


def _faults_for_macos(target: Target, path: Path) -> Iterator[str]:
    binary = parse(path)
    oldest = binary.build_version.minos if binary.has_build_version else binary.version_min.version
    if tuple(oldest[:2]) > tuple(map(int, MACOS_VERSION.split("."))):
        yield f"needs macOS {oldest}"
    contents = path.read_bytes()[binary.fat_offset :]
    if not binary.has_code_signature or not _signature_matches(bytes(binary.code_signature.content), contents):
        yield "has no signature that matches it, so macOS would not load it"
    folders = [re.sub("@(loader|executable)_path", str(path.parent), command.path) for command in binary.rpaths]
    for library in needed_libraries(path):
        if not re.fullmatch(SYSTEM_LIBRARIES["macos"], library.lower()):
            places = [library.replace("@rpath", folder) for folder in folders]
            places.append(library.replace("@loader_path", str(path.parent)))
            if not any(place.startswith(str(path.parent)) and Path(place).exists() for place in places):
                yield f"would not find {library}"
    from_python = {symbol.name for symbol in binary.imported_symbols if re.match("__?Py", symbol.name)}
    yield from (f"needs {name}" for name in from_python - _exports_of_python(target))


@functools.cache
def _exports_of_python(target: Target) -> set[str]:
    python = parse(conda_packages(target)["python"] / f"bin/python{PYTHON_VERSION}")
    return {symbol.name for symbol in python.exported_symbols}


def _signature_matches(signature: bytes, contents: bytes) -> bool:
    """The signature's first part lists a hash of each page of the file."""
    directory = signature[struct.unpack_from(">I", signature, 16)[0] :]
    _, _, start, _, count, limit, size, kind, page_bits = CODE_DIRECTORY.unpack_from(directory)
    pages = (contents[at : min(at + (1 << page_bits), limit)] for at in range(0, limit, 1 << page_bits))
    return b"".join(HASHES[kind](page).digest() for page in pages) == directory[start : start + count * size]


def is_sound(file: Path) -> bool:
    target = next(each for each in TARGETS.values() if each.name in file.name or each.wheel in file.name)
    print(f"{file.name}: {file.stat().st_size / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(file, folder, "zip" if file.suffix == ".whl" else None)
        faults = list(faults_in(target, Path(folder)))
    if file.stat().st_size >= MOST_BYTES:
        faults.append("it is too large")
    for fault in faults:
        print(f"  FAILED: {fault}")
    return not faults


if __name__ == "__main__":
    results = [is_sound(Path(name)) for name in sys.argv[1:]]
    sys.exit(not all(results))
