"""Adding games from a file, a paste or a site, while the page looks on."""

import secrets
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import flask

from engine.errors import InputError, quoted
from zermelo.app import guards
from zermelo.formats.pgn import read_games
from zermelo.game_review.page_data import Data
from zermelo.library.games import Imported, Library
from zermelo.library.sites import SITES, import_from_site

MOST_SKIPPED_LISTED = 20


@dataclass
class _Import:
    name: str
    imported: Imported = field(default_factory=Imported)
    error: str | None = None
    is_over: bool = False


class Importer:
    """One import at a time, on a thread of its own. A file comes in pieces, so that every request stays small."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._uploads: dict[str, Path] = {}
        self._latest: _Import | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()

    def upload(self, key: str, piece: bytes) -> str:
        """Appends to the upload with this key, or without one begins another. Gives its key."""
        if not key:
            key = secrets.token_hex(8)
            self._uploads[key] = Path(self._folder.name, key)
        with self._uploaded(key).open("ab") as file:
            file.write(piece)
        return key

    def from_upload(self, key: str, name: str, encoding: str | None) -> None:
        path = self._uploaded(key)

        def read(imported: Imported) -> None:
            try:
                self._library.add_games(read_games(path, encoding=encoding), "file", imported, self._go_on)
            except InputError as error:
                words = str(error).replace(str(path), name).replace("give its --encoding", "choose another encoding")
                raise InputError(words) from None
            finally:
                self._uploads.pop(key).unlink()

        self._start(name, read)

    def from_site(self, site: str, user: str) -> None:
        if site not in SITES:
            raise InputError(f"a site is {' or '.join(SITES)}, not {quoted(site)}")
        self._start(user, lambda imported: import_from_site(self._library, site, user, imported, self._go_on))

    def status(self) -> Data | None:
        """Of the latest import."""
        if (latest := self._latest) is None:
            return None
        told = {"name": latest.name, "isOver": latest.is_over, "error": latest.error}
        causes = [f"Line {each.place.line}, {each.cause}" for each in latest.imported.skipped[:MOST_SKIPPED_LISTED]]
        return told | latest.imported.as_json() | {"causes": causes}

    def close(self) -> None:
        self._closed.set()
        self._folder.cleanup()

    def _uploaded(self, key: str) -> Path:
        if key not in self._uploads:
            raise InputError("there is no such upload")
        return self._uploads[key]

    def _go_on(self) -> None:
        if self._closed.is_set():
            raise InputError("Zermelo was stopped")

    def _start(self, name: str, work: Callable[[Imported], object]) -> None:
        def run(job: _Import) -> None:
            try:
                work(job.imported)
            except (InputError, OSError) as error:
                job.error = str(error)
            finally:
                job.is_over = True

        with self._lock:
            if self._latest and not self._latest.is_over:
                raise InputError(f"the games of {self._latest.name} are still being added")
            self._latest = _Import(name)
            threading.Thread(target=run, args=[self._latest], daemon=True).start()


def routes(importer: Importer) -> flask.Blueprint:
    blueprint = flask.Blueprint("imports", __name__)

    @blueprint.post("/upload")
    def upload() -> Data:
        return {"upload": importer.upload(flask.request.args.get("upload", ""), flask.request.get_data())}

    @blueprint.post("/import")
    def start() -> Data:
        name = guards.field("name", str)
        if site := guards.field("site", str, None):
            importer.from_site(site, name.strip())
        else:
            importer.from_upload(guards.field("upload", str), name, guards.field("encoding", str, "") or None)
        return {}

    return blueprint
