"""A file's positions, analysed into a CSV table that grows row by row and can be resumed.

Each result goes into a journal beside the table, and then into the table. A resumed run writes the table again from
the journal, so it does not depend on the state in which a stop left the table.
"""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from chess.engine import ConfigMapping, Limit

from engine.errors import InputError
from zermelo.analysis.rows import RowMaker, Rows, Task, tasks_of
from zermelo.api.many import CLUSTER_BATCH_SECONDS, Analyser
from zermelo.formats.kinds import Kind
from zermelo.formats.output import check_output, is_stream, locked, write_errors
from zermelo.formats.position_lists import PositionText, open_positions, records_in
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.text import STDIN
from zermelo.jobs import open_executor
from zermelo.jobs.batches import stream_in_batches
from zermelo.jobs.dependencies import Dependencies, contents_of, of_options, this_build
from zermelo.jobs.journal import Journal
from zermelo.words import counted

DEFAULT_LIMIT = Limit(nodes=20_000)
PROCESS_BATCH_SECONDS = 0.05
# Counting the records costs one more reading of the file, which a large file is spared.
LARGEST_COUNTED = 5_000_000  # bytes

_log = logging.getLogger(__name__)


@dataclass
class Totals:
    record: str  # what the input holds: `game` or `position`
    positions: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        return f"{counted(self.positions, 'position')} analysed, {counted(self.skipped, self.record)} skipped."


@dataclass(frozen=True)
class TableRun:
    """All that the table's contents depend on. `source` and `out` may be `-`."""

    source: str
    out: str
    limit: Limit
    options: ConfigMapping
    multipv: int | None = None
    chess960: bool = False
    encoding: str | None = None

    def count_records(self) -> int | None:
        """None for a stream or a large file."""
        if self.source == STDIN or not os.path.isfile(self.source) or os.path.getsize(self.source) > LARGEST_COUNTED:
            return None
        return sum(1 for _ in records_in(open_positions(self.source, encoding=self.encoding)))

    def write(
        self,
        *,
        resume: bool = False,
        jobs: int | None = None,
        cluster: str | None = None,
        on_record: Callable[[], object] = lambda: None,
    ) -> Totals:
        """A record that cannot be used is logged as a warning. `out` is left alone until there is a row for it."""
        file = open_positions(self.source, encoding=self.encoding)
        totals = Totals("game" if file.kind is Kind.PGN else "position")
        records = records_in(file)
        first = list(islice(records, 1))
        columns = first[0].columns if first and isinstance(first[0], PositionText) else ()
        tasks = tasks_of(chain(first, records), self.chess960)
        maker = RowMaker(Analyser(self.limit, self.options, self.multipv), self.chess960, bool(self.multipv), columns)
        seconds = CLUSTER_BATCH_SECONDS if cluster else PROCESS_BATCH_SECONDS
        with ExitStack() as stack:
            executor = stack.enter_context(open_executor(jobs or maker.analyser.cores_to_fill(), cluster))
            journal = stack.enter_context(self._journal(resume))

            def analyse(rest: Iterable[Task]) -> Iterator[Rows | Skipped]:
                return stack.enter_context(closing(stream_in_batches(executor, maker, rest, seconds)))

            results = _journalled(journal, file.name, tasks, analyse) if journal else analyse(tasks)
            table, place = None, None
            for result in at_least_one(results, file.name, f"{totals.record}s"):
                if isinstance(result, Skipped):
                    _log.warning("%s", result)
                    totals.skipped += 1
                else:
                    table = table or stack.enter_context(self._table(maker.heading))
                    table.write(result.text)
                    table.flush()
                    totals.positions += 1
                if result.place != place:
                    place = result.place
                    on_record()
        return totals

    @contextmanager
    def _table(self, heading: str) -> Iterator[TextIO]:
        with write_errors(self.out), ExitStack() as stack:
            table = sys.stdout
            if self.out != STDIN:
                table = stack.enter_context(open(self.out, "w", encoding="utf-8", errors="replace", newline=""))
            elif isinstance(table, io.TextIOWrapper):
                table.reconfigure(encoding="utf-8", errors="replace")  # as in a file, whatever the locale
            table.write(heading)
            yield table

    @contextmanager
    def _journal(self, resume: bool) -> Iterator[Journal | None]:
        """None if the input or the output is a stream. The journal stays only while it has rows to resume from."""
        if self.out != STDIN:
            check_output(self.out, [self.source])
        if any(name == STDIN or is_stream(name) for name in (self.source, self.out)):
            if resume:
                raise InputError("--resume needs a file to read and a file to write, since a pipe cannot be read again")
            yield None
            return
        path = Path(f"{os.path.realpath(self.out)}.journal")
        if resume and not path.exists() and os.path.exists(self.out) and os.path.getsize(self.out):
            raise InputError(
                f"{self.out} has no unfinished run to resume: it is complete, or {path.name} is gone; "
                "leave out --resume to write it again"
            )
        with locked(self.out), closing(Journal(path, self._dependencies(), resume=resume)) as journal:
            try:
                yield journal
            except InputError:
                if all(rows is None for _, (_, rows, _) in journal):
                    journal.remove()
                raise
            journal.remove()

    def _dependencies(self) -> Dependencies:
        return {
            "Zermelo": this_build(),
            "the input": contents_of(self.source),
            "--depth": self.limit.depth,
            "--nodes": self.limit.nodes,
            "--time": self.limit.time,
            "--multipv": self.multipv,
            "--chess960": self.chess960,
            "--encoding": self.encoding,
            **of_options(self.options),
        }


def _journalled(
    journal: Journal, file: str, tasks: Iterator[Task], analyse: Callable[[Iterable[Task]], Iterator[Rows | Skipped]]
) -> Iterator[Rows | Skipped]:
    """The journal's results up to its first gap, and then those of the remaining tasks, each added as it comes."""
    done = 0
    for index, (line, rows, cause) in journal:
        if index == done:
            done += 1
            yield Rows(Place(file, line), rows) if rows else Skipped(Place(file, line), cause)
    for index, result in enumerate(analyse(islice(tasks, done, None)), done):
        rows, cause = (result.text, None) if isinstance(result, Rows) else (None, result.cause)
        journal.add(index, (result.place.line, rows, cause))
        yield result
