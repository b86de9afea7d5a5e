from collections.abc import Callable
from typing import Literal

from engine._eval import Evaluator
from engine.eval.nnue._network import Network
from engine.search._clock import Control
from engine.search._tt import TranspositionTable
from engine.threads.request import Request, Techniques

MATE_SCORE: int
SLOWEST_MATE_SCORE: int
PROVEN_SCORE: int

_Variation = tuple[int, int, int, Literal["lower", "upper"] | None, list[int]]

class Worker:
    evaluator: Evaluator
    def __init__(self, tunables: dict[str, int], network: Network | None) -> None: ...
    def clear(self) -> None: ...
    def prepare(
        self,
        request: Request,
        control: Control,
        table: TranspositionTable,
        techniques: Techniques,
        tablebase: tuple[int, int, int, bool] | None,
    ) -> bool: ...
    def lead(
        self,
        request: Request,
        helpers: list[Worker],
        checks_signals: bool,
        on_lines: Callable[[list[_Variation]], object] | None,
    ) -> None: ...
    def follow(self, leader: Worker) -> None: ...
    def run(self) -> list[_Variation]: ...
    @property
    def nodes(self) -> int: ...
    @property
    def tablebase_hits(self) -> int: ...
