"""The library's SQLite file: opening it, transactions, and its errors as messages.

It keeps SQLite's rollback journal and not a write-ahead log, so that between writes the one file is the whole library.
"""

import json
import os
import sqlite3
import threading
from binascii import crc32
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import platformdirs

from engine.errors import InputError
from zermelo.formats.output import write_errors
from zermelo.library.schema import APPLICATION_ID, TABLES, VERSION

BUSY_SECONDS = 30  # how long to wait for another process's transaction
# Bytes. Of a larger file only the list of games is checked on opening, and the rest as it is read.
LARGEST_CHECKED_WHOLE = 32_000_000

Parameters = Sequence[object] | Mapping[str, object]


class LibraryError(InputError):
    """The file cannot be used as a library."""


class NotFoundError(InputError):
    """The library has no such game or round."""


def default_path() -> Path:
    return platformdirs.user_data_path("zermelo", appauthor=False) / "library.sqlite"


class Database:
    """Makes the file if there is none. Any number of threads may share it, and any number of processes the file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or default_path()
        if self.path.exists() and not self.path.is_file():
            raise LibraryError(f"{self.path} is not a file, so it cannot be a library")
        with write_errors(self.path):
            if path is None:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
        self._lock = threading.RLock()
        with self._errors():
            self._connection = sqlite3.connect(
                os.path.abspath(self.path), BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        self._connection.text_factory = lambda text: text.decode(errors="replace")
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes are stored or none, and nobody else writes meanwhile. Keep it short. It nests."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            try:
                self.query("BEGIN IMMEDIATE")
                yield
                self.query("COMMIT")
            finally:
                self._connection.rollback()

    def query(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with self._lock, self._errors():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(sql, parameters)
        return rows[0][0] if rows else None

    def insert(self, table: str, **columns: object) -> int:
        """Gives the new row's id."""
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._lock:
            self.query(sql, list(columns.values()))
            return int(self.value("SELECT last_insert_rowid()"))

    def setting(self, name: str) -> Any:
        """Any JSON value, or None."""
        return self.decoded(self.value("SELECT value FROM settings WHERE name = ?", [name]) or "null")

    def set_setting(self, name: str, value: Any) -> None:
        self.query("REPLACE INTO settings VALUES (?, ?)", [name, encoded(value)])

    def decoded(self, text: str) -> Any:
        try:
            return json.loads(text)
        except (TypeError, ValueError) as error:
            raise self.damaged(error) from None

    def damaged(self, cause: object) -> LibraryError:
        return LibraryError(f"the library {self.path} is damaged ({cause}); put a backup in its place, or move it away")

    def _prepare(self) -> None:
        self.query("PRAGMA foreign_keys = ON")
        if self.path.stat().st_size == 1:  # SQLite takes such a file for an empty one.
            raise self._foreign()
        if not self.value("PRAGMA schema_version"):
            with self.transaction():
                if not self.value("PRAGMA schema_version"):  # Another process may have been quicker.
                    for statement in TABLES.split(";\n"):
                        self.query(statement)
                    self.query(f"PRAGMA application_id = {APPLICATION_ID}")
                    self.query(f"PRAGMA user_version = {VERSION}")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._foreign()
        if (version := self.value("PRAGMA user_version")) > VERSION:
            raise LibraryError(
                f"the library {self.path} has format version {version}, and this Zermelo reads up to {VERSION}; "
                "use a newer Zermelo"
            )
        tables = "" if self.path.stat().st_size <= LARGEST_CHECKED_WHOLE else "(games)"
        if (fault := self.value(f"PRAGMA quick_check{tables}")) != "ok":
            raise self.damaged(fault.splitlines()[-1])

    def _foreign(self) -> LibraryError:
        return LibraryError(f"{self.path} is not a library of Zermelo's, or is damaged; it is left as it is")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            raise InputError("a number is too large for the library") from None
        except UnicodeEncodeError:
            raise InputError("the text is not valid Unicode") from None
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF  # without the extended part
            if code == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from None
            if code == sqlite3.SQLITE_CORRUPT and not isinstance(error, sqlite3.ProgrammingError):
                raise self.damaged(error) from None
            raise LibraryError(f"cannot use the library {self.path}: {error}") from None


def checksum(text: object) -> int:
    """SQLite notices damage to its own structure, but not to a value."""
    return crc32(str(text).encode(errors="replace"))


def encoded(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
