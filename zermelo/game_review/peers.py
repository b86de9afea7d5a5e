"""What people of a player's rating would do where the player made a fault."""

from dataclasses import dataclass
from functools import lru_cache

import chess
import chess.pgn

from zermelo.api.people import human_moves

DIGITS = 3
POSITIONS_KEPT = 256


@dataclass(frozen=True)
class Peers:
    """The chances, from 0 to 1, that a person of this rating makes the move that was played, and the better move."""

    rating: int
    played: float
    best: float

    @classmethod
    def of(cls, board: chess.Board, played: chess.Move, better: chess.Move, rating: int) -> "Peers":
        chances = _chances(board.root().fen(), board.chess960, tuple(board.move_stack), rating)
        return cls(rating, round(chances[played], DIGITS), round(chances[better], DIGITS))

    def sentence(self, played: str, better: str) -> str:
        """In counts, so that it is not taken for a win chance. The moves are in SAN."""
        finders, others = _of_100(self.best), _of_100(self.played)
        return f"Of 100 players rated {self.rating}, {finders} would find {better} and {others} would play {played}."


@lru_cache(POSITIONS_KEPT)
def _chances(fen: str, chess960: bool, moves: tuple[chess.Move, ...], rating: int) -> dict[chess.Move, float]:
    """Kept, since each takes a search, and the app shows all of a game's faults again after every tried move."""
    board = chess.Board(fen, chess960=chess960)
    for move in moves:
        board.push(move)
    return human_moves(board, rating)


def _of_100(chance: float) -> str:
    return str(round(100 * chance) or "fewer than 1")
