"""What a search is asked for."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from engine.board import Board
from engine.search._clock import Control
from engine.threads.lines import PvLine


class Request(NamedTuple):
    """One `go`. The first limit reached ends the search; with none it runs to the greatest depth."""

    board: Board
    control: Control
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None  # in moves
    # These five, in seconds and moves, are for `engine.search._clock` alone to read.
    move_time: float | None = None
    time_left: float | None = None  # on the clock of the side to move
    increment: float = 0.0
    moves_to_go: int | None = None
    overhead: float = 0.0
    infinite: bool = False  # give no answer before `Control.stop`
    root_moves: Collection[int] | None = None
    lines: int = 1  # MultiPV
    analysis: bool = False  # no game is being played, so no book or level has a say
    # Called on the searching thread: with each depth's lines, and with the depth, a root move and its number from 1.
    on_lines: Callable[[list[PvLine]], object] | None = None
    on_move: Callable[[int, int, int], object] | None = None
    piece_bonus: int = 0  # what `engine/search/piece_bonus.pxd` counts for White's pieces, or if negative for Black's

    @property
    def timed(self) -> bool:
        return self.move_time is not None or self.time_left is not None


class Techniques(NamedTuple):
    """The ideas that the search uses. Those after `pruning` can be turned off only when it is off too."""

    pruning: bool = True  # forward pruning, reductions and extensions: without them the score is the minimax score
    capture_order: bool = True  # without it, moves are tried in the order of their squares
    killers: bool = True  # with the histories; needs `capture_order`
    table: bool = True
    windows: bool = True  # null windows and aspiration windows
    quiescence: bool = True
