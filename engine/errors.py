"""Bad input: the error for it, and what its messages share."""

import contextlib
import os
from collections.abc import Iterator

# Exit statuses. The second is what a shell reports for a program that Ctrl-C ended.
BAD_INPUT = 2
INTERRUPTED = 130
_LONGEST_QUOTATION = 90  # enough for any FEN
# More digits than this are past every range, and are not worth converting.
_MOST_DIGITS = 20


class InputError(ValueError):
    """Something that a user gave cannot be used. The message is one line that names the cause and the place."""


class NewerFormatError(InputError):
    """The file is not damaged, but a later Zermelo wrote it."""


def check_version(subject: str, version: int, newest: int) -> None:
    if not 1 <= version <= newest:
        kind = NewerFormatError if version > newest else InputError
        raise kind(f"{subject} has format version {version}, and this Zermelo reads up to {newest}")


def quoted(text: str) -> str:
    """A user's text as it may stand in a one-line message: short, and with nothing that a terminal would obey."""
    return repr(text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + "...")


def whole_number(text: str) -> int | None:
    """The number that plain digits spell, perhaps signed or followed by `.0`; None for anything else."""
    digits, _, fraction = (text[1:] if text[:1] in "+-" else text).partition(".")
    if not (digits.isascii() and digits.isdigit()) or fraction.strip("0"):
        return None
    size = int(digits.lstrip("0")[:_MOST_DIGITS] or 0)
    return -size if text[0] == "-" else size


def refuse_unless_regular(path: str | os.PathLike[str]) -> None:
    """Opening a pipe or a device could wait for ever. A missing file is left for `open` to report."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError("it is a folder" if os.path.isdir(path) else "it is not a regular file")


@contextlib.contextmanager
def loading(noun: str, path: str | os.PathLike[str]) -> Iterator[None]:
    """What goes wrong in reading a file in this block becomes an `InputError` that names the file."""
    try:
        refuse_unless_regular(path)
        yield
    except (OSError, ValueError) as error:
        kind = NewerFormatError if isinstance(error, NewerFormatError) else InputError
        raise kind(f"cannot load the {noun} {os.fspath(path)}: {getattr(error, 'strerror', None) or error}") from None
