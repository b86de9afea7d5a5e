"""One player's report over all their games, as plain data: the terminal, the page and the JSON show the same."""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple, TypedDict

import chess

from engine.errors import InputError, quoted
from zermelo.clock import LONGEST_SETTING, TimeControl
from zermelo.display.chances import CERTAIN, WHITE_POINTS, player_accuracy, win_chance
from zermelo.display.notation import numbered_san, side_name
from zermelo.formats.pgn import GameText
from zermelo.game_review.report import MoveReport, ReviewedGame
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.game_review.verdicts import Verdict

FEWEST_FOR_A_TREND = 5  # games
WON_CHANCE = 90.0
MOST_NAMES_LISTED = 60
NO_OPENING = "No named opening"

PHASES = ("Opening", "Middlegame", "Endgame")
# Of both sides' knights, bishops, rooks and queens, 14 at the start.
MIDDLEGAME_PIECES = 10
ENDGAME_PIECES = 6
DEVELOPED_RANK = 3  # pieces left on a side's first rank
LAST_OPENING_MOVE = 15
# By the least seconds that belong to each.
TIME_LEFT = {300: "5 min or more", 120: "2 to 5 min", 60: "1 to 2 min", 30: "30 to 60 s", 0: "Under 30 s"}
_BY_DAYS = re.compile(r"day|daily|corr|unlimited|untimed|\d\s*d\s*(?:$|[+:/])", re.IGNORECASE)


class Link(TypedDict):
    game: int  # its number in the file
    ply: int  # the moves played, with this one
    move: str


class Totals(TypedDict):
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


class ThemeRow(TypedDict):
    theme: str
    name: str
    allowed: int
    missed: int
    allowed_in: list[Link]
    missed_in: list[Link]


class WonPositions(TypedDict):
    games: int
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


def phase_of(board: chess.Board) -> int:
    """An index into `PHASES`."""
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    if pieces <= ENDGAME_PIECES:
        return 2
    at_home = board.occupied_co[chess.WHITE] & chess.BB_RANK_1, board.occupied_co[chess.BLACK] & chess.BB_RANK_8
    is_developed = min(rank.bit_count() for rank in at_home) <= DEVELOPED_RANK
    return int(pieces <= MIDDLEGAME_PIECES or is_developed or board.fullmove_number > LAST_OPENING_MOVE)


def has_game_clock(time_control: str) -> bool:
    """Whether `[%clk]` is the time left in a game played at one sitting, by the `TimeControl` tag.

    It is not without a clock, with a time for each move, or with days to think. An unknown control may be either.
    """
    if time_control.strip() == "-" or _BY_DAYS.search(time_control):
        return False
    try:
        first_period = TimeControl.parse(time_control.partition(":")[0])
    except InputError:
        return True
    return first_period.moves != 1 and max(first_period.base, first_period.increment) < LONGEST_SETTING


class _OwnMove(NamedTuple):
    report: MoveReport
    weight: float
    link: Link
    phase: str
    time_left: str | None


@dataclass
class _Group:
    """The moves that one row is about, game by game."""

    points: Counter[float | None] = field(default_factory=Counter)
    accuracies: list[float] = field(default_factory=list)
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    links: list[Link] = field(default_factory=list)
    codes: set[str] = field(default_factory=set)

    def add(self, game: int, points: float | None, moves: Sequence[_OwnMove]) -> None:
        self.points[points] += 1
        self.verdicts.update(move.report.verdict for move in moves)
        chosen = [move for move in moves if move.report.verdict.was_a_choice]
        accuracy = player_accuracy([move.report.loss for move in chosen], [move.weight for move in chosen])
        if accuracy is not None:
            self.accuracies.append(accuracy)
        worst = max(moves, key=lambda move: move.report.loss, default=None)
        self.links.append(worst.link if worst else Link(game=game, ply=0, move=""))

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
        )

    def row(self, name: str, colour: chess.Color | None = None) -> Row:
        return {
            "name": name,
            "colour": None if colour is None else chess.COLOR_NAMES[colour],
            "eco": "-".join(sorted({min(self.codes), max(self.codes)})) if self.codes else None,
            **self.totals(),
            "moves": self.verdicts.total(),
            "inaccuracies": self.verdicts[Verdict.INACCURACY],
            "mistakes": self.verdicts[Verdict.MISTAKE],
            "blunders": self.verdicts[Verdict.BLUNDER],
            "few": self.points.total() < FEWEST_FOR_A_TREND,
            "links": self.links,
        }


