"""Where a record stands in its file, and what becomes of one that cannot be used."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from engine.errors import InputError

Record = TypeVar("Record")

_MOST_HELD_BACK = 1000
_log = logging.getLogger(__name__)


class CutShortError(InputError):
    """An archive ends early or is damaged. All the lines before the fault have been read."""


@dataclass(frozen=True)
class Place:
    """A line of a file, counted from 1."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Skipped:
    """A record that was passed over, and why."""

    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"

    def as_json(self) -> dict[str, object]:
        return {**vars(self.place), "cause": self.cause}


def usable(records: Iterable[Record | Skipped], on_skipped: Callable[[Skipped], object] = bool) -> Iterator[Record]:
    """The records that can be used. Each of the others is logged as a warning, and given to `on_skipped`."""
    for record in records:
        if isinstance(record, Skipped):
            _log.warning("skipped %s", record)
            on_skipped(record)
        else:
            yield record


def at_least_one(records: Iterable[Record | Skipped], file: str, noun: str) -> Iterator[Record | Skipped]:
    """Pass the records on, but turn a file without one usable record into a single error."""
    held: list[Skipped] = []
    first, count, rest = None, 0, iter(records)
    for count, record in enumerate(rest, start=1):
        if not isinstance(record, Skipped):
            yield from chain(held, [record], rest)
            return
        first = first or record
        held.append(record)
        if count >= _MOST_HELD_BACK:  # Too many to hold, so they are reported as they come.
            yield from held
            held.clear()
    if first is None:
        raise InputError(f"{file} holds no {noun}")
    raise InputError(str(first) if count == 1 else f"{first} (none of the file's {count} {noun} can be used)")
