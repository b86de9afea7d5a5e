"""`zermelo import`: adds games to the library."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import BAD_INPUT, InputError
from zermelo.cli.options import Encoding, Json, LibraryFile
from zermelo.cli.output import complain, print_json, progress, say, warn
from zermelo.formats.pgn import read_games
from zermelo.library.database import LibraryError
from zermelo.library.games import Imported, Library
from zermelo.library.sites import check_user_name, import_from_site
from zermelo.words import counted


def command(
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="PGN files.")] = None,
    lichess: Annotated[
        list[str] | None, typer.Option("--lichess", metavar="NAME", help="Fetch this Lichess user's games.")
    ] = None,
    chess_com: Annotated[
        list[str] | None, typer.Option("--chess-com", metavar="NAME", help="Fetch this Chess.com user's games.")
    ] = None,
    player: Annotated[
        str | None,
        typer.Option("--player", metavar="NAME", help="Your own name, as the files spell it."),
    ] = None,
    path: LibraryFile = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Add games to your library. Games that it already has are passed over. `zermelo app` then reviews them."""
    sites = {"lichess": lichess or [], "chess-com": chess_com or []}
    accounts = [(site, check_user_name(user)) for site, users in sites.items() for user in users]
    sources: list[Path | tuple[str, str]] = [*(files or ()), *accounts]
    if not sources:
        raise InputError("give a PGN file, --lichess NAME or --chess-com NAME")
    imported = Imported()
    failures: list[InputError] = []
    with Library(path) as library, progress("Importing") as advance:
        if player:
            library.add_name(player)
        for source in sources:
            try:
                if isinstance(source, Path):
                    library.add_games(read_games(source, encoding=encoding), "file", imported, advance)
                else:
                    site, user = source
                    import_from_site(library, site, user, imported, advance)
            except LibraryError:
                raise
            except InputError as error:  # The other sources may be sound.
                failures.append(error)
    for skipped in imported.skipped:
        warn(str(skipped))
    for failure in failures:
        complain(str(failure))
    if imported.ids or not failures:
        _show(imported, library.path, as_json=as_json)
    if failures:
        raise typer.Exit(BAD_INPUT)


def _show(imported: Imported, path: Path, *, as_json: bool) -> None:
    if as_json:
        print_json(imported.as_json())
    else:
        counts = f"{imported.known} already known, {len(imported.skipped)} skipped"
        say(f"{counted(imported.added, 'game')} added to {path}, {counts}.")
