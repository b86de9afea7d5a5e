"""Output files: written whole or not at all, and never over an input."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from engine.errors import InputError
from zermelo.formats.text import STDIN, FilePath

# On Windows a file that any program has open cannot be replaced. A virus scanner or an indexer lets go in a moment.
REPLACE_PAUSES = (0.01, 0.03, 0.1, 0.3, 1)
HELD_OPEN = "permission denied, or another program has it open"


def check_output(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse an output that cannot be written or would destroy an input. Call it before the long work begins."""
    name = os.fspath(path)
    target = os.path.realpath(name)
    for source in inputs:
        if os.fspath(source) == STDIN:
            if os.path.isfile(name) and os.path.samestat(os.stat(name), os.fstat(0)):
                raise InputError(f"cannot write {name}: it is the same file as standard input; choose another name")
            continue
        linked = os.path.exists(name) and os.path.exists(source) and os.path.samefile(name, source)
        if linked or target == os.path.realpath(source):
            raise InputError(f"cannot write {name}: it is the same file as {os.fspath(source)}; choose another name")
    if os.path.isdir(target):
        raise InputError(f"cannot write {name}: it is a folder")
    if is_stream(name):
        return
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise InputError(f"cannot write {name}: the folder {folder} does not exist")
    if not os.access(target if os.path.exists(target) else folder, os.W_OK):
        raise InputError(f"cannot write {name}: permission denied")
    if os.path.exists(target):
        try:
            os.close(os.open(target, os.O_WRONLY))
        except PermissionError:  # as when a spreadsheet on Windows shows the file
            raise InputError(f"cannot write {name}: {HELD_OPEN}") from None


@contextlib.contextmanager
def whole_file(path: FilePath, inputs: Iterable[FilePath] = ()) -> Iterator[TextIO]:
    """A UTF-8 stream that becomes the file when the block ends. If it fails, what was there before stays."""
    check_output(path, inputs)
    with _draft_of(path) as draft, open(draft, "w", encoding="utf-8", errors="replace", newline="\n") as stream:
        yield stream


def write_whole(path: FilePath, contents: bytes) -> None:
    """Write a binary file. If that fails, what was there before stays."""
    check_output(path)
    with _draft_of(path) as draft:
        draft.write_bytes(contents)


@contextlib.contextmanager
def _draft_of(path: FilePath) -> Iterator[Path]:
    """Where to write what replaces the file when the block ends."""
    if is_stream(path):
        with write_errors(path):
            yield Path(path)
        return
    # A neighbour of the real file, since a rename is atomic only within one file system.
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".zermelo-{secrets.token_hex(6)}.part")
    try:
        with write_errors(path):
            with draft.open("xb") as held:
                yield draft
                os.fsync(held.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _replace(target, draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(target: Path, draft: Path, name: FilePath) -> None:
    """If the old file stays in use, the finished one is kept beside it."""
    for pause in REPLACE_PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    kept = draft.rename(target.with_stem(f"{target.stem}-{secrets.token_hex(3)}"))
    raise InputError(f"cannot replace {os.fspath(name)}: {HELD_OPEN}; the new file is {kept}")


@contextlib.contextmanager
def locked(path: FilePath) -> Iterator[None]:
    """For a file that is written bit by bit: another run that asks for it meanwhile is refused."""
    import filelock  # Every command imports this module, and few need that one.

    lock = filelock.FileLock(f"{os.path.realpath(path)}.lock", blocking=False)
    try:
        with write_errors(path):
            lock.acquire()
    except filelock.Timeout:
        raise InputError(f"cannot write {os.fspath(path)}: another run is writing it") from None
    try:
        yield
    finally:
        lock.release()
        with contextlib.suppress(OSError):
            os.remove(lock.lock_file)


@contextlib.contextmanager
def write_errors(path: FilePath) -> Iterator[None]:
    """Turn the system's refusal, such as a full disk, into one line."""
    try:
        yield
    except OSError as error:
        # Pipes, sockets and timeouts belong to whatever else the caller does while the file is open.
        if error.errno is None or isinstance(error, ConnectionError | TimeoutError):
            raise
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from None


def is_stream(path: FilePath) -> bool:
    """A device or a pipe must be written to, not replaced, and can be read only once."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
