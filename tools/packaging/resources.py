"""Writes the Windows launchers' icon and manifest as a .res file. Zig would spend minutes building a tool for it."""

import io
import struct
from pathlib import Path

from tools.packaging import logo

RT_ICON, RT_GROUP_ICON, RT_MANIFEST = 3, 14, 24
ICON_SIZES = (16, 32, 48, 256)
BY_NUMBER = 0xFFFF
# The sizes of the data and of this header, the type, the name, and fields that may be zero.
HEADER = struct.Struct("<IIHHHH16x")
# The width and height (0 for 256), planes, bits a pixel, the image's length and its name.
GROUP_ENTRY = struct.Struct("<BBxxHHIH")


def write_resources(manifest: Path, path: Path) -> None:
    entries = [_entry(0, 0, b""), _entry(RT_MANIFEST, 1, manifest.read_bytes())]  # An empty one marks the format.
    group = struct.pack("<HHH", 0, 1, len(ICON_SIZES))
    for name, size in enumerate(ICON_SIZES, start=1):
        image = io.BytesIO()
        logo.emblem(size).convert("RGBA").save(image, "PNG")
        entries.append(_entry(RT_ICON, name, image.getvalue()))
        group += GROUP_ENTRY.pack(size % 256, size % 256, 1, 32, image.tell(), name)
    path.write_bytes(b"".join([*entries, _entry(RT_GROUP_ICON, 1, group)]))


def _entry(kind: int, name: int, contents: bytes) -> bytes:
    padding = bytes(-len(contents) % 4)
    return HEADER.pack(len(contents), HEADER.size, BY_NUMBER, kind, BY_NUMBER, name) + contents + padding
