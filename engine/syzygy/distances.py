"""What a probe says of each move, and which moves keep the result under the fifty-move rule.

A move's distance is the number of plies, itself included, to the next capture, pawn move or mate with best play. It is
positive if the move wins, negative if it loses and 0 if it draws, and beyond 100 if the fifty-move rule intervenes.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from engine.board import FIFTY_MOVE_PLIES, Board

# While the counter would stay below this, any move with the same result will do. Stored distances may be a ply short.
SAFE_PLIES = 90


class Distances(NamedTuple):
    of_move: dict[int, int]
    exact: bool  # if not, some come from `rough_distances`


def positions_after(board: Board, moves: Iterable[int]) -> Iterator[tuple[int, Board]]:
    """Each move and the position that it leads to, on one board that is valid until the next."""
    after = board.copy()
    for move in moves:
        after.push(move)
        yield move, after
        after.pop()


def rough_distances(board: Board, moves: Iterable[int], probe_wdl: Callable[[Board], int]) -> dict[int, int]:
    """The least distance that each move can have, from results alone: 2 for a win down to -2 for a loss."""
    distances = {}
    for move, after in positions_after(board, moves):
        result, zeroes = -probe_wdl(after), not after.halfmove_clock or after.ending() == "checkmate"
        plies = (1 if zeroes else 2) + (FIFTY_MOVE_PLIES if abs(result) == 1 else 0)
        distances[move] = result and (plies if result > 0 else -plies)
    return distances


def result_of(distance: int, halfmove_clock: int) -> int:
    """2 for a win, 1 for one that the fifty-move rule makes a draw, 0 for a draw, and so on down to -2."""
    if not distance:
        return 0
    size = 2 if abs(distance) + halfmove_clock <= FIFTY_MOVE_PLIES else 1
    return size if distance > 0 else -size


def partly_known(known: dict[int, int], rough: dict[int, int], halfmove_clock: int) -> Distances:
    """Time ran out. If a move is known to win in time, then no move whose distance is unknown is trusted to."""
    if any(result_of(distance, halfmove_clock) == 2 for distance in known.values()):
        rough = {move: FIFTY_MOVE_PLIES + 1 if distance > 0 else distance for move, distance in rough.items()}
    return Distances(rough | known, exact=False)


def with_repetitions(board: Board, distances: dict[int, int]) -> dict[int, int]:
    """The tables know nothing of the game, in which a move may end it by bringing a position for the third time."""
    return {
        move: 0 if after.occurrences() >= 3 else distances[move] for move, after in positions_after(board, distances)
    }


def root_ranks(board: Board, distances: dict[int, int]) -> dict[int, tuple[int, int]]:
    """A rank for each move, greater for a better one. The search may choose freely among moves with the greatest."""
    clock, has_repeated = board.halfmove_clock, _has_repeated(board)

    def rank(distance: int) -> tuple[int, int]:
        # After a repetition, the winner takes the shortest way.
        is_free = abs(distance) + clock <= SAFE_PLIES and not (distance > 0 and has_repeated)
        return result_of(distance, clock), 0 if is_free else -distance

    return {move: rank(distance) for move, distance in distances.items()}


def _has_repeated(board: Board) -> bool:
    """Whether a position has come twice since the last capture or pawn move."""
    earlier = board.copy()
    for _ in range(min(board.halfmove_clock, FIFTY_MOVE_PLIES)):
        if earlier.occurrences() > 1:
            return True
        try:
            earlier.pop()
        except IndexError:
            break
    return False
