"""`zermelo analyse FILE --csv OUT`: a row for each position of a file."""

import io
import os
import sys
import time
from collections.abc import Mapping
from contextlib import closing, nullcontext
from functools import partial

from chess.engine import Limit

from engine.errors import InputError
from zermelo.analysis.labels import HEADING, label
from zermelo.api.many import CLUSTER_BATCH_SECONDS, Analyser
from zermelo.cli.output import note, print_json, progress, say, stderr, warn
from zermelo.cli.own_engine import checked_options
from zermelo.formats.kinds import Kind
from zermelo.formats.output import whole_file
from zermelo.formats.position_lists import open_positions, records_in
from zermelo.formats.records import Skipped, at_least_one
from zermelo.jobs import open_executor
from zermelo.jobs.batches import stream_in_batches

FILE_LIMIT = Limit(nodes=20_000)
STDOUT = "-"
PROCESS_BATCH_SECONDS = 0.05
# The progress bar's total costs one more reading of the file, which a large file is spared.
LARGEST_COUNTED_FILE = 5_000_000


def write_csv(
    path: str,
    out: str,
    limit: Limit,
    options: Mapping[str, str],
    *,
    chess960: bool,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    if as_json and out == STDOUT:
        raise InputError("--json and --csv - cannot share the standard output")
    if out == STDOUT and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # as in the file, whatever the locale
    started = time.monotonic()
    analyser = Analyser(limit, checked_options(options))
    file = open_positions(path)
    noun = "games" if file.kind is Kind.PGN else "positions"
    job, seconds = partial(label, analyser, chess960), CLUSTER_BATCH_SECONDS if cluster else PROCESS_BATCH_SECONDS
    positions = skipped = 0
    with (
        nullcontext(sys.stdout) if out == STDOUT else whole_file(out, [path]) as table,
        open_executor(jobs or analyser.cores_to_fill(), cluster) as executor,
        progress(noun.capitalize(), _count_records(path)) as advance,
        closing(stream_in_batches(executor, job, records_in(file), seconds)) as results,
    ):
        for labels in at_least_one(results, file.name, noun):
            advance()
            if isinstance(labels, Skipped):
                warn(str(labels))
                skipped += 1
                continue
            for slip in labels.slips:
                warn(slip)
            table.write(labels.rows if positions else HEADING + labels.rows)
            positions += labels.positions
    summary = f"{positions:,} position{'s' * (positions != 1)} analysed, {skipped:,} {noun[:-1]}{'s' * (skipped != 1)}"
    if as_json:
        print_json({"out": out, "positions": positions, "skipped": skipped, "seconds": time.monotonic() - started})
    elif out == STDOUT:
        note(f"{summary} skipped.")
    else:
        say(f"{summary} skipped. Wrote {out}.")


def _count_records(path: str) -> int | None:
    if stderr.is_terminal and os.path.isfile(path) and os.path.getsize(path) <= LARGEST_COUNTED_FILE:
        return sum(1 for _ in records_in(open_positions(path)))
    return None
