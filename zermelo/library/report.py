"""The player's report over a library, and how their play has changed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from zermelo.game_review.player import Group, PlayerReport, PlayerTally, Row
from zermelo.game_review.player_game import GameSummary
from zermelo.library.games import EVERY_GAME, Library, Search

MOST_LINKS = 20  # to the latest games, in each row
MOST_PERIODS = 24
_MONTH = len("2024.03")
_PERIODS: list[Callable[[str], str]] = [
    lambda month: month.replace(".", "-"),
    lambda month: f"{month[:4]} Q{(int(month[5:]) + 2) // 3}",
    lambda month: month[:4],
]


class Period(Row):
    points_lost_per_game: float
    blunders_per_100_moves: float | None
    rating: int | None  # the mean of the player's rating tags


class LibraryReport(PlayerReport):
    periods: list[Period]  # the oldest first


def library_report(library: Library, search: Search = EVERY_GAME) -> LibraryReport:
    """Over the reviewed games in which the player's side is known. A link's game is its id, and the latest is first."""
    condition, parameters = search.condition()
    rows = library.query(
        "SELECT id, played, iif(games.side = 'white', white_elo, black_elo), summary FROM games "
        f"JOIN summaries ON game = id AND summaries.side = games.side WHERE {condition} ORDER BY played DESC, id DESC",
        parameters,
    )
    tally = PlayerTally(", ".join(library.names()) or "You", MOST_LINKS)
    dated: list[tuple[str, int, int | None, GameSummary]] = []
    for game_id, played, rating, stored in rows:
        tally.add_summary(game_id, summary := library.decoded(stored))
        if played:
            dated.append((played[:_MONTH], game_id, rating, summary))
    return {**tally.report(), "periods": _periods(dated)}


def _periods(games: Sequence[tuple[str, int, int | None, GameSummary]]) -> list[Period]:
    """Months, or else quarters or years if those would be too many. A date that is only a year needs years."""
    months = {month for month, *_ in games}
    choices = _PERIODS if all(len(month) == _MONTH for month in months) else []
    name_of = next((each for each in choices if len(set(map(each, months))) <= MOST_PERIODS), _PERIODS[-1])
    groups: dict[str, Group] = defaultdict(lambda: Group(MOST_LINKS))
    ratings: dict[str, list[int]] = defaultdict(list)
    for month, game_id, rating, summary in games:
        groups[name_of(month)].add(game_id, summary["points"], summary["whole"])
        ratings[name_of(month)] += [rating] if rating else []
    return [_period(groups[name].row(name), ratings[name]) for name in sorted(groups)]


def _period(row: Row, ratings: Sequence[int]) -> Period:
    return {
        **row,
        "points_lost_per_game": round(row["points_lost"] / row["games"], 2),
        "blunders_per_100_moves": round(100 * row["blunders"] / row["moves"], 1) if row["moves"] else None,
        "rating": round(fmean(ratings)) if ratings else None,
    }
