"""The one place where bytes become tidy lines of text, for every reader."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import InputError
from zermelo.formats.limits import MAX_LINE_CHARACTERS

FilePath = str | os.PathLike[str]

_SAMPLE_BYTES = 4096
# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"PK\x03\x04": "a ZIP archive (unpack it first) or an Office document",
    b"PK\x05\x06": "an empty ZIP archive",
    b"\x1f\x8b": "a gzip archive (unpack it first)",
    b"BZh91AY": "a bzip2 archive (unpack it first)",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive (unpack it first)",
    b"\x50\x2a\x4d\x18": "a Zstandard archive (unpack it first)",
    b"\xfd7zXZ": "an xz archive (unpack it first)",
    b"7z\xbc\xaf": "a 7-Zip archive (unpack it first)",
    b"Rar!\x1a": "a RAR archive (unpack it first)",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document (save it as plain text)",
    b"\xd0\xcf\x11\xe0": "an Office document (save it as plain text)",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF89a": "a GIF image",
    b"\x7fELF": "a program",
    b"\x71\xe8\x23\x5d": "a Syzygy table",
    b"\xd7\x66\x0c\xa5": "a Syzygy table",
}
_CONTROL_BYTES = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_MOST_CONTROL_BYTES_IN_TEXT = 0.02
_LEAST_ZERO_HALVES_IN_UTF16 = 0.8

_UNDECODED = re.compile("[\udc80-\udcff]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0e\ufe0f\ufeff]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ODD_SPACE = re.compile(r"[^\S \t]")
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u201c\u201d\u201e", '"'),
        "\u2026": "...",
        "\u00d7": "x",
        "\u00bd": "1/2",
    }
)


class Line(NamedTuple):
    """A tidy line and its number, counted from 1."""

    number: int
    text: str


def tidy(text: str) -> str:
    """Drop what cannot be seen (NUL, byte order marks, colour codes) and make every odd space a plain one."""
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))).strip()


def plain_symbols(text: str) -> str:
    """Undo a word processor's dashes, quotes and dots. For notation only: names and comments keep theirs."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def is_remark(text: str) -> bool:
    """Whether a tidy line is blank or a comment."""
    return not text or text.startswith(("#", "//", "%", ";"))


def read_lines(path: FilePath, expected: str = "a text file") -> Iterator[Line]:
    """Stream a file's lines, tidied. The file is opened once, so a pipe will do. `expected` completes the errors."""
    name = os.fspath(path)
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder; expected {expected}")
    try:
        with open(name, "rb") as binary:
            encoding = _encoding(binary.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES], name, expected)
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            with io.TextIOWrapper(binary, encoding, errors) as stream:
                yield from _lines(stream, name)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file; expected {expected}") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def _lines(stream: io.TextIOBase, name: str) -> Iterator[Line]:
    for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
        if len(text) > MAX_LINE_CHARACTERS and not text.endswith("\n"):
            raise InputError(f"{name}, line {number}: the line is longer than {MAX_LINE_CHARACTERS:,} characters")
        # Decided line by line, since collections are often joined from files in different encodings.
        if not text.isascii() and _UNDECODED.search(text):
            text = text.replace("\ufeff", "").encode("utf-8", "surrogateescape").decode("cp1252", "replace")
        yield Line(number, tidy(text))


def _encoding(sample: bytes, name: str, expected: str) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if sample.startswith(mark):
            return encoding
    for signature, description in _SIGNATURES.items():
        if sample.startswith(signature):
            raise InputError(f"{name} is {description}; expected {expected}")
    if len(_CONTROL_BYTES.findall(sample)) > max(1, len(sample) * _MOST_CONTROL_BYTES_IN_TEXT):
        raise InputError(f"{name} is a binary file; expected {expected}")
    for encoding, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if high_bytes.count(0) > len(high_bytes) * _LEAST_ZERO_HALVES_IN_UTF16:
            return encoding
    return "utf-8"
