"""State shared by all the files that one command reads: a cut archive ends its records, and a warning is given once.

Outside a session, a reader raises `CutShortError` after the last whole record.
"""

import contextlib
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from zermelo.formats.records import CutShortError, Record

_log = logging.getLogger(__name__)


@dataclass
class Session:
    cuts: set[str] = field(default_factory=set)
    """A message for each archive that could not be read to its end."""
    warnings: set[str] = field(default_factory=set)


# Not a context variable, since a command may read its files on any of its threads.
_sessions: list[Session] = []


@contextlib.contextmanager
def reading_session() -> Iterator[Session]:
    """Let the work in this block finish with the records before a cut. The caller must then report `cuts`."""
    _sessions.append(Session())
    try:
        yield _sessions[-1]
    finally:
        _sessions.pop()


def until_cut(records: Iterable[Record]) -> Iterator[Record]:
    """In a session, a cut after the first record ends the records as the end of the file would."""
    has_records = False
    try:
        for record in records:
            has_records = True
            yield record
    except CutShortError as cut:
        if not (_sessions and has_records):
            raise
        _sessions[-1].cuts.add(str(cut))


def warn_once(message: str) -> None:
    """A command may read a file twice, first to count its records."""
    given = _sessions[-1].warnings if _sessions else set()
    if message not in given:
        given.add(message)
        _log.warning("%s", message)
