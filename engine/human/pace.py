"""How long a level takes over a move on a clock: longer the harder the choice, as people do."""

from math import log

from engine.board import Board
from engine.search._clock import at_fixed_time
from engine.search.tunables import DEFAULTS
from engine.threads.request import Request

RESERVE_SECONDS = 5  # no part of the clock's last seconds is spent on waiting
LONGEST_SECONDS = 30
# The share of the engine's usual time for a move, for each nat of entropy in the chances of the moves.
SHARE_PER_NAT = 0.4
OPENING_PLIES = 20  # the share grows from nothing over these, which people play from memory


def thinking_seconds(request: Request, chances: dict[int, float], move: int) -> float:
    """The time from the request to the answer. It is 0 without a clock, and for a recapture or an only move."""
    if request.time_left is None or request.time_left <= RESERVE_SECONDS or _is_recapture(request.board, move):
        return 0.0
    entropy = -sum(chance * log(chance) for chance in chances.values() if chance)
    share = SHARE_PER_NAT * entropy * min(1, (request.board.ply + 1) / OPENING_PLIES)
    planned = at_fixed_time(request._replace(time_left=request.time_left - RESERVE_SECONDS), DEFAULTS, share)
    return max(0.0, min(float(planned.move_time) - request.overhead, LONGEST_SECONDS))


def _is_recapture(board: Board, move: int) -> bool:
    before, after = board.copy(), board.copy()
    try:
        before.pop()
    except IndexError:
        return False
    after.push(move)
    ours, theirs = (-2, -1) if board.white_to_move else (-1, -2)
    just_taken = before.bitboards[ours] & board.bitboards[theirs]
    return bool(just_taken & after.bitboards[ours])
