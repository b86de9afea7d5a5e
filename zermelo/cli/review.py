"""`zermelo review`: judges each move of each game in a PGN file."""

import io
import os
import shlex
import shutil
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

import typer
from chess.engine import ConfigMapping, Limit

from engine import __version__
from engine.errors import InputError
from zermelo.api import Engine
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
from zermelo.cli.output import note, progress, say, show, stderr, stdout, warn
from zermelo.cli.own_engine import checked_options
from zermelo.display.board_view import Look
from zermelo.display.notation import counted
from zermelo.formats.output import check_output, whole_file, write_errors
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.pgn_tokens import GameText
from zermelo.formats.records import Skipped, at_least_one
from zermelo.formats.text import name_of
from zermelo.jobs import open_executor
from zermelo.review.as_json import JsonWriter
from zermelo.review.batch import review_all
from zermelo.review.job import review_text
from zermelo.review.journal import Journal
from zermelo.review.page import PageWriter
from zermelo.review.player import PlayerTally, games_of
from zermelo.review.player_summary import player_summary
from zermelo.review.puzzles import PuzzleWriter
from zermelo.review.report import ReviewedGame
from zermelo.review.reviewer import DEFAULT_LIMIT
from zermelo.review.summary import summary

# The progress bar's total costs one more reading of the file, which a large file is spared.
LARGEST_COUNTED_FILE = 5_000_000

app = typer.Typer()


@app.command()
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A PGN file of one game or many.")],
    html: Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write a web page of the games.")] = None,
    pgn: Annotated[Path | None, typer.Option("--pgn", metavar="OUT", help="Write the games with annotations.")] = None,
    player: Annotated[
        str | None, typer.Option("--player", metavar="NAME", help="Review only this player's games, and sum them up.")
    ] = None,
    puzzles: Annotated[
        Path | None, typer.Option("--puzzles", metavar="OUT", help="Write the faults as a PGN of positions to solve.")
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then open the page with the engine behind it, to try moves and practise.")
    ] = False,
    port: Annotated[
        int | None, typer.Option("--port", metavar="N", min=1, max=65535, help="For --serve. By default any free one.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a review that was stopped.")] = False,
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
    """Judge each move of each game, and say why a fault was one. A move is searched again before it is blamed."""
    limit = search_limit(depth, nodes, time, DEFAULT_LIMIT)
    options = checked_options(engine_options(threads, hash_mb, option))
    if player is not None and not player.strip():
        raise InputError("--player needs a name")
    if port and not serve:
        raise InputError("--port is for --serve")
    outputs = [path for path in (html, pgn, puzzles) if path]
    for index, path in enumerate(outputs):
        check_output(path, [file, *outputs[index + 1 :]])
    listener, served = _listener(port) if serve else None, io.StringIO()
    reviewed = skipped = 0
    with ExitStack() as stack:
        journal = stack.enter_context(_journal(file, _settings(limit, options, player), resume, keep=serve))
        json_writer = JsonWriter(stack.enter_context(_held(None))) if as_json else None
        name = os.path.basename(name_of(file))
        pages = [PageWriter(stack.enter_context(_held(html)), name, player)] if html else []
        pages += [PageWriter(served, name, player, is_served=True)] if serve else []
        annotated = stack.enter_context(_held(pgn)) if pgn else None
        puzzle_writer = PuzzleWriter(stack.enter_context(_held(puzzles)), player) if puzzles else None
        tally = PlayerTally(player) if player else None
        with _reviews(file, player, limit, options, jobs, cluster, journal, resume) as games:
            for game in games:
                if isinstance(game, Skipped):
                    warn(str(game))
                    skipped += 1
                    for page in pages:
                        page.skip(game)
                    continue
                reviewed += 1
                for slip in game.slips:
                    warn(slip)
                if not as_json:
                    show(summary(game, graph=Look.of(stdout).unicode))
                for writer in (json_writer, *pages, puzzle_writer, tally):
                    if writer:
                        writer.add(game)
                if annotated:
                    annotated.write(game.annotated_pgn)
        report = tally.report() if tally else None
        for page in pages:
            page.finish(report)
        if json_writer:
            json_writer.finish(skipped, report)
        elif report:
            show(player_summary(report))
    if not as_json:
        written = " and ".join(map(str, outputs))
        say(f"{counted(reviewed, 'game')} reviewed, {skipped} skipped.{written and f' Wrote {written}.'}")
    if listener:
        _serve(listener, served.getvalue(), options)


