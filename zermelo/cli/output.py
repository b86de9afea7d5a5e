"""What commands show: results on stdout, progress and errors on stderr.

Strings are never read as rich markup or emoji codes, since many come from users' files. Style with `rich.text.Text`.
"""

import errno
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

# A busy progress bar takes processor time from engines that play on the clock.
REFRESHES_PER_SECOND = 2
BAR_WIDTH = 20
# Output that goes to a file or a pipe is not folded to fit a screen.
UNFOLDED_WIDTH = 1000
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave a closed pipe to the frame, where rich would exit with the status of a failed check."""
        raise BrokenPipeError(errno.EPIPE, "broken pipe")


stdout: Console = _Console(markup=False, emoji=False, highlight=False)
stderr: Console = _Console(markup=False, emoji=False, highlight=False, stderr=True)


def printable(text: str) -> str:
    """`text` on one line, with its control characters spelled out so that a terminal does not obey them."""
    one_line = re.sub(r"\s*[\r\n]\s*", " ", text).replace("\t", " ")
    return CONTROL_CHARACTERS.sub(lambda found: f"\\x{ord(found[0]):02x}", one_line)


def say(line: str = "", style: str | None = None) -> None:
    """Print one line of results, never folded."""
    show([Text(printable(line), style or "")])


def show(lines: Iterable[Text]) -> None:
    """Print styled lines of results, never folded."""
    with stdout.capture() as capture:
        for line in lines:
            stdout.print(line, soft_wrap=True)
    # Only what goes through `sys.stdout` is lifted above a progress bar.
    sys.stdout.write(capture.get())
    sys.stdout.flush()


def note(line: str) -> None:
    """Print one line about the run's progress."""
    stderr.print(printable(line), soft_wrap=True)


def warn(line: str) -> None:
    """Name something that the command passed over, such as a bad record."""
    stderr.print(Text.assemble(("warning: ", "yellow"), printable(line)), soft_wrap=True)


class _Warnings(logging.Handler):
    """Shows what the readers log, such as a slip in a game."""

    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


logging.getLogger("zermelo").addHandler(_Warnings(logging.WARNING))
# Dask logs a traceback for each connection that breaks. What matters of that comes as one error.
for _library in ("distributed", "tornado", "asyncio"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def complain(line: str) -> None:
    """Name what ended the command."""
    stderr.print(Text.assemble(("error: ", "bold red"), printable(line)), soft_wrap=True)


def print_json(result: Mapping[str, object]) -> None:
    """Print the one object that `--json` promises. JSON has no NaN or infinity: give None for those."""
    sys.stdout.write(json.dumps(result, allow_nan=False) + "\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Print a table. A heading that starts with `>` aligns its column to the right; a `Text` cell keeps its style."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        right = heading.startswith(">")
        table.add_column(_cell(heading.removeprefix(">")), justify="right" if right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    if title:
        say(title, style="bold")
    if stdout.is_terminal:
        stdout.print(table)
    else:
        unfolded = Console(width=UNFOLDED_WIDTH, color_system=None, file=stdout.file)
        with unfolded.capture() as capture:
            unfolded.print(table)
        sys.stdout.writelines(line.rstrip() + "\n" for line in capture.get().splitlines())


def _cell(value: object) -> Text:
    return value if isinstance(value, Text) else Text("" if value is None else printable(str(value)))


@contextmanager
def progress(description: str, total: float | None = None, done: float = 0) -> Iterator[Callable[..., None]]:
    """Show a bar while the block runs, if stderr is a terminal. Yields `advance(steps=1, status=None)`."""
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(BAR_WIDTH),
        MofNCompleteColumn(),
        TimeElapsedColumn() if total is None else TimeRemainingColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        console=stderr,
        transient=True,
        refresh_per_second=REFRESHES_PER_SECOND,
        # Lines printed meanwhile go above the bar, unless stdout leads elsewhere.
        redirect_stdout=stdout.is_terminal,
        disable=not stderr.is_terminal,
    )
    task = bar.add_task(printable(description), total=total, completed=int(done), status="")

    def advance(steps: float = 1, status: str | None = None) -> None:
        bar.advance(task, steps)
        if status is not None:
            bar.update(task, status=printable(status))

    with nullcontext() if bar.disable else bar:
        yield advance
