"""What perft and tactical suites share: files of records, a job for each record, and totals by file."""

import itertools
import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Generic, Protocol, TypeVar

from zermelo.formats.records import Record, Skipped
from zermelo.formats.text import FilePath, name_of
from zermelo.jobs import stream

logger = logging.getLogger(__name__)

# A file is read twice, to give a progress bar its length, only when that is quick.
LARGEST_FILE_TO_COUNT = 1_000_000


class Counted(Protocol):
    def totals(self) -> Mapping[str, int]: ...


Outcome = TypeVar("Outcome", bound=Counted)


class Suite(Generic[Record, Outcome]):
    """Runs `job` on the `first` records of each file. `names` replace the files' own in the results.

    The files are opened at once, so that a wrong one stops a long run before it begins.
    """

    def __init__(
        self,
        paths: Sequence[FilePath],
        read: Callable[[FilePath], Iterator[Record | Skipped]],
        job: Callable[[Record], Outcome],
        names: Sequence[str] = (),
        first: int | None = None,
    ) -> None:
        self.by_file = [(name, Counter(skipped=0)) for name in names or map(name_of, paths)]
        self.seconds = 0.0
        self._paths, self._read, self._job, self._first = paths, read, job, first
        self._files = [itertools.chain([next(records)], records) for records in map(read, paths)]
        self._skipped: list[Skipped] = []

    @property
    def total(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for _, totals in self.by_file:
            total.update(totals)
        return total

    def length(self) -> int | None:
        """How many records will be run, if it is quick to find out."""
        if not all(os.path.isfile(path) and os.path.getsize(path) <= LARGEST_FILE_TO_COUNT for path in self._paths):
            return self._first and self._first * len(self._paths)
        logging.disable(logging.WARNING)  # The run itself names each fault.
        try:
            counts = [sum(not isinstance(record, Skipped) for record in self._read(path)) for path in self._paths]
        finally:
            logging.disable(logging.NOTSET)
        return sum(min(count, self._first or count) for count in counts)

    def run(self, executor: Executor, *, keep_skipped: bool = False) -> Iterator[Outcome]:
        """Yield each outcome once it is counted. Memory stays constant, unless the skipped records are kept."""
        started = time.perf_counter()
        for records, (_, totals) in zip(self._files, self.by_file, strict=True):
            usable = itertools.islice(self._usable(records, totals, keep_skipped), self._first)
            for outcome in stream(executor, self._job, usable):
                totals.update(outcome.totals())
                yield outcome
        self.seconds = time.perf_counter() - started

    def as_json(self) -> dict[str, object]:
        return {
            **self.total,
            "seconds": round(self.seconds, 3),
            "files": [{"file": name, **totals} for name, totals in self.by_file],
            "skipped_records": [record.as_json() for record in self._skipped],
        }

    def _usable(self, records: Iterator[Record | Skipped], totals: Counter[str], keep: bool) -> Iterator[Record]:
        for record in records:
            if isinstance(record, Skipped):
                logger.warning(f"skipped {record}")
                totals["skipped"] += 1
                self._skipped += [record] * keep
            else:
                yield record
