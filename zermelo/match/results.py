"""How a game ended, and the running count of a match."""

import enum
from collections import Counter
from dataclasses import dataclass

from zermelo.match.settings import white_side
from zermelo.match.statistics import PAIR_SCORES

WHITE_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}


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

    def __init__(self) -> None:
        self.pairs = [0] * len(PAIR_SCORES)
        self.endings: Counter[Ending] = Counter()
        self.forfeits: tuple[Counter[Ending], Counter[Ending]] = (Counter(), Counter())
        self._by_half_points = [0, 0, 0]
        self._first_of_pair = 0

    def add(self, game: GameResult) -> None:
        assert game.number == self.games + 1, "a game is missing, or has come twice"
        self._by_half_points[game.half_points] += 1
        self.endings[game.ending] += 1
        if game.offender is not None:
            self.forfeits[game.offender][game.ending] += 1
        if white_side(game.number) == 0:
            self._first_of_pair = game.half_points
        else:
            self.pairs[self._first_of_pair + game.half_points] += 1

    @property
    def games(self) -> int:
        return sum(self._by_half_points)

    @property
    def wins(self) -> int:
        return self._by_half_points[2]

    @property
    def draws(self) -> int:
        return self._by_half_points[1]

    @property
    def losses(self) -> int:
        return self._by_half_points[0]

    @property
    def score(self) -> float | None:
        return (self.wins + self.draws / 2) / self.games if self.games else None
