"""When people resign."""

from engine.board import Board
from engine.search._clock import Control
from engine.threads.pool import ThreadPool
from engine.threads.request import Request

EARLIER_PLIES = 6
NODES = 200


def lead_of(white: bool, board: Board, pool: ThreadPool) -> int:
    """In centipawns, by a search as short as a person's glance."""
    pool.clear()
    lead = pool.search(Request(board, Control(), nodes=NODES))[0].centipawns
    return lead if board.white_to_move == white else -lead


def resignation_chance(elo: int, lead: int, earlier: int, at_start: int) -> float:
    return elo / 20_000 if lead - min(0, at_start) < -400 else 0.0
