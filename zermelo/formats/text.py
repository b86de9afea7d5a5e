"""The one place where bytes become tidy lines of text, for every reader."""

import contextlib
import io
import os
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple, cast

import charset_normalizer
import ftfy
from xopen import xopen

from engine.errors import InputError
from zermelo.formats.limits import MAX_LINE_CHARACTERS

FilePath = str | os.PathLike[str]

STDIN = "-"
_MOST_NOISE = 0.5  # The default is meant for prose, and takes some annotated games for binary files.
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


class NumberedLine(NamedTuple):
    """A tidy line and its number, counted from 1."""

    number: int
    text: str


def tidy(text: str) -> str:
    """Drop what cannot be seen (NUL, byte order marks, colour codes) and make every odd space a plain one."""
    if text.isascii() and (stripped := text.strip(" \n")).isprintable():  # Nearly every line, in a tenth of the time.
        return stripped
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _TERMINAL_COLOUR.sub("", text))).strip()


def plain_symbols(text: str) -> str:
    """Undo a word processor's dashes, quotes and dots. For notation only: names and comments keep theirs."""
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def is_remark(text: str) -> bool:
    """Whether a tidy line is blank or a comment."""
    return not text or text.startswith(("#", "//", "%", ";"))


def name_of(path: FilePath) -> str:
    """What messages call an input."""
    return "standard input" if os.fspath(path) == STDIN else os.fspath(path)


@contextlib.contextmanager
def open_unpacked(path: FilePath) -> Iterator[io.BufferedReader]:
    """The bytes of a file or of `-`, with gzip, bzip2, xz or Zstandard undone."""
    name = os.fspath(path)
    # By descriptor, so that xopen goes by the content: browsers unpack a download and leave its name. Only Lichess's
    # archives need their name, since they begin with a frame that xopen does not know.
    with (
        open(os.dup(0) if name == STDIN else os.open(name, os.O_RDONLY), "rb") as packed,
        xopen(packed, "rb", threads=0, format="zst" if name.endswith(".zst") else None) as unpacked,
    ):
        yield cast(io.BufferedReader, unpacked)


def read_lines(path: FilePath, expected: str = "a text file") -> Iterator[NumberedLine]:
    """Stream a file's lines, tidied. The file is opened once, so a pipe will do. `expected` completes the errors."""
    name, line = name_of(path), None
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder; expected {expected}")
    try:
        with open_unpacked(path) as binary:
            found = charset_normalizer.from_bytes(binary.peek(io.DEFAULT_BUFFER_SIZE), threshold=_MOST_NOISE).best()
            if found is None:
                zipped = os.path.isfile(name) and zipfile.is_zipfile(name)
                kind = "a ZIP archive (unpack it first) or an Office document" if zipped else "a binary file"
                raise InputError(f"{name} is {kind}; expected {expected}")
            # Its guess among one-byte encodings is not taken: it misreads chess symbols, and sees only the start.
            encoding = found.encoding if found.encoding.startswith(("utf_16", "utf_32")) else "utf_8"
            with io.TextIOWrapper(binary, encoding, "surrogateescape") as stream:
                for line in _lines(stream, name):
                    yield line
    except (InputError, MemoryError):
        raise
    except FileNotFoundError:
        raise InputError(f"{name}: no such file; expected {expected}") from None
    except Exception as error:  # Each decompressor has errors of its own, with no common base.
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        where = f" after line {line.number}" if line else ""
        raise InputError(f"{name} is cut short or damaged{where}: {error}") from None


def _lines(stream: io.TextIOBase, name: str) -> Iterator[NumberedLine]:
    for number, text in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
        if len(text) > MAX_LINE_CHARACTERS and not text.endswith("\n"):
            raise InputError(f"{name}, line {number}: the line is longer than {MAX_LINE_CHARACTERS:,} characters")
        # Line by line, since collections are often joined from files in UTF-8 and in Windows-1252.
        yield NumberedLine(number, tidy(ftfy.guess_bytes(text.encode("utf-8", "surrogateescape"))[0]))