def _listener(port: int | None) -> socket.socket:
    """Opened first, so that a port in use does not waste a review. Only --serve pays for importing the server."""
    from zermelo.review import server

    return server.listen(port or 0)


def _serve(listener: socket.socket, page: str, options: ConfigMapping) -> None:
    from zermelo.review import server

    with Engine() as engine:
        engine.configure(options)
        sys.stdout.flush()
        note(f"The page is at {server.address(listener)} until Ctrl-C. With --resume, it opens again without a search.")
        if stderr.is_terminal:
            threading.Thread(target=typer.launch, args=[server.address(listener)], daemon=True).start()
        server.serve(listener, page, engine)


def _settings(limit: Limit, options: ConfigMapping, player: str | None) -> str:
    """All that decides what a review finds, as it could be typed."""
    flags = {
        "--depth": limit.depth,
        "--nodes": limit.nodes,
        "--time": limit.time,
        "--player": player and player.lower(),
    }
    words = [str(word) for flag in flags.items() if flag[1] for word in flag]
    words += [word for name, value in sorted(options.items()) for word in ("--option", f"{name}={value}")]
    return f"{shlex.join(words)} in Zermelo {__version__}"


@contextmanager
def _journal(file: Path, settings: str, resume: bool, keep: bool) -> Iterator[Journal]:
    """Cleared only when every output has been written, and not at all with `keep`."""
    with closing(Journal(os.path.abspath(file), settings, warn)) as journal:
        if kept := journal.count():
            games = counted(kept, "finished game")
            note(f"Going on after {games}." if resume else f"Starting again; --resume would go on after {games}.")
        elif resume and (others := journal.other_settings()):
            raise InputError(
                f"the review of {name_of(file)} was begun with {' or '.join(others)}; give the same to resume it"
            )
        elif resume:
            note("No finished game of this review was kept, so it starts from the first.")
        try:
            yield journal
        except KeyboardInterrupt:
            if kept := journal.count():
                note(f"Stopped after {counted(kept, 'finished game')}. To go on, add --resume to the same command.")
            raise
        if not keep:
            journal.clear()


@contextmanager
def _reviews(
    file: Path,
    player: str | None,
    limit: Limit,
    options: ConfigMapping,
    jobs: int,
    cluster: str | None,
    journal: Journal,
    resume: bool,
) -> Iterator[Iterator[ReviewedGame | Skipped]]:
    texts = _texts(file, player)
    with open_executor(jobs, cluster) as executor, progress("Reviewing", _count_games(file, player)) as advance:
        bar = _GameBar(advance)
        in_this_process = jobs == 1 and cluster is None
        job = partial(review_text, limit=limit, options=options, on_progress=bar.reach if in_this_process else None)
        with closing(review_all(texts, job, executor, journal, resume=resume)) as results:
            yield at_least_one(map(bar.count, results), name_of(file), "games")


def _texts(file: Path, player: str | None) -> Iterator[GameText]:
    texts = read_game_texts(file)
    return games_of(player, texts, name_of(file)) if player else texts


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


def _count_games(file: Path, player: str | None) -> int | None:
    if stderr.is_terminal and file.is_file() and file.stat().st_size <= LARGEST_COUNTED_FILE:
        return sum(1 for _ in _texts(file, player))
    return None


@contextmanager
def _held(path: Path | None) -> Iterator[TextIO]:
    """What goes to a file, or else to stdout, when the block ends well.

    Until then it is on disk without a name, so that memory does not grow and not even `kill -9` leaves half of it.
    """
    with (
        write_errors(path or "the JSON"),
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n") as held,
    ):
        yield held
        held.seek(0)
        target: AbstractContextManager[TextIO] = whole_file(path) if path else nullcontext(sys.stdout)
        with target as stream:
            shutil.copyfileobj(held, stream)
