"""Tables made for the tests. The format lets a table give one value for all its positions, which takes 80 bytes."""

import struct

import pytest

from engine.syzygy.fathom import library_paths

WDL_MAGIC, DTZ_MAGIC = bytes.fromhex("71e8235d"), bytes.fromhex("d7660ca5")
CONSTANT = 0x80
LOSS, BLESSED_LOSS, DRAW, CURSED_WIN, WIN = range(5)

needs_fathom = pytest.mark.skipif(not library_paths(), reason="libfathom is not installed")
# Values for ZERMELO_FATHOM.
PROBERS = [pytest.param("", id="libfathom", marks=needs_fathom), pytest.param("off", id="python-chess")]


def _file(magic, name, parts, body=b""):
    white, black = name.split("v")
    codes = [" PNBRQK".index(piece) for piece in white] + [8 + " PNBRQK".index(piece) for piece in black]
    header = magic + bytes([len(codes) << 4 | 1, 0, *(code * 0x11 for code in codes)])
    header += bytes(len(header) % 2) + parts
    return header + bytes(-len(header) % 64) + body + b"a checksum of 16"


def write_table(folder, name, white_to_move=WIN, black_to_move=LOSS, dtz=True):
    """A table of three pieces without pawns, in which only the turn matters."""
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.rtbw").write_bytes(
        _file(WDL_MAGIC, name, bytes([CONSTANT, white_to_move, CONSTANT, black_to_move]))
    )
    if dtz:
        (folder / f"{name}.rtbz").write_bytes(_file(DTZ_MAGIC, name, bytes([CONSTANT, 0])))
    return folder


def table_of_blocks(name, blocks):
    """A file whose header promises blocks of 64 bytes for White's turn. It can be measured, but not probed."""
    part = struct.pack("<BBBBIBBHH", 0, 6, 16, 0, blocks, 1, 1, 0, 0) + bytes([CONSTANT, LOSS])
    return _file(WDL_MAGIC, name, part + bytes(6 + 2 * blocks), b"\1" * 64 * blocks)