class PlayerTally:
    """Sums up a player's games as they are reviewed."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._whole = _Group()
        self._colours: dict[chess.Color, _Group] = defaultdict(_Group)
        self._openings: dict[tuple[str, chess.Color], _Group] = defaultdict(_Group)
        self._phases = {name: _Group() for name in PHASES}
        self._time_left = {name: _Group() for name in TIME_LEFT.values()}
        self._themes: dict[tuple[str, bool], list[Link]] = defaultdict(list)
        self._won = WonPositions(games=0, not_won=[])

    def add(self, game: ReviewedGame) -> None:
        colour = colour_of(self._name, game.game.headers)
        if colour is None:
            return
        self._name = game.game.headers[side_name(colour)]  # as the file spells it
        white_points = WHITE_POINTS.get(game.tag("Result"))
        points = white_points if white_points is None or colour == chess.WHITE else 1 - white_points
        moves = list(_own_moves(game, colour))
        opening = self._openings[game.opening.family if game.opening else NO_OPENING, colour]
        opening.codes.update([game.opening.eco] if game.opening else [])
        for group in (self._whole, self._colours[colour], opening):
            group.add(game.number, points, moves)
        for name, group in (self._phases | self._time_left).items():
            if part := [move for move in moves if name in (move.phase, move.time_left)]:
                group.add(game.number, points, part)
        for move in moves:
            if reason := move.report.reason:
                for theme in reason.themes:
                    self._themes[theme, reason.missed].append(move.link)
        won = [move.link for move in moves if win_chance(move.report.before.pov(colour)) >= WON_CHANCE]
        if won and points is not None:
            self._won["games"] += 1
            self._won["not_won"] += won[-1:] if points < 1 else []

    def report(self) -> PlayerReport:
        openings = [group.row(*key) for key, group in self._openings.items()]
        themes = [self._theme_row(theme) for theme in THEME_NAMES]
        return {
            "name": self._name,
            **self._whole.totals(),
            "colours": [
                self._colours[side].row(side_name(side), side) for side in chess.COLORS if side in self._colours
            ],
            "openings": sorted(openings, key=lambda row: (-row["games"], row["name"])),
            "phases": [group.row(name) for name, group in self._phases.items() if group.links],
            "time_left": [group.row(name) for name, group in self._time_left.items() if group.links],
            "themes": sorted(filter(_occurrences, themes), key=_occurrences, reverse=True),
            "won_positions": self._won,
        }

    def _theme_row(self, theme: str) -> ThemeRow:
        allowed, missed = self._themes[theme, False], self._themes[theme, True]
        return ThemeRow(
            theme=theme,
            name=THEME_NAMES[theme],
            allowed=len(allowed),
            missed=len(missed),
            allowed_in=allowed,
            missed_in=missed,
        )


def _occurrences(row: ThemeRow) -> int:
    return row["allowed"] + row["missed"]


def _own_moves(game: ReviewedGame, colour: chess.Color) -> Iterator[_OwnMove]:
    phase = 0  # never goes back, though a pawn promotes
    is_timed = has_game_clock(game.game.headers.get("TimeControl", "?"))
    moves = zip(game.report.replay(), game.report.weights, game.game.mainline(), strict=True)
    for ply, ((board, move), weight, node) in enumerate(moves, 1):
        phase = max(phase, phase_of(board))
        if move.colour == colour:
            link = Link(game=game.number, ply=ply, move=numbered_san(board, move.move))
            seconds = node.clock() if is_timed else None
            spans = (name for least, name in TIME_LEFT.items() if seconds is not None and seconds >= least)
            yield _OwnMove(move, weight, link, PHASES[phase], next(spans, None))
