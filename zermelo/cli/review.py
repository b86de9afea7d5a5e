"""`zermelo review`: judges each move of each game in a PGN file."""

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.human.file import HIGHEST_RATING
from zermelo.app.workspace import ServedFile, Workspace
from zermelo.cli.options import Cluster, Encoding, Jobs, Json, LibraryFile, count_option
from zermelo.cli.output import note, progress, say, show, stderr, stdout, warn
from zermelo.cli.own_engine import checked_options
from zermelo.cli.searching import Searching, with_search_flags
from zermelo.display.board_view import Look
from zermelo.formats.records import Skipped
from zermelo.formats.text import name_of
from zermelo.game_review.batch import FileReview
from zermelo.game_review.outputs import Outputs
from zermelo.game_review.player_summary import player_summary
from zermelo.game_review.reviewer import DEFAULT_LIMIT
from zermelo.game_review.summary import summary
from zermelo.library.games import Library
from zermelo.library.journal import ReviewJournal
from zermelo.words import counted


@with_search_flags
def command(
    searching: Searching,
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
        bool, typer.Option("--serve", help="Then add the games to your library, and open the app on them.")
    ] = False,
    port: Annotated[
        int | None, typer.Option("--port", metavar="N", min=1, max=65535, help="For --serve. By default any free one.")
    ] = None,
    library: LibraryFile = None,
    rating: Annotated[
        int | None,
        count_option("--rating", HIGHEST_RATING, "The peers' rating, in place of the tags'."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a review that was stopped.")] = False,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Judge each move of each game, and say why a fault was one. A move is searched again before it is blamed."""
    limit, options = searching.limit(DEFAULT_LIMIT), checked_options(searching.options())
    if player is not None and not player.strip():
        raise InputError("--player needs a name")
    if port and not serve:
        raise InputError("--port is for --serve")
    if serve:
        # Only --serve pays for importing Flask.
        from zermelo.app.server import Server

        server = Server(port or 0)
    job = FileReview(file, limit, options, player, encoding, rating)
    outputs = Outputs(file, player, html=html, pgn=pgn, puzzles=puzzles, as_json=as_json, encoding=encoding)
    with ExitStack() as stack:
        if serve:
            served = ServedFile(Path(name_of(file)).name, player, rating)
            workspace = Workspace(stack.enter_context(Library(library)), options, limit, served)
        # The journal outlasts the writing of the outputs.
        with ReviewJournal(job, resume=resume, keep=serve, tell=note, library=library) as journal, outputs:
            with (
                progress("Reviewing", job.count() if stderr.is_terminal else None) as advance,
                closing(job.games(journal, jobs, cluster, advance)) as games,
            ):
                for game in games:
                    if isinstance(game, Skipped):
                        warn(str(game))
                    elif not as_json:
                        show(summary(game, graph=Look.of(stdout).unicode))
                    outputs.add(game)
                    if serve:
                        workspace.add_served(game)
            if (report := outputs.finish()) and not as_json:
                show(player_summary(report))
        if not as_json:
            written = f" Wrote {' and '.join(map(str, outputs.paths))}." if outputs.paths else ""
            say(f"{counted(outputs.reviewed, 'game')} reviewed, {outputs.skipped} skipped.{written}")
        if serve:
            sys.stdout.flush()
            note(f"The page is at {server.address} until Ctrl-C. `zermelo app` opens it again without a search.")
            server.run(workspace, open_browser=stderr.is_terminal)
