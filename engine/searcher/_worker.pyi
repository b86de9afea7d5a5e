from collections.abc import Callable, Collection
from typing import Literal

from engine._eval import Evaluator
from engine.board import Board
from engine.search._clock import Control
from engine.search._table import Table

MATE_SCORE: int
SLOWEST_MATE_SCORE: int
PROVEN_SCORE: int

_Variation = tuple[int, int, int, Literal["lower", "upper"] | None, list[int]]

class Worker:
    def __init__(self, tunables: dict[str, int]) -> None: ...
    def forget(self) -> None: ...
    def prepare(
        self,
        board: Board,
        table: Table,
        evaluator: Evaluator,
        control: Control,
        root_moves: Collection[int] | None,
        lines: int,
        techniques: tuple[bool, ...],
        tablebase: tuple[int, int] | None,
    ) -> bool: ...
    def lead(
        self,
        helpers: list[Worker],
        depth: int | None,
        nodes: int | None,
        mate: int | None,
        on_clock: bool,
        heeds_signals: bool,
        on_lines: Callable[[list[_Variation]], object] | None,
        on_move: Callable[[int, int, int], object] | None,
    ) -> None: ...
    def run(self) -> list[_Variation]: ...
    @property
    def nodes(self) -> int: ...
    @property
    def tablebase_hits(self) -> int: ...
