"""The games of a library: adding, finding and deleting them, their reviews, and the variations that were tried."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypedDict, cast

import chess
import chess.pgn

from engine import __version__
from engine.errors import InputError, quoted
from engine.human.file import HIGHEST_RATING
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.pgn import GameRecord, game_text
from zermelo.formats.pgn.games import read_game
from zermelo.formats.pgn.splitter import split_text
from zermelo.formats.records import Skipped
from zermelo.game_review.evaluation import GameAnalysis
from zermelo.game_review.player import folded
from zermelo.game_review.player_game import summary_of
from zermelo.game_review.report import GameReport, ReviewedGame
from zermelo.library.database import Database, NotFoundError, checksum, encoded
from zermelo.library.rows import columns_of, date_of, identity_of, puzzle_rows, searchable

GAMES_IN_A_TRANSACTION = 100
MOST_SEARCH_WORDS = 50
REPORTS_KEPT = 4
PAGE = 50  # games
SIDES = ("white", "black")
_OUTCOMES = {
    "win": "(side, result) IN (VALUES ('white', '1-0'), ('black', '0-1'))",
    "draw": "side IS NOT NULL AND result = '1/2-1/2'",
    "loss": "(side, result) IN (VALUES ('white', '0-1'), ('black', '1-0'))",
}
_UNRATED = """CASE side WHEN 'white' THEN white_elo WHEN 'black' THEN black_elo
    ELSE coalesce(white_elo, black_elo) END IS NULL"""
_ENTRY = """id, source, substr(played, 1, 10) AS date, white, black, white_elo, black_elo, result, event, time_control,
    eco, opening, plies, side, review, review_error, white_accuracy, black_accuracy"""

_log = logging.getLogger(__name__)


class Entry(TypedDict):
    """A game in a list. What is unknown is an empty string, or None for a number."""

    id: int
    source: str
    date: str  # 2024.03.09, 2024.03 or 2024
    white: str
    black: str
    white_elo: int | None
    black_elo: int | None
    result: str
    event: str
    time_control: str
    eco: str
    opening: str
    plies: int
    side: Literal["white", "black"] | None  # the player's own
    review: Literal["waiting", "done", "failed", "none"]
    review_error: str | None
    white_accuracy: float | None
    black_accuracy: float | None


class Found(TypedDict):
    total: int
    games: list[Entry]


@dataclass(frozen=True)
class Search:
    """Which games. An empty field lets all through."""

    text: str = ""  # words, each of which is part of a name, the event, the site, the date or the opening
    side: str = ""  # the player's: white or black
    outcome: str = ""  # for the player: win, draw or loss
    since: str = ""  # a date, a month or a year
    until: str = ""
    ids: Sequence[int] | None = None

    def condition(self) -> tuple[str, list[object]]:
        """SQL on the table `games`, and its parameters."""
        words = searchable(self.text).split()
        if len(words) > MOST_SEARCH_WORDS:
            raise InputError(f"a search takes at most {MOST_SEARCH_WORDS} words")
        terms: list[tuple[str, object]] = [("instr(words, ?)", word) for word in words]
        if self.side:
            terms.append(("games.side = ?", _one_of(self.side, SIDES, "side")))
        if self.since:
            terms.append(("played >= ?", _date(self.since)))
        if self.until:
            terms.append(("played BETWEEN '0' AND ?", _date(self.until) + "~"))  # "~" sorts after the rest of any date.
        if self.ids is not None:
            terms.append(("games.id IN (SELECT value FROM json_each(?))", encoded(list(self.ids))))
        outcome = _OUTCOMES[_one_of(self.outcome, list(_OUTCOMES), "outcome")] if self.outcome else "1"
        return " AND ".join([outcome, *(sql for sql, _ in terms)]), [parameter for _, parameter in terms]


EVERY_GAME = Search()


@dataclass
class Imported:
    """What an import has done so far."""

    added: int = 0
    known: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)  # of the added and the known games, in the order given

    def as_json(self) -> dict[str, Any]:
        return {"added": self.added, "known": self.known, "skipped": len(self.skipped)}


class _NewGame(NamedTuple):
    identity: str
    columns: dict[str, Any]
    pgn: str


class Library(Database):
    """`Library()` opens the one in the user's data folder."""

    def add_games(
        self,
        records: Iterable[GameRecord | Skipped],
        source: str = "file",
        imported: Imported | None = None,
        advance: Callable[[], None] = lambda: None,
    ) -> Imported:
        """Adds the games that are new. `imported` is counted up as they are stored, even if `records` then fails."""
        imported = imported or Imported()
        batch: list[_NewGame] = []

        def store() -> None:
            games, batch[:] = batch[:], []
            with self.transaction():
                stored = [self._store(game, source, needs_review=True) for game in games]
                if any(is_new for _, is_new in stored):
                    self._find_sides()
            imported.ids += [game_id for game_id, _ in stored]
            imported.added += sum(is_new for _, is_new in stored)
            imported.known += sum(not is_new for _, is_new in stored)

        try:
            for record in records:
                if isinstance(record, Skipped):
                    imported.skipped.append(record)
                else:
                    batch.append(self._prepared(record.game))
                if len(batch) >= GAMES_IN_A_TRANSACTION:
                    store()
                advance()
        finally:
            store()
        return imported

    def add_game(
        self, game: chess.pgn.Game, source: str, *, side: chess.Color | None = None, needs_review: bool = True
    ) -> int:
        """Gives its id, whether it is new or known. `side` is the player's own."""
        new = self._prepared(game)
        with self.transaction():
            game_id, _ = self._store(new, source, needs_review=needs_review)
            if side is not None:
                self.set_side(game_id, side)
            self._find_sides()
        return game_id

    def search(self, search: Search = EVERY_GAME, *, offset: int = 0, limit: int = PAGE) -> Found:
        """The newest first."""
        condition, parameters = search.condition()
        rows = self.query(
            f"SELECT {_ENTRY} FROM games WHERE {condition} ORDER BY played DESC, id DESC LIMIT ? OFFSET ?",
            [*parameters, limit, offset],
        )
        total = self.value(f"SELECT count(*) FROM games WHERE {condition}", parameters)
        return Found(total=total, games=[cast(Entry, dict(row)) for row in rows])

    def ids(self, search: Search = EVERY_GAME) -> list[int]:
        """The oldest first."""
        condition, parameters = search.condition()
        return [row[0] for row in self.query(f"SELECT id FROM games WHERE {condition} ORDER BY played, id", parameters)]

    def entry(self, game_id: int) -> Entry:
        rows = self.query(f"SELECT {_ENTRY} FROM games WHERE id = ?", [game_id])
        if not rows:
            raise _no_game(game_id)
        return cast(Entry, dict(rows[0]))

    def game(self, game_id: int) -> chess.pgn.Game:
        """As it was added, with its own comments and variations."""
        rows = self.query("SELECT pgn, checksum FROM texts WHERE game = ?", [game_id])
        if not rows:
            raise _no_game(game_id)
        if checksum(rows[0]["pgn"]) != rows[0]["checksum"]:
            raise self.damaged(f"the text of game {game_id} has changed")
        record = next(games_in_text(rows[0]["pgn"], f"game {game_id}"), None)
        if not isinstance(record, GameRecord):
            raise self.damaged(record or f"game {game_id} is empty")
        return record.game

    def delete(self, game_ids: Iterable[int]) -> int:
        """Deletes the games with their reviews, variations and puzzles. Gives the number that were there."""
        condition, parameters = Search(ids=list(game_ids)).condition()
        with self.transaction():
            self.query(f"DELETE FROM games WHERE {condition}", parameters)
            count = int(self.value("SELECT changes()"))
            self.query("DELETE FROM cards WHERE position NOT IN (SELECT position FROM puzzles)")
            self._find_sides()
        return count

    def review(self, game_id: int) -> ReviewedGame | None:
        """None until the game has been reviewed. Its `number` is the game's id."""
        rows = self.query("SELECT analysis, checksum FROM reviews WHERE game = ?", [game_id])
        if not rows:
            self.entry(game_id)
            return None
        game = self.game(game_id)
        start, moves = game.board(), tuple(game.mainline_moves())
        if report := _stored_report(rows[0]["analysis"], rows[0]["checksum"], start.fen(), start.chess960, moves):
            return ReviewedGame(game, report, game_id, self._untagged_rating(game_id))
        _log.warning("the review of game %d cannot be read, so the game will be reviewed again", game_id)
        with self.transaction():
            self.query("DELETE FROM reviews WHERE game = ?", [game_id])
            self.query("UPDATE games SET review = 'waiting' WHERE id = ?", [game_id])
        return None

    def store_review(
        self, game_id: int, game: chess.pgn.Game, analysis: GameAnalysis, rating: int | None = None
    ) -> None:
        """Replaces an earlier one, with all that follows from it. `rating` is the peers', in place of the tags'."""
        reviewed = ReviewedGame.of(game, analysis, game_id, rating or self._untagged_rating(game_id))
        text = encoded(analysis.as_json())
        summaries = [summary_of(reviewed, colour) for colour in (chess.WHITE, chess.BLACK)]
        puzzles = list(puzzle_rows(reviewed))
        with self.transaction():
            self.entry(game_id)
            self.query(
                "UPDATE games SET review = 'done', review_error = NULL, asked = 0, white_accuracy = ?, "
                "black_accuracy = ? WHERE id = ?",
                [*(summary["whole"]["accuracy"] for summary in summaries), game_id],
            )
            self.query("REPLACE INTO reviews VALUES (?, ?, ?, ?)", [game_id, __version__, text, checksum(text)])
            for summary in summaries:
                self.query("REPLACE INTO summaries VALUES (?, ?, ?)", [game_id, summary["colour"], encoded(summary)])
            self._set_puzzles(game_id, puzzles)

    def add_reviewed(self, reviewed: ReviewedGame, source: str = "file") -> int:
        """Adds a game with a review that was made elsewhere, and gives its id."""
        game_id = self.add_game(reviewed.game, source)
        self.store_review(game_id, reviewed.game, reviewed.report.analysis, reviewed.rating)
        return game_id

    def ask_for_review(self, game_id: int) -> None:
        """Puts a game that has no review at the head of the queue."""
        self.entry(game_id)
        self.query(
            "UPDATE games SET review = 'waiting', review_error = NULL, asked = (SELECT max(asked) + 1 FROM games) "
            "WHERE id = ? AND review != 'done' AND plies > 0",
            [game_id],
        )

    def variations(self, game_id: int) -> list[list[chess.Move]]:
        """The lines that were kept, oldest first. Each runs from the game's start, and none begins another."""
        rows = self.query("SELECT moves FROM variations WHERE game = ? ORDER BY rowid", [game_id])
        return [[chess.Move.from_uci(word) for word in row[0].split()] for row in rows]

    def keep_variation(self, game_id: int, moves: Sequence[chess.Move]) -> None:
        """`moves` run from the game's start. They may go on past its end."""
        if len(moves) > MAX_GAME_PLIES:
            raise InputError(f"a variation can have at most {MAX_GAME_PLIES:,} plies")
        game = self.game(game_id)
        board = game.board()
        for move in moves:
            if move and not board.is_legal(move):
                raise InputError(f"the move {move} is illegal in {board.fen()}")
            board.push(move)
        line = board.move_stack
        with self.transaction():
            self.entry(game_id)
            kept = self.variations(game_id)
            if not any(other[: len(line)] == line for other in [list(game.mainline_moves()), *kept]):
                self._set_variations(game_id, [old for old in kept if line[: len(old)] != old] + [line])

    def forget_variation(self, game_id: int, moves: Sequence[chess.Move]) -> None:
        """Takes the last of these moves, and all that follows it, out of the kept lines. No moves: forgets all."""
        with self.transaction():
            kept = self.variations(game_id)
            left = [line for line in kept if line[: len(moves)] != list(moves)]
            self._set_variations(game_id, left)
            if left != kept:
                self.keep_variation(game_id, moves[:-1])

    def current_game(self) -> str | None:
        """The game in progress, as the text that was saved."""
        return cast(str | None, self.setting("current game"))

    def set_current_game(self, text: str | None) -> None:
        self.set_setting("current game", text)

    def names(self) -> list[str]:
        """The names that the player goes by. Until some are set, it is the one that is in most of the games."""
        if names := self.setting("names"):
            return list(names)
        rows = self.query("SELECT white, black, white_key, black_key FROM games WHERE stated_side IS NULL")
        named = [row for row in rows if row["white_key"] or row["black_key"]]
        counts = Counter(key for row in named for key in {row["white_key"], row["black_key"]} if key)
        (key, most), (_, second) = [*counts.most_common(2), ("", 0), ("", 0)][:2]
        if most == second or 2 * most <= len(named):
            return []
        return [next(row[side] for row in named for side in SIDES if row[f"{side}_key"] == key)]

    def set_names(self, names: Iterable[str]) -> None:
        with self.transaction():
            self.set_setting("names", list({folded(name): name.strip() for name in names if folded(name)}.values()))
            self._find_sides()

    def add_name(self, name: str) -> None:
        with self.transaction():
            self.set_names([*self.names(), name])

    def set_side(self, game_id: int, side: chess.Color | None) -> None:
        """Says which side of one game was the player's. None leaves it to the names."""
        with self.transaction():
            self.entry(game_id)
            name = None if side is None else chess.COLOR_NAMES[side]
            self.query("UPDATE games SET stated_side = ? WHERE id = ?", [name, game_id])
            self._find_sides()

    def rating(self) -> int | None:
        """The one that was set, or else the player's in the latest game that has one."""
        latest = """SELECT iif(side = 'white', white_elo, black_elo) AS rating FROM games
            WHERE side IS NOT NULL AND rating ORDER BY played DESC, id DESC LIMIT 1"""
        return cast(int | None, self.setting("rating") or self.value(latest))

    def set_rating(self, rating: int | None) -> None:
        """It stands for the player in games without rating tags. Their puzzles are ranked again, without a search."""
        if rating is not None and not 1 <= rating <= HIGHEST_RATING:
            raise InputError(f"a rating is from 1 to {HIGHEST_RATING}, not {rating}")
        with self.transaction():
            if rating != self.setting("rating"):
                self.set_setting("rating", rating)
                self.query(f"UPDATE games SET review = 'waiting' WHERE review = 'done' AND {_UNRATED}")

    def _untagged_rating(self, game_id: int) -> int | None:
        """The player's rating, if the game's tags give none."""
        return self.rating() if self.value(f"SELECT {_UNRATED} FROM games WHERE id = ?", [game_id]) else None

    def _set_puzzles(self, game_id: int, rows: Iterable[dict[str, Any]]) -> None:
        """A puzzle whose solution is the same keeps its id, so that a round with it goes on."""
        old = self.query("SELECT id, ply, solution FROM puzzles WHERE game = ?", [game_id])
        ids = {(ply, solution): puzzle_id for puzzle_id, ply, solution in old}
        self.query("DELETE FROM puzzles WHERE game = ?", [game_id])
        for row in rows:
            self.insert("puzzles", id=ids.get((row["ply"], row["solution"])), game=game_id, **row)

    def _find_sides(self) -> None:
        side = """coalesce(stated_side, CASE
            WHEN white_key IN (SELECT value FROM json_each(:names)) THEN 'white'
            WHEN black_key IN (SELECT value FROM json_each(:names)) THEN 'black' END)"""
        names = encoded([folded(name) for name in self.names()])
        self.query(f"UPDATE games SET side = {side} WHERE side IS NOT {side}", {"names": names})

    def _prepared(self, game: chess.pgn.Game) -> _NewGame:
        """The slow part of adding a game, which needs no transaction."""
        return _NewGame(identity_of(game), columns_of(game), game_text(game))

    def _store(self, game: _NewGame, source: str, *, needs_review: bool) -> tuple[int, bool]:
        """The game's id, and whether it is new."""
        review = "waiting" if needs_review and game.columns["plies"] else "none"
        if known := self.value("SELECT id FROM games WHERE identity = ?", [game.identity]):
            if review == "waiting":
                self.query("UPDATE games SET review = 'waiting' WHERE id = ? AND review = 'none'", [known])
            return known, False
        game_id = self.insert("games", identity=game.identity, source=source, review=review, **game.columns)
        self.insert("texts", game=game_id, pgn=game.pgn, checksum=checksum(game.pgn))
        return game_id, True

    def _set_variations(self, game_id: int, lines: Iterable[Sequence[chess.Move]]) -> None:
        self.query("DELETE FROM variations WHERE game = ?", [game_id])
        for line in lines:
            self.insert("variations", game=game_id, moves=" ".join(map(str, line)))


