"""The one place where bytes become lines of text, for every reader."""

import codecs
import contextlib
import importlib
import io
import os
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

import ftfy

from engine.errors import InputError
from zermelo.formats.limits import MAX_LINE_CHARACTERS
from zermelo.formats.records import CutShortError, Place

FilePath = str | os.PathLike[str]

STDIN = "-"
# The module that unpacks an archive, by the archive's magic number: browsers unpack a download and leave its name.
# Each is imported only when it is needed, since Python can be built without it.
_ARCHIVES = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9]": "bz2",
    rb"\xfd7zXZ\x00": "lzma",
    # Lichess's archives begin with a skippable frame.
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": "compression.zstd"
    if sys.version_info >= (3, 14)
    else "backports.zstd",
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ZIP = "a ZIP archive (unpack it first) or an Office document"
_UNDECODED = re.compile("[\udc80-\udcff]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufe0e\ufe0f\ufeff]"
)
# Emoji and Persian need their joiners. Beside a plain letter, one has only come with text copied from a web page.
_STRAY_JOINER = re.compile("(?<![^\x00-\x7f])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\x7f])")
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


class NumberedLine(NamedTuple):
    """A line without its line end, and its number, counted from 1."""

    number: int
    text: str
    is_unicode: bool = True
    """False when its bytes were not Unicode, and were read as Windows-1252."""


def tidy(text: str) -> str:
    """Drop what cannot be seen (NUL, byte order marks, colour codes) and make every odd space a plain one."""
    if not (text.isascii() and text.isprintable()):  # Nearly every line is spared this.
        text = _ODD_SPACE.sub(" ", _STRAY_JOINER.sub("", _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))))
    return text.strip()


def plain_symbols(text: str) -> str:
    """Undo a word processor's dashes, quotes and dots. For notation only: names and comments keep theirs."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def is_blank_or_comment(text: str) -> bool:
    """Whether a tidy line is blank or a comment."""
    return not text or text.startswith(("#", "//", "%", ";"))


def name_of(path: FilePath) -> str:
    """What messages call an input."""
    return "standard input" if os.fspath(path) == STDIN else os.fspath(path)


def archive_module(start: bytes) -> str | None:
    """The module that unpacks a file which begins with these bytes, if it is an archive."""
    return next((module for magic, module in _ARCHIVES.items() if re.match(magic, start)), None)


def decoded_lines(path: FilePath, expected: str = "a text file", encoding: str | None = None) -> Iterator[NumberedLine]:
    """Stream a file's lines as they are written. It is opened once, so a pipe will do. `expected` completes errors."""
    name, number = name_of(path), 0
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not an encoding; try utf-8, windows-1251, latin-2 or shift-jis") from None
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder; expected {expected}")
    try:
        with _unpacked(path) as binary:
            start = binary.peek(4)
            if start.startswith(b"PK\x03\x04"):
                raise InputError(f"{name} is {_ZIP}; expected {expected}")
            encoding = encoding or next((it for mark, it in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)
            # Latin-1 only cuts the lines, and leaves their bytes as they are.
            stream = io.TextIOWrapper(binary, encoding or "latin-1", "surrogateescape")
            while text := stream.readline(MAX_LINE_CHARACTERS + 1):
                number, text = number + 1, text.removesuffix("\n")
                if len(text) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{Place(name, number)}: the line is longer than {MAX_LINE_CHARACTERS:,} characters"
                    )
                is_unicode = True
                if not encoding and not text.isascii():
                    # Line by line, since collections are often joined from files in UTF-8 and in Windows-1252.
                    text, found = ftfy.guess_bytes(text.encode("latin-1"))
                    is_unicode = found.startswith("utf")
                elif encoding and _UNDECODED.search(text):
                    raise InputError(f"{Place(name, number)}: the text is not {encoding}; give its --encoding")
                yield NumberedLine(number, text, is_unicode)
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise InputError(f"{name}: no such file; expected {expected}") from None
    except ImportError as error:
        raise InputError(f"{name} is an archive that this Python cannot unpack ({error}); unpack it first") from None
    except UnicodeError as error:
        raise InputError(f"{name} is not {encoding or 'Unicode'} text ({error}); give its --encoding") from None
    except Exception as error:  # Each decompressor has errors of its own, with no common base.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        where = f" after line {number}" if number else ""
        raise CutShortError(f"{name} is cut short or damaged{where}: {error}") from None


@contextlib.contextmanager
def _unpacked(path: FilePath) -> Iterator[io.BufferedReader]:
    with open(os.dup(0) if os.fspath(path) == STDIN else path, "rb") as file:
        if (name := archive_module(file.peek(6))) is None:
            yield file
            return
        module = importlib.import_module(name)
        # Archives made with `zstd --long` need a larger window than is allowed by default.
        window = module.DecompressionParameter.window_log_max if name.endswith("zstd") else None
        with module.open(file, **({"options": {window: window.bounds()[1]}} if window else {})) as archive:
            yield archive
