"""How a game ended, and the running count of a match."""

import enum
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import chess

from zermelo.formats.pgn.tags import DRAW, RESULT_BY_WINNER
from zermelo.match.settings import side_of
from zermelo.match.statistics import Estimate, Sprt, estimate

PAIR_RESULTS = ("0-2", "0.5-1.5", "1-1", "1.5-0.5", "2-0")


class Ending(enum.StrEnum):
    """The values are stored in PGN and given as JSON keys. Endings by the rules have `chess.Termination`'s names."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    THREEFOLD_REPETITION = FIVEFOLD_REPETITION = "repetition"
    FIFTY_MOVES = "fifty_moves"
    INSUFFICIENT_MATERIAL = "insufficient_material"
    ADJUDICATED_WIN = "adjudicated_win"
    ADJUDICATED_DRAW = "adjudicated_draw"
    TIME = "time"
    ILLEGAL_MOVE = "illegal_move"
    CRASH = "crash"
    HANG = "hang"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


FORFEITS = (Ending.TIME, Ending.ILLEGAL_MOVE, Ending.CRASH, Ending.HANG)


class Forfeit(Exception):
    """The engine whose turn it is has failed to move."""

    def __init__(self, ending: Ending, detail: str) -> None:
        super().__init__(detail)
        self.ending = ending


class Verdict(NamedTuple):
    """How a game ended. `offender` is the colour that forfeited, which on time may still have drawn."""

    result: str
    ending: Ending
    offender: chess.Color | None = None
    detail: str = ""

    def half_points(self, colour: chess.Color) -> int:
        return (RESULT_BY_WINNER[not colour], DRAW, RESULT_BY_WINNER[colour]).index(self.result)


class GameResult(NamedTuple):
    number: int
    verdict: Verdict
    moves_digest: str
    """Of the starting position and the moves: it tells a game that has been played before."""
    pgn: str = ""


class Scoreboard:
    """Counts games, which must come in order, from A's point of view."""

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.sprt = sprt
        self.games = self.wins = self.draws = self.losses = 0
        self.pairs = [0] * len(PAIR_RESULTS)
        self.endings: Counter[Ending] = Counter()
        self.forfeits = [dict.fromkeys(FORFEITS, 0) for _side in range(2)]
        self.accepted: str | None = None  # the hypothesis that the SPRT has accepted
        self._first_of_pair = 0

    def add(self, verdict: Verdict) -> None:
        self.games += 1
        has_white = side_of(chess.WHITE, self.games) == 0
        half_points = verdict.half_points(has_white)
        self.wins += half_points == 2
        self.draws += half_points == 1
        self.losses += half_points == 0
        self.endings[verdict.ending] += 1
        if verdict.offender is not None:
            self.forfeits[side_of(verdict.offender, self.games)][verdict.ending] += 1
        if has_white:
            self._first_of_pair = half_points
        else:
            self.pairs[self._first_of_pair + half_points] += 1
            self.accepted = self.sprt.verdict(self.pairs) if self.sprt else None

    def __str__(self) -> str:
        parts = [f"+{self.wins} ={self.draws} -{self.losses}"]
        if lead := estimate(self.pairs):
            parts.append(f"Elo {lead.elo:+.0f} +/- {lead.margin:.0f}")
        if self.sprt:
            parts.append(f"LLR {self.sprt.llr(self.pairs):.2f} ({self.sprt.model})")
        return ", ".join(parts)

    def row(self, side: int) -> tuple[int, int, int, str, str]:
        """A side's wins, draws, losses, score and forfeits, for a table."""
        won, lost = (self.losses, self.wins) if side else (self.wins, self.losses)
        forfeits = ", ".join(f"{cause.words} {count}" for cause, count in self.forfeits[side].items() if count)
        return won, self.draws, lost, f"{(won + self.draws / 2) / max(1, self.games):.1%}", forfeits or "none"

    def details(self) -> Iterator[str]:
        yield "Endings: " + ", ".join(f"{ending.words} {games}" for ending, games in self.endings.most_common())
        yield "Pairs: " + ", ".join(f"{name}: {pairs}" for name, pairs in zip(PAIR_RESULTS, self.pairs, strict=True))

    def conclusions(self, name: str) -> Iterator[str]:
        if lead := estimate(self.pairs):
            caveat = " (rough: every pair ended alike)" if lead.rough else ""
            yield f"Elo {lead.elo:+.1f} +/- {lead.margin:.1f} (95%) for {name}{caveat}"
        if test := self.sprt:
            yield (
                f"SPRT {test.elo0:g} v {test.elo1:g} ({test.model} Elo): LLR {test.llr(self.pairs):.2f} "
                f"({test.lower:.2f}, {test.upper:.2f}), {f'{self.accepted} accepted' if self.accepted else 'undecided'}"
            )

    def as_json(self) -> dict[str, object]:
        lead, test = estimate(self.pairs), None
        if self.sprt:
            test = {name: getattr(self.sprt, name) for name in ("elo0", "elo1", "model", "lower", "upper")}
            test |= {"llr": self.sprt.llr(self.pairs), "accepted": self.accepted}
        return {
            **(lead._asdict() if lead else dict.fromkeys(Estimate._fields)),
            **{name: getattr(self, name) for name in ("games", "wins", "draws", "losses", "pairs")},
            "score": (self.wins + self.draws / 2) / self.games if self.games else None,
            "endings": {ending: self.endings[ending] for ending in Ending},
            "forfeits": {cause: self.endings[cause] for cause in FORFEITS},
            "sprt": test,
        }
