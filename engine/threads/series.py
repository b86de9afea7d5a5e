"""Several searches for one move, which share the limits of one request."""

from collections.abc import Callable, Collection

from engine.board import Board
from engine.search._clock import at_fixed_time, share_of
from engine.search.tunables import DEFAULTS
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request


class Series:
    """On a clock they have `time_scale` times the usual time in all, since none alone can tell when to stop."""

    def __init__(self, pool: ThreadPool, request: Request, time_scale: float) -> None:
        self._pool = pool
        self._request: Request = at_fixed_time(request._replace(on_lines=None, on_move=None), DEFAULTS, time_scale)
        self.nodes = 0

    def set_piece_bonus(self, worth: int) -> None:
        """From now on, search with this worth on the pieces of the side whose move it is; 0 is plain minimax."""
        self._request = self._request._replace(piece_bonus=worth if self._request.board.white_to_move else -worth)

    def search(
        self,
        board: Board,
        moves: Collection[int] | None,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        lines: int = 1,
        until: float = 1,
        report: Callable[[list[PvLine]], object] | None = None,
    ) -> list[PvLine]:
        """The best lines among these moves, within the limits given and what is left of the request's.

        It ends when the share `until` of the request's time or nodes is gone. `report` hears of each depth's best line.
        """
        request = share_of(self._request, until)
        left = None if request.nodes is None else max(0, request.nodes - self.nodes)
        depth, nodes = _lesser(request.depth, depth), _lesser(left, nodes)
        on_lines = report and (lambda found: report([found[0]._replace(nodes=self.nodes + found[0].nodes)]))
        found = self._pool.search(
            request._replace(board=board, root_moves=moves, depth=depth, nodes=nodes, lines=lines, on_lines=on_lines)
        )
        self.nodes += found[0].nodes
        return found

    def to_depth(self, board: Board, moves: Collection[int], depth: int, until: float) -> list[PvLine]:
        """A line for each of the moves, or none if a limit cut the search short."""
        found = [] if self.spent else self.search(board, moves, depth=depth, lines=len(moves), until=until)
        whole = len(found) == len(moves) and all(line.depth == depth and not line.bound for line in found)
        return found if whole else []

    @property
    def spent(self) -> bool:
        request = self._request
        return request.control.is_overdue(request) or (request.nodes is not None and self.nodes >= request.nodes)

    def with_totals(self, line: PvLine) -> PvLine:
        return line._replace(nodes=self.nodes, seconds=self._request.control.seconds)


def _lesser(one: int | None, other: int | None) -> int | None:
    return other if one is None else one if other is None else min(one, other)
