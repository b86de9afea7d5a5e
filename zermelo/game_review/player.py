"""One player's report over all their games, as plain data: the terminal, the page and the JSON show the same."""

import difflib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypedDict

import chess

from engine.errors import InputError, quoted
from zermelo.display.chances import CERTAIN
from zermelo.formats.pgn import GameText
from zermelo.game_review.player_game import PHASES, TIME_LEFT, Fault, GameSummary, Moment, Part, summary_of
from zermelo.game_review.report import ReviewedGame
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.words import side_name

FEWEST_FOR_A_TREND = 5  # games
MOST_NAMES_LISTED = 60


class Link(Moment):
    game: int  # its number in the file, or its id in the library


class Cost(TypedDict):
    points_lost: float  # the expected score that the faults gave away, where a game is worth 1
    avoidable_points: float  # the part of that which the player's peers would have kept


class Totals(Cost):
    games: int
    wins: int
    draws: int
    losses: int
    score: float | None  # the percentage of the points, in the games that have a result
    accuracy: float | None  # the mean over the games


class Row(Totals):
    name: str
    colour: str | None
    eco: str | None
    moves: int
    inaccuracies: int
    mistakes: int
    blunders: int
    few: bool
    links: list[Link]  # to each game's worst move among these


class ThemeRow(Cost):
    theme: str
    name: str
    allowed: int
    missed: int
    allowed_in: list[Link]
    missed_in: list[Link]


class WonPositions(TypedDict):
    games: int
    games_not_won: int
    not_won: list[Link]  # to the last move made from a won position


class PlayerReport(Totals):
    name: str
    colours: list[Row]
    openings: list[Row]
    phases: list[Row]
    time_left: list[Row]
    themes: list[ThemeRow]
    won_positions: WonPositions


def colour_of(name: str | None, tags: Mapping[str, str]) -> chess.Color | None:
    sides = (side for side in chess.COLORS if name and folded(tags.get(side_name(side), "")) == folded(name))
    return next(sides, None)


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def games_of(name: str, texts: Iterable[GameText], file: str) -> Iterator[GameText]:
    """The player's games. If there is none, the error lists who is in the file."""
    names: Counter[str] = Counter()
    found = False
    for text in texts:
        if colour_of(name, text.tags) is not None:
            found = True
            yield text
        elif not found:
            names.update(filter(None, (text.tags.get(side_name(side), "").strip("? ") for side in chess.COLORS)))
    if not found:
        raise InputError(f"{file} has no game of {quoted(name)}; {_names_found(name, names)}")


def _names_found(wanted: str, names: Counter[str]) -> str:
    """The most alike first, and then the most frequent."""
    if not names:
        return "it names no players"
    spellings = {folded(name): name for name in names}
    alike = [name for key, name in spellings.items() if folded(wanted) in key]
    alike += [spellings[key] for key in difflib.get_close_matches(folded(wanted), spellings)]
    ordered = [*sorted(alike, key=names.__getitem__, reverse=True), *dict(names.most_common(MOST_NAMES_LISTED))]
    listed = list(dict.fromkeys(ordered))[:MOST_NAMES_LISTED]
    rest = f" and {len(names) - len(listed):,} more" if len(names) > len(listed) else ""
    return f"its players are {', '.join(map(quoted, listed))}{rest}"


@dataclass
class Group:
    """The moves that one row is about, game by game."""

    most_links: int | None = None
    points: Counter[float | None] = field(default_factory=Counter)
    accuracies: list[float] = field(default_factory=list)
    counts: dict[str, float] = field(default_factory=lambda: defaultdict(int))
    links: list[tuple[int, Moment]] = field(default_factory=list)
    codes: set[str] = field(default_factory=set)

    def add(self, game: int, points: float | None, part: Part) -> None:
        self.points[points] += 1
        for name, count in part["counts"].items():
            self.counts[name] += count
        if part["accuracy"] is not None:
            self.accuracies.append(part["accuracy"])
        self.links.append((game, part["worst"]))

    def totals(self) -> Totals:
        wins, draws, losses = self.points[1], self.points[0.5], self.points[0]
        finished = wins + draws + losses
        return Totals(
            games=self.points.total(),
            wins=wins,
            draws=draws,
            losses=losses,
            score=round(CERTAIN * (wins + draws / 2) / finished, 1) if finished else None,
            accuracy=round(fmean(self.accuracies), 1) if self.accuracies else None,
            points_lost=round(self.counts["points_lost"], 2),
            avoidable_points=round(self.counts["avoidable_points"], 2),
        )

    def row(self, name: str, colour: str | None = None) -> Row:
        return {
            "name": name,
            "colour": colour,
            "eco": "-".join(sorted({min(self.codes), max(self.codes)})) if self.codes else None,
            **self.totals(),
            "moves": int(self.counts["moves"]),
            "inaccuracies": int(self.counts["inaccuracies"]),
            "mistakes": int(self.counts["mistakes"]),
            "blunders": int(self.counts["blunders"]),
            "few": self.points.total() < FEWEST_FOR_A_TREND,
            "links": _links(self.links, self.most_links),
        }


