"""`zermelo export`: writes the library as PGN."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from zermelo.cli.options import Json, LibraryFile
from zermelo.cli.output import print_json, say
from zermelo.library.database import default_path
from zermelo.library.export import PART, write_games, write_puzzles
from zermelo.library.games import Library, Search
from zermelo.words import counted


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The PGN file to write.")],
    search: Annotated[
        str, typer.Option("--search", metavar="WORDS", help="Only games with these in a name, event, date or opening.")
    ] = "",
    puzzles: Annotated[
        bool, typer.Option("--puzzles", help=f"Write your puzzles instead, {PART} to a file, as a Lichess study takes.")
    ] = False,
    path: LibraryFile = None,
    as_json: Json = False,
) -> None:
    """Write your library's games as PGN, with their reviews and the variations that you tried."""
    if search and puzzles:
        raise InputError("--search is for games, not for --puzzles")
    if not (path or default_path()).exists():
        raise InputError(f"there is no library at {path or default_path()}; zermelo import makes one")
    with Library(path) as library:
        counts = write_puzzles(library, out) if puzzles else {out: write_games(library, out, Search(search))}
    if as_json:
        print_json({"games": sum(counts.values()), "files": list(map(str, counts))})
    else:
        for file, count in counts.items():
            say(f"Wrote {counted(count, 'puzzle' if puzzles else 'game')} to {file}.")
