"""Finds the compiled files in a folder, and the libraries that each one asks the system for."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import lief

# ELF, 64-bit Mach-O, a Mach-O file for several processors, and PE.
MAGICS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")

lief.logging.disable()


def binaries_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(4).startswith(MAGICS):
                    yield path


def parse(path: Path) -> Any:
    """Of a file for several of Apple's processors, the part for Arm."""
    if lief.is_macho(path) and (part := lief.MachO.parse(path).take(lief.MachO.Header.CPU_TYPE.ARM64)):
        return part
    return lief.parse(path)


def needed_libraries(path: Path) -> list[str]:
    """As the file spells them: a name, or on macOS a path."""
    binary = parse(path)
    if isinstance(binary, lief.MachO.Binary):
        return [each.name for each in binary.libraries if each.command != lief.MachO.LoadCommand.TYPE.ID_DYLIB]
    return list(binary.libraries)


def file_name(library: str) -> str:
    """In lower case, since Windows ignores case and its programs rely on that."""
    return PurePosixPath(library).name.lower()
