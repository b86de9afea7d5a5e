"""How a game ended, and the running count of a match."""

import enum
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from zermelo.match.settings import white_side
from zermelo.match.statistics import PAIR_SCORES, Sprt, estimate

WHITE_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
PAIR_RESULTS = ("0-2", "0.5-1.5", "1-1", "1.5-0.5", "2-0")


class Ending(enum.StrEnum):
    """The values are stored in PGN and given as JSON keys."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    REPETITION = "repetition"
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


@dataclass(frozen=True)
class GameResult:
    """A finished game. `offender` is the side that forfeited, which on time may still have drawn."""

    number: int
    result: str
    ending: Ending
    moves_digest: str
    """Of the starting position and the moves: it tells a game that has been played before."""
    offender: int | None = None
    detail: str = ""
    pgn: str = ""

    @property
    def half_points(self) -> int:
        """What A took: 0, 1 or 2."""
        white = WHITE_HALF_POINTS[self.result]
        return white if white_side(self.number) == 0 else 2 - white


class Scoreboard:
    """Counts games, which must come in order, from A's point of view."""

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.sprt = sprt
        self.games = self.wins = self.draws = self.losses = 0
        self.pairs = [0] * len(PAIR_SCORES)
        self.endings: Counter[Ending] = Counter()
        self.forfeits = [dict.fromkeys(FORFEITS, 0) for _side in range(2)]
        self._first_of_pair = 0

    def add(self, game: GameResult) -> None:
        self.games += 1
        assert game.number == self.games, "a game is missing, or has come twice"
        self.wins += game.half_points == 2
        self.draws += game.half_points == 1
        self.losses += game.half_points == 0
        self.endings[game.ending] += 1
        if game.offender is not None:
            self.forfeits[game.offender][game.ending] += 1
        if white_side(game.number) == 0:
            self._first_of_pair = game.half_points
        else:
            self.pairs[self._first_of_pair + game.half_points] += 1

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None

    @property
    def accepted(self) -> Literal["H0", "H1"] | None:
        """The hypothesis that the SPRT has accepted."""
        return self.sprt.verdict(self.pairs) if self.sprt else None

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
            **{name: lead and getattr(lead, name) for name in ("elo", "margin", "superiority", "rough")},
            **{name: getattr(self, name) for name in ("games", "wins", "draws", "losses", "score", "pairs")},
            "endings": {ending: self.endings[ending] for ending in Ending},
            "forfeits": {cause: self.endings[cause] for cause in FORFEITS},
            "sprt": test,
        }
