"""`zermelo app`: the player's page."""

import sys
from typing import Annotated

from zermelo.app.server import Server
from zermelo.app.workspace import Workspace
from zermelo.cli import options as flags
from zermelo.cli.output import note, stderr
from zermelo.cli.own_engine import checked_options
from zermelo.cli.searching import Searching, with_search_flags
from zermelo.game_review.reviewer import DEFAULT_LIMIT
from zermelo.library.games import Library


@with_search_flags
def command(
    searching: Searching,
    port: Annotated[int | None, flags.count_option("--port", 65535, "By default any free one.")] = None,
    library: flags.LibraryFile = None,
) -> None:
    """Play, analyse, keep your games and practise, in your browser. A search limit is that of the reviews."""
    limit, options = searching.limit(DEFAULT_LIMIT), checked_options(searching.options())
    server = Server(port or 0)
    with Library(library) as games:
        print(server.address)
        sys.stdout.flush()
        note("Zermelo is at this address until Ctrl-C, or until this window is closed.")
        server.run(Workspace(games, options, limit), open_browser=stderr.is_terminal)
