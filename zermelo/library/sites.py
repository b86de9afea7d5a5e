"""A user's games from Lichess (https://lichess.org/api) and Chess.com (its Published-Data API), the newest first.

The library notes how far each account has been read, always after the games themselves are stored.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

from engine.errors import InputError, quoted
from zermelo.formats.pgn import GameRecord
from zermelo.formats.records import Place, Skipped
from zermelo.library.games import Imported, Library, games_in_text
from zermelo.library.web import RETRIES, CutError, MissingError, Site

LICHESS_PAGE = 1000  # games
LICHESS_EARLIEST = 1356998400070  # the least time that a request may name, though there are older games
LICHESS_UNFINISHED = ("created", "started")
# Chess.com's answers may be half a day old, so a month can still grow when the next has begun.
OPEN_MONTHS = 2
_USER_NAME = re.compile(r"[A-Za-z0-9_-]{1,50}")
_MONTH = re.compile(r"/games/([0-9]{4}/[0-9]{2})/?$")


def import_from_site(
    library: Library, site: str, user: str, imported: Imported | None = None, advance: Callable[[], None] = lambda: None
) -> Imported:
    """`site` is a key of `SITES`. The games that came before an error stay, and the next import goes on from there."""
    if site not in SITES:
        raise InputError(f"{quoted(site)} is no site; give {' or '.join(SITES)}")
    account = SITES[site](library, check_user_name(user), imported or Imported(), advance)
    with account.site:
        try:
            account.fetch()
        except MissingError:
            raise InputError(f"{account.title} has no user {quoted(account.user)}") from None
    return account.imported


def check_user_name(typed: str) -> str:
    if not _USER_NAME.fullmatch(name := typed.strip().removeprefix("@")):
        raise InputError(f"{quoted(typed)} is not a user name, which has only letters, digits, - and _")
    return name


class _Account:
    source: str
    title: str
    address: str
    variable: str

    def __init__(self, library: Library, user: str, imported: Imported, advance: Callable[[], None]) -> None:
        self.user, self.imported = user, imported
        self.site = Site(self.title, self.address, self.variable, user)
        self._library, self._advance = library, advance
        self._setting = f"{self.source} {user.lower()}"

    def fetch(self) -> None:
        raise NotImplementedError

    def _saved(self) -> dict[str, Any]:
        """How far the account has been read. When all its games have been deleted, it is read from the start."""
        has_games = self._library.value("SELECT 1 FROM games WHERE ? IN (white_key, black_key)", [self.user.lower()])
        return (has_games and self._library.setting(self._setting)) or {}

    def _add(self, records: Iterable[GameRecord | Skipped]) -> None:
        self._library.add_name(self.user)
        self._library.add_games(records, self.source, self.imported, self._advance)

    def _records(self, game: dict[str, Any], name: object) -> Iterator[GameRecord | Skipped]:
        place, pgn = f"{self.title} game {name}", game.get("pgn")
        records = list(games_in_text(pgn, place)) if isinstance(pgn, str) else []
        yield from records or [Skipped(Place(place, 1), "it has no PGN")]


@dataclass
class _Span:
    """The part of a Lichess account that is still to be read, in the milliseconds at which games were created."""

    since: int | None = None
    until: int | None = None  # None before a pass from the newest game down to `since` has begun
    next_since: int | None = None  # where the pass after this one ends


class _Lichess(_Account):
    source, title, address, variable = "lichess", "Lichess", "https://lichess.org", "ZERMELO_LICHESS_URL"

    def fetch(self) -> None:
        self._span = _Span(**self._saved())
        if self._span.until is not None:
            self._finish_pass()
        self._finish_pass()

    def _finish_pass(self) -> None:
        """Asks until nothing new comes, since a stream that is cut between two games looks like one that has ended."""
        self._seen: set[str] = set()
        cuts = 0
        while True:
            count = len(self._seen)
            try:
                self._read_page()
                if len(self._seen) == count:
                    break
            except CutError:
                cuts = 0 if len(self._seen) > count else cuts + 1
                if cuts >= RETRIES:
                    raise
            self._library.set_setting(self._setting, asdict(self._span))
        self._span = _Span(self._span.next_since or self._span.since)
        self._library.set_setting(self._setting, asdict(self._span))

    def _read_page(self) -> None:
        since, until = (time and max(time, LICHESS_EARLIEST) for time in (self._span.since, self._span.until))
        asked = {"since": since, "until": until, "max": None if until == LICHESS_EARLIEST else LICHESS_PAGE}
        flags = dict.fromkeys(("pgnInJson", "clocks", "opening", "ongoing"), "true")
        with self.site.answer(
            f"/api/games/user/{self.user}", {"Accept": "application/x-ndjson"}, asked | flags
        ) as page:
            self._add(self._new_records(filter(bytes.strip, page.iter_lines())))

    def _new_records(self, lines: Iterable[bytes]) -> Iterator[GameRecord | Skipped]:
        for line in lines:
            try:
                game = json.loads(line)
                game_id, created = str(game["id"]), int(game["createdAt"])
            except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
                is_cut = line.startswith(b"{") and not line.endswith(b"}")
                raise self.site.cut() if is_cut else self.site.unreadable() from None
            if game_id in self._seen:
                continue
            self._seen.add(game_id)
            # A game by correspondence may end after many later ones, so the next pass must reach back to it.
            if game.get("status") in LICHESS_UNFINISHED:
                self._span.next_since = created - 1
            else:
                yield from self._records(game, game_id)
            # Games may share a millisecond, so the next page begins with this one's.
            self._span.until = created + 1
            self._span.next_since = self._span.next_since or created + 1


class _ChessCom(_Account):
    source, title, address, variable = "chess-com", "Chess.com", "https://api.chess.com", "ZERMELO_CHESS_COM_URL"

    def fetch(self) -> None:
        saved = self._saved()
        addresses, _ = self._list("archives", "archives", str)
        # Only the month is taken from an address, so that no answer can send a request to another host.
        months = sorted({found[1] for address in addresses if (found := _MONTH.search(address))}, reverse=True)
        for index, month in enumerate(months):
            if saved.get(month) == "final":
                continue
            try:
                state = self._read_month(month, saved.get(month, {}))
            except MissingError as error:
                self.imported.skipped.append(Skipped(Place(f"{self.title} month {month}", 1), str(error)))
                continue
            saved[month] = state if index < OPEN_MONTHS else "final"
            self._library.set_setting(self._setting, saved)

    def _read_month(self, month: str, state: dict[str, Any]) -> dict[str, Any]:
        """`state` has the month's ETag, and a digest of each game that was read, which may since have been deleted."""
        games, etag = self._list(month, "games", dict, state.get("etag"))
        seen = set(state.get("games", ()))
        by_digest = {hashlib.sha256(ascii(game.get("pgn")).encode()).hexdigest()[:12]: game for game in games}
        new = [game for digest, game in reversed(by_digest.items()) if digest not in seen]
        self.imported.known += len(games) - len(new)
        self._add(record for game in new for record in self._records(game, game.get("url", month)))
        return {"etag": etag, "games": sorted(seen | set(by_digest))}

    def _list(self, page: str, key: str, kind: type, etag: str | None = None) -> tuple[list[Any], str | None]:
        """The page's array and its ETag. The array is empty if the page still has `etag`."""
        path, headers = f"/pub/player/{self.user.lower()}/games/{page}", {"If-None-Match": etag} if etag else {}
        for _ in range(RETRIES):
            try:
                with self.site.answer(path, headers) as answer:
                    if answer.status_code == HTTPStatus.NOT_MODIFIED:
                        return [], etag
                    body = answer.content
                items = json.loads(body)[key]
            except CutError:
                continue
            except InputError:
                raise
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                if isinstance(error, ValueError) and body.startswith(b"{"):  # cut, with no length to tell by
                    continue
                raise self.site.unreadable() from None
            if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
                raise self.site.unreadable()
            return items, answer.headers.get("ETag")
        raise self.site.cut()


SITES: dict[str, type[_Account]] = {account.source: account for account in (_Lichess, _ChessCom)}