def games_in_text(text: str, name: str) -> Iterator[GameRecord | Skipped]:
    """The games of PGN that is not in a file. `name` stands for it in messages."""
    return map(read_game, split_text(text.encode(errors="replace").decode(), name))


def stored_analysis(text: str, crc: int, start: chess.Board, moves: Sequence[chess.Move]) -> GameAnalysis | None:
    """None if it is damaged, or in a form that this release does not read."""
    return GameAnalysis.from_json(json.loads(text), start, moves) if checksum(text) == crc else None


@lru_cache(REPORTS_KEPT)
def _stored_report(text: str, crc: int, fen: str, chess960: bool, moves: tuple[chess.Move, ...]) -> GameReport | None:
    """Kept, since the app reads a game's review twice for every move that is tried in it."""
    start = chess.Board(fen, chess960=chess960)
    analysis = stored_analysis(text, crc, start, moves)
    return analysis and GameReport.of(start, moves, analysis)


def _no_game(game_id: int) -> NotFoundError:
    return NotFoundError(f"the library has no game {game_id}; it may have been deleted")


def _one_of(word: str, choices: Sequence[str], what: str) -> str:
    if word not in choices:
        raise InputError(f"{quoted(word)} is no {what}; give {' or '.join(choices)}")
    return word


def _date(text: str) -> str:
    if not (date := date_of(text.strip())):
        raise InputError(f"{quoted(text)} is not a date such as 2024-03-09, 2024-03 or 2024")
    return date
