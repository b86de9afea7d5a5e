"""What a probe says of each move, and which moves keep the result under the fifty-move rule.

A move's distance is the number of plies, itself included, to the next capture, pawn move or mate with best play. It is
positive if the move wins, negative if it loses and 0 if it draws, and beyond 100 if the fifty-move rule intervenes.
"""

from typing import NamedTuple

from engine.board import FIFTY_MOVE_PLIES, Board

# While the counter would stay below this, any move with the same result will do. Stored distances may be a ply short.
COMFORTABLE = 90


class Distances(NamedTuple):
    of_move: dict[int, int]
    exact: bool  # if not, some come from `rough_distance`


def rough_distance(result: int, zeroes: bool) -> int:
    """The least distance that a move can have, from its result alone: 2 for a win down to -2 for a loss."""
    if not result:
        return 0
    plies = (1 if zeroes else 2) + (FIFTY_MOVE_PLIES if abs(result) == 1 else 0)
    return plies if result > 0 else -plies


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
    after = board.copy()
    corrected = {}
    for move, distance in distances.items():
        after.push(move)
        corrected[move] = 0 if after.occurrences() >= 3 else distance
        after.pop()
    return corrected


def merits(board: Board, distances: dict[int, int]) -> dict[int, tuple[int, int]]:
    """A key for each move, greater for a better one. The search may choose freely among moves with the greatest."""
    clock = board.halfmove_clock
    # A search that has begun to go round in circles is led by the shortest way from then on.
    lost_its_way = _has_repeated(board)

    def merit(distance: int) -> tuple[int, int]:
        comfortable = abs(distance) + clock <= COMFORTABLE
        if distance > 0:
            return result_of(distance, clock), 0 if comfortable and not lost_its_way else -distance
        return result_of(distance, clock), 0 if comfortable else -distance

    return {move: merit(distance) for move, distance in distances.items()}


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
