"""What perft and tactical suites share: files of records, a job for each record, and totals by file."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from itertools import chain, islice
from typing import Generic, Protocol, TypeVar

from zermelo.formats.records import Record, Skipped, usable
from zermelo.jobs import stream

# So many records of each file are read at once. A wrong file then stops a long run before it begins, and a progress
# bar has a length for all but very large suites.
READ_AHEAD = 2500


class Counted(Protocol):
    def totals(self) -> Mapping[str, int]: ...


Outcome = TypeVar("Outcome", bound=Counted)


class Suite(Generic[Record]):
    """The `first` records of each named file. Memory stays constant, unless the skipped records are kept."""

    def __init__(self, files: Iterable[tuple[str, Iterator[Record | Skipped]]], first: int | None = None) -> None:
        heads = [(name, list(islice(rest, min(first or READ_AHEAD, READ_AHEAD))), rest) for name, rest in files]
        self.by_file = [(name, Counter(skipped=0)) for name, _, _ in heads]
        self.seconds = 0.0
        self._records, self._first = [chain(head, rest) for _, head, rest in heads], first
        self._skipped: list[Skipped] = []
        count = sum(not isinstance(record, Skipped) for _, head, _ in heads for record in head)
        self.length = count if all(len(head) < READ_AHEAD for _, head, _ in heads) else None

    @property
    def total(self) -> Counter[str]:
        return Counter({key: sum(totals[key] for _, totals in self.by_file) for key in self.by_file[0][1]})

    def run(self, executor: Executor, job: Callable[[Record], Outcome], keep_skipped: bool) -> Iterator[Outcome]:
        """Yield the outcome for each record, once it is counted."""
        started = time.perf_counter()

        def skip(record: Skipped) -> None:
            totals["skipped"] += 1
            self._skipped += [record] * keep_skipped

        for records, (_, totals) in zip(self._records, self.by_file, strict=True):
            for outcome in stream(executor, job, islice(usable(records, skip), self._first)):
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
