"""What `perft` and `suite` share: a file of records, of which the bad ones are named and counted."""

import logging
import os
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Generic

from zermelo.cli import output
from zermelo.formats.records import Record, Skipped
from zermelo.formats.text import FilePath, name_of

# A file is read twice, to give the progress bar its length, only when that is quick.
LARGEST_FILE_TO_COUNT = 1_000_000


class SuiteFile(Generic[Record]):
    """Opened and tried at once, so that a wrong file stops a long run before it begins."""

    def __init__(self, path: FilePath, read: Callable[[FilePath], Iterator[Record | Skipped]], name: str = "") -> None:
        self.name = name or name_of(path)
        self.skipped = 0
        self.skipped_records: list[Skipped] = []
        self._path = path
        self._read = read
        records = read(path)
        self._records: Iterator[Record | Skipped] = chain([next(records)], records)

    def records(self, *, keep_skipped: bool) -> Iterator[Record]:
        for record in self._records:
            if isinstance(record, Skipped):
                output.warn(f"skipped {record}")
                self.skipped += 1
                if keep_skipped:
                    self.skipped_records.append(record)
            else:
                yield record

    def length(self) -> int | None:
        """How many good records there are, if a progress bar wants to know and it is cheap to find out."""
        if not output.stderr.is_terminal or not os.path.isfile(self._path):
            return None
        if os.path.getsize(self._path) > LARGEST_FILE_TO_COUNT:
            return None
        logging.disable(logging.WARNING)  # The run itself names each slip.
        try:
            return sum(not isinstance(record, Skipped) for record in self._read(self._path))
        finally:
            logging.disable(logging.NOTSET)
