"""The threads of a search and what they share. It knows positions and limits, but nothing of options or books."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from engine._eval import Evaluator
from engine.board import Board
from engine.network._network import Network
from engine.search._clock import Control
from engine.search._table import Table
from engine.search.budget import budget
from engine.search.tunables import DEFAULTS
from engine.searcher._worker import MATE_SCORE, PROVEN_SCORE, Worker
from engine.searcher.limits import Limits, Techniques
from engine.searcher.lines import Line

if TYPE_CHECKING:
    from engine.searcher._worker import _Variation

OnLines = Callable[[list[Line]], object]
OnMove = Callable[[int, int, int], object]  # the depth, a root move, and its number from 1

DEFAULT_MEGABYTES = 16
# The deepest line needs about a quarter of this, which is more than some systems give a thread unasked.
STACK_BYTES = 4 << 20
# Below this many nodes the table is too empty to be worth sampling.
FEWEST_NODES_TO_SAMPLE = 1000

_stack_size_lock = threading.Lock()


def start_thread(target: Callable[[], object], name: str) -> threading.Thread:
    """Start a daemon thread with a stack that is large enough to search on."""
    thread = threading.Thread(target=target, name=name, daemon=True)
    with _stack_size_lock:
        previous = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(previous)
    return thread


class Core:
    """One search at a time. The threads search the same root, and help each other only through the table (Lazy SMP).

    A method that raises MemoryError leaves things as they were.
    """

    def __init__(self, network: Network | None, megabytes: int = DEFAULT_MEGABYTES) -> None:
        self.move_overhead = 0.0  # seconds
        self.tablebase: tuple[int, int] | None = None  # the address of Fathom's WDL probe, and the most pieces it knows
        self._techniques = Techniques()
        self._tunables = dict(DEFAULTS)
        self._table = Table(megabytes)
        self._workers = [Worker(self._tunables)]
        self._evaluators = [Evaluator(network)]
        self._fresh = True

    @property
    def evaluator(self) -> Evaluator:
        """The first thread's. Use it only between searches."""
        return self._evaluators[0]

    def resize_table(self, megabytes: int) -> None:
        self._table = Table(megabytes)

    def set_threads(self, count: int) -> None:
        more = range(count - len(self._workers))
        workers, evaluators = [Worker(self._tunables) for _ in more], [Evaluator(self.evaluator.network) for _ in more]
        self._workers, self._evaluators = self._workers[:count] + workers, self._evaluators[:count] + evaluators

    def set_network(self, network: Network | None) -> None:
        """Evaluate by this network, or by the hand-written terms."""
        if network is not self.evaluator.network:
            self._evaluators = [Evaluator(network) for _ in self._workers]
            self.clear()

    def set_techniques(self, techniques: Techniques) -> None:
        if techniques != self._techniques:
            self._techniques = techniques
            self.clear()

    def tune(self, changes: Mapping[str, int]) -> None:
        """Change numbers of `engine.search.tunables`. The caller keeps them within their ranges."""
        tunables = {**self._tunables, **changes}
        self._workers, self._tunables = [Worker(tunables) for _ in self._workers], tunables

    def clear(self) -> None:
        """Forget all earlier searches."""
        if not self._fresh:
            self._table.clear()
            for worker in self._workers:
                worker.forget()
            self._fresh = True

    def search(
        self,
        board: Board,
        limits: Limits,
        control: Control,
        lines: int = 1,
        on_lines: OnLines | None = None,
        on_move: OnMove | None = None,
    ) -> list[Line]:
        """The best lines, best first; with no move to search, one line without moves.

        It returns as soon as the search is over, even if that is infinite or pondering. `on_lines` hears of each depth
        on the calling thread, but not of the result.
        """
        self._set_clock(limits, control)
        self._fresh = False
        self._table.grow_older()
        leader, *helpers = self._workers
        if not self._prepare(0, board, limits, control, lines):
            mated = board.ending() == "checkmate"
            return [Line(0, 0, -MATE_SCORE if mated else 0, None, [], seconds=control.seconds)]
        leader.lead(
            helpers,
            limits.depth,
            limits.nodes,
            limits.mate,
            limits.time_left is not None and not limits.infinite,
            threading.current_thread() is threading.main_thread(),
            on_lines and (lambda variations: on_lines(self._lines(variations, control))),
            on_move,
        )
        variations = self._run_with_helpers(board, limits, lines) if helpers else leader.run()
        return self._lines(variations, control)

    def _set_clock(self, limits: Limits, control: Control) -> None:
        soft = hard = None
        if limits.time_left is not None:
            soft, hard = budget(
                limits.time_left, limits.increment, limits.moves_to_go, self.move_overhead, self._tunables
            )
        if limits.move_time is not None:
            fixed = limits.move_time - self.move_overhead
            hard = fixed if hard is None else min(hard, fixed)
        if not limits.infinite:
            control.allow(soft, hard)

    def _prepare(self, index: int, board: Board, limits: Limits, control: Control, lines: int) -> bool:
        return self._workers[index].prepare(
            board,
            self._table,
            self._evaluators[index],
            control,
            limits.root_moves,
            lines,
            self._techniques,
            self.tablebase,
        )

    def _run_with_helpers(self, board: Board, limits: Limits, lines: int) -> "list[_Variation]":
        dismissal = Control()
        found: list[_Variation] = []
        threads = []

        def help_with(worker: Worker) -> Callable[[], None]:
            return lambda: found.append(worker.run()[0])

        try:
            for index, worker in enumerate(self._workers[1:], 1):
                self._prepare(index, board, limits, dismissal, lines)
                try:
                    threads.append(start_thread(help_with(worker), f"search {index}"))
                except RuntimeError:  # The system has no more threads to give, and the search can do with fewer.
                    continue
            variations = self._workers[0].run()
        finally:
            dismissal.stop()
            for thread in threads:
                thread.join()
        if lines > 1 or limits.depth is not None or not self._techniques.pruning:
            return variations
        best = variations[0]
        for other in found:
            best = other if _is_better(other, best) else best
        return [best]

    def _lines(self, variations: "list[_Variation]", control: Control) -> list[Line]:
        nodes = hits = 0
        for worker in self._workers:
            nodes += worker.nodes
            hits += worker.tablebase_hits
        full = self._table.permille_full() if nodes >= FEWEST_NODES_TO_SAMPLE else 0
        seconds = control.seconds
        return [Line(*variation, nodes, seconds, full, hits) for variation in variations]


def _is_better(other: "_Variation", best: "_Variation") -> bool:
    """A helper's line wins by proving more, or by scoring higher at no less depth."""
    (depth, _, score, bound, _), (best_depth, _, best_score, _, _) = other, best
    if bound or score <= best_score or best_score <= -PROVEN_SCORE:
        return False
    return score >= PROVEN_SCORE or depth >= best_depth
