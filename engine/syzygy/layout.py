"""Whether a table's file is whole. A prober trusts the file, and reads past the end of one that was cut short.

The header says how large each part is, so the length of the whole follows from it without reading the rest.
"""

import mmap
import struct
from collections import Counter
from dataclasses import dataclass
from math import comb

from engine.syzygy._blocks import first_damage

WDL, DTZ = ".rtbw", ".rtbz"
MAGIC = {WDL: b"\x71\xe8\x23\x5d", DTZ: b"\xd7\x66\x0c\xa5"}
ALIGNMENT = 64
CHECKSUM_BYTES = 16

_PIECE_CODES = " PNBRQK"  # and 8 more for Black
_PAWN, _BLACK = 1, 8
_PAWN_SQUARES, _PAWN_FILES = 48, 4  # the other four files are mirrored
# Placements, up to symmetry, of the pieces that lead the index: three unlike pieces, or else the two kings.
_THREE_PIECES, _TWO_KINGS = 31332, 462
_BOTH_SIDES = 1  # a flag of the file
_MAPPED, _WIDE_MAP, _CONSTANT = 2, 16, 128  # flags of a part
_PART = struct.Struct("<BBBBIBB")
_INDEX_ENTRY_BYTES, _BLOCK_SIZE_BYTES, _SYMBOL_BYTES = 6, 2, 3


@dataclass
class Part:
    """The compressed values for one side to move and one file of the leading pawn, and where each piece of it lies."""

    block_bits: int
    index_bits: int
    spare_blocks: int
    blocks: int
    longest: int  # of the Huffman codes
    shortest: int
    code_at: int = 0
    symbols: int = 0
    index_entries: int = 0
    index_at: int = 0
    sizes_at: int = 0
    blocks_at: int = 0


def fault_of(path: str, name: str, suffix: str, thorough: bool = False) -> str | None:
    """What is wrong with the file of a table such as KQvKR, or None. Only a thorough check reads past the header."""
    try:
        with open(path, "rb") as file:
            start = file.read(len(MAGIC[suffix]))
            if start != MAGIC[suffix]:
                return "is cut short" if MAGIC[suffix].startswith(start) else "is not a Syzygy table"
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return _fault_in(data, name, suffix, thorough)
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    except (IndexError, struct.error):
        return "is cut short"


def _fault_in(data: mmap.mmap, name: str, suffix: str, thorough: bool) -> str | None:
    if len(data) % ALIGNMENT != CHECKSUM_BYTES:
        return "is cut short"
    count = len(name) - 1
    order_bytes = 2 if all("P" in side for side in name.split("v")) else 1
    pieces = [data[5 + order_bytes + index] & 0xF for index in range(count)]
    if sorted(map(_letters, (pieces, [piece ^ _BLACK for piece in pieces]))) != sorted(map(sorted, name.split("v"))):
        return "holds another table than its name says"
    files = range(_PAWN_FILES if "P" in name else 1)
    sides = 2 if suffix == WDL and data[4] & _BOTH_SIDES else 1
    sizes = [_positions(pieces, file) for file in files for _ in range(sides)]
    parts, length = _parts(data, _even(5 + len(files) * (order_bytes + count)), sizes, suffix == DTZ)
    if len(data) < length:
        return "is cut short"
    if not any(data[-CHECKSUM_BYTES:]):  # Some downloaders make the file at its full length first.
        return "is not downloaded to its end"
    for part in parts if thorough else ():
        if (offset := first_damage(data, part)) is not None:
            return f"is damaged, as its byte {offset:,} or one near it shows"
    return None


def _letters(pieces: list[int]) -> list[str]:
    """White's pieces."""
    return sorted(_PIECE_CODES[piece : piece + 1] for piece in pieces if piece < _BLACK)


def _positions(pieces: list[int], file: int) -> int:
    """The size of the index: the placements of each group of like pieces on the squares that earlier groups leave."""
    groups = Counter(pieces)
    if pieces[0] % _BLACK == _PAWN:
        placed = groups.pop(pieces[0])
        # The leading pawn is on this file. The others of its colour have the squares that come after it.
        count = sum(comb(_PAWN_SQUARES - 1 - 2 * (6 * file + rank), placed - 1) for rank in range(6))
        enemy_pawns = groups.pop(pieces[0] ^ _BLACK, 0)
        count *= comb(_PAWN_SQUARES - placed, enemy_pawns)
        placed += enemy_pawns
    else:
        placed, count = (3, _THREE_PIECES) if list(groups.values()).count(1) >= 3 else (2, _TWO_KINGS)
        groups = Counter(pieces[placed:])
    for size in groups.values():
        count *= comb(64 - placed, size)
        placed += size
    return count


def _parts(data: mmap.mmap, offset: int, sizes: list[int], has_maps: bool) -> tuple[list[Part], int]:
    """The parts that are described from `offset` on and have these numbers of positions, and the file's length."""
    all_flags, parts = [], []
    for positions in sizes:
        all_flags.append(data[offset])
        if data[offset] & _CONSTANT:
            offset += 2
            continue
        part = Part(*_PART.unpack_from(data, offset)[1:])
        part.code_at = offset + _PART.size
        offset = part.code_at + 2 * max(0, part.longest - part.shortest + 1)
        (part.symbols,) = struct.unpack_from("<H", data, offset)
        offset += 2 + _even(_SYMBOL_BYTES * part.symbols)
        part.index_entries = -(-positions >> part.index_bits)
        parts.append(part)
    for flags in all_flags:
        if has_maps and flags & _MAPPED:
            offset = _after_maps(data, offset, bool(flags & _WIDE_MAP))
    offset = _even(offset)
    for part in parts:
        part.index_at, offset = offset, offset + _INDEX_ENTRY_BYTES * part.index_entries
    for part in parts:
        part.sizes_at, offset = offset, offset + _BLOCK_SIZE_BYTES * (part.blocks + part.spare_blocks)
    for part in parts:
        part.blocks_at = offset + -offset % ALIGNMENT
        offset = part.blocks_at + (part.blocks << part.block_bits)
    return parts, offset + -offset % ALIGNMENT + CHECKSUM_BYTES


def _after_maps(data: mmap.mmap, offset: int, wide: bool) -> int:
    """A part of a DTZ table may have a list of values for each of the four results that are no plain draw."""
    for _ in range(4):
        if wide:
            offset = _even(offset) + 2 + 2 * struct.unpack_from("<H", data, _even(offset))[0]
        else:
            offset += 1 + data[offset]
    return offset


def _even(number: int) -> int:
    return number + number % 2
