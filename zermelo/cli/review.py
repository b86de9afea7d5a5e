"""`zermelo review`: judges each move of each game in a PGN file."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from chess.engine import ConfigMapping, Limit

from zermelo.cli.options import (
    Cluster,
    Depth,
    Hash,
    Jobs,
    Json,
    Nodes,
    Options,
    Threads,
    Time,
    engine_options,
    search_limit,
)
from zermelo.cli.output import progress, say, show, stderr, stdout, warn
from zermelo.cli.own_engine import checked_options
from zermelo.coach.board_view import Look
from zermelo.coach.review.as_json import JsonWriter
from zermelo.coach.review.job import review_text
from zermelo.coach.review.page import PageWriter
from zermelo.coach.review.report import ReviewedGame
from zermelo.coach.review.reviewer import DEFAULT_LIMIT
from zermelo.coach.review.summary import summary
from zermelo.formats.output import check_output, whole_file
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.records import Skipped, at_least_one
from zermelo.jobs import open_executor, stream

# The progress bar's total costs one more reading of the file, which a large file is spared.
LARGEST_COUNTED_FILE = 5_000_000

app = typer.Typer()


@app.command()
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PGN file of one game or many.")],
    html: Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write a web page of the games.")] = None,
    pgn: Annotated[Path | None, typer.Option("--pgn", metavar="OUT", help="Write the games with annotations.")] = None,
    depth: Depth = None,
    nodes: Nodes = None,
    time: Time = None,
    threads: Threads = None,
    hash_mb: Hash = None,
    option: Options = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Judge each move of each game, and each player's accuracy. A move is searched again before it is blamed."""
    limit = search_limit(depth, nodes, time, DEFAULT_LIMIT)
    options = checked_options(engine_options(threads, hash_mb, option))
    if html:
        check_output(html, [file, pgn] if pgn else [file])
    reviewed = skipped = 0
    with ExitStack() as stack:
        json_writer = stack.enter_context(_json_on_success()) if as_json else None
        page = PageWriter(stack.enter_context(whole_file(html, [file])), file.name) if html else None
        annotated = stack.enter_context(whole_file(pgn, [file])) if pgn else None
        for game in stack.enter_context(_reviews(file, limit, options, jobs, cluster)):
            if isinstance(game, Skipped):
                warn(str(game))
                skipped += 1
                continue
            reviewed += 1
            (json_writer.add if json_writer else _print_summary)(game)
            if page:
                page.add(game)
            if annotated:
                annotated.write(game.annotated_pgn)
        if page:
            page.finish()
        if json_writer:
            json_writer.finish(skipped)
    if not as_json:
        written = " and ".join(str(path) for path in (html, pgn) if path)
        say(f"{reviewed} game{'s' * (reviewed != 1)} reviewed, {skipped} skipped.{written and f' Wrote {written}.'}")


@contextmanager
def _reviews(
    file: Path, limit: Limit, options: ConfigMapping, jobs: int, cluster: str | None
) -> Iterator[Iterator[ReviewedGame | Skipped]]:
    texts = read_game_texts(file)
    with open_executor(jobs, cluster) as executor, progress("Reviewing", _count_games(file)) as advance:
        bar = _GameBar(advance)
        in_this_process = jobs == 1 and cluster is None
        job = partial(review_text, limit=limit, options=options, on_progress=bar.reach if in_this_process else None)
        with closing(stream(executor, job, texts)) as results:
            yield at_least_one(map(bar.count, results), str(file), "games")


class _GameBar:
    """Moves a bar that counts games, and through the game in hand where that is known."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance
        self._share = 0.0

    def reach(self, share: float) -> None:
        self._advance(share - self._share)
        self._share = share

    def count(self, game: ReviewedGame | Skipped) -> ReviewedGame | Skipped:
        self.reach(1)
        self._share = 0.0
        return game


def _count_games(file: Path) -> int | None:
    if stderr.is_terminal and file.is_file() and file.stat().st_size <= LARGEST_COUNTED_FILE:
        return sum(1 for _ in read_game_texts(file))
    return None


@contextmanager
def _json_on_success() -> Iterator[JsonWriter]:
    """Held on disk until the end, so that memory does not grow and a failure leaves no half object on stdout."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as held:
        yield JsonWriter(held)
        held.seek(0)
        shutil.copyfileobj(held, sys.stdout)


def _print_summary(game: ReviewedGame) -> None:
    show(summary(game, graph=Look.of(stdout).unicode))