class PlayerTally:
    """Sums up a player's games. Each list of links is cut to its first `most_links`."""

    def __init__(self, name: str, most_links: int | None = None) -> None:
        self._name, self._most_links = name, most_links
        self._whole = self._group()
        self._colours: dict[str, Group] = defaultdict(self._group)
        self._openings: dict[tuple[str, str], Group] = defaultdict(self._group)
        self._parts: dict[str, Group] = defaultdict(self._group)
        self._faults: dict[str, list[tuple[int, Fault]]] = defaultdict(list)  # by theme
        self._won = 0
        self._not_won: list[tuple[int, Moment]] = []

    def add(self, game: ReviewedGame) -> None:
        colour = colour_of(self._name, game.game.headers)
        if colour is not None:
            self._name = game.game.headers[side_name(colour)]  # as the file spells it
            self.add_summary(game.number, summary_of(game, colour))

    def add_summary(self, game: int, summary: GameSummary) -> None:
        points, opening = summary["points"], self._openings[summary["opening"], summary["colour"]]
        opening.codes.update(filter(None, [summary["eco"]]))
        for group in (self._whole, self._colours[summary["colour"]], opening):
            group.add(game, points, summary["whole"])
        for name, part in summary["parts"].items():
            self._parts[name].add(game, points, part)
        for fault in summary["faults"]:
            for theme in fault["themes"]:
                self._faults[theme].append((game, fault))
        if summary["last_won"] and points is not None:
            self._won += 1
            self._not_won += [(game, summary["last_won"])] if points < 1 else []

    def report(self) -> PlayerReport:
        openings = [group.row(*key) for key, group in self._openings.items()]
        themes = [self._theme_row(theme) for theme in sorted(self._faults)]
        sides = [side for side in ("white", "black") if side in self._colours]
        return {
            "name": self._name,
            **self._whole.totals(),
            "colours": [self._colours[side].row(side.capitalize(), side) for side in sides],
            "openings": sorted(openings, key=lambda row: (-row["games"], row["name"])),
            "phases": [self._parts[name].row(name) for name in PHASES if name in self._parts],
            "time_left": [self._parts[name].row(name) for name in TIME_LEFT.values() if name in self._parts],
            "themes": sorted(themes, key=lambda row: (-row["avoidable_points"], -row["points_lost"])),
            "won_positions": WonPositions(
                games=self._won, games_not_won=len(self._not_won), not_won=_links(self._not_won, self._most_links)
            ),
        }

    def _group(self) -> Group:
        return Group(self._most_links)

    def _theme_row(self, theme: str) -> ThemeRow:
        faults = self._faults[theme]
        allowed = [(game, fault["at"]) for game, fault in faults if not fault["missed"]]
        missed = [(game, fault["at"]) for game, fault in faults if fault["missed"]]
        return ThemeRow(
            theme=theme,
            name=THEME_NAMES.get(theme, theme),
            allowed=len(allowed),
            missed=len(missed),
            points_lost=round(sum(fault["points_lost"] for _, fault in faults), 2),
            avoidable_points=round(sum(fault["avoidable_points"] for _, fault in faults), 2),
            allowed_in=_links(allowed, self._most_links),
            missed_in=_links(missed, self._most_links),
        )


def _links(moments: list[tuple[int, Moment]], most: int | None) -> list[Link]:
    return [Link(game=game, ply=at["ply"], move=at["move"]) for game, at in moments[:most]]
