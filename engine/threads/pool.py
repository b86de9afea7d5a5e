"""The threads of a search and what they share. It knows positions and limits, but nothing of options or books."""

import contextlib
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING

from engine._eval import Evaluator
from engine.eval.nnue._network import Network
from engine.search._clock import Control
from engine.search._tt import TranspositionTable
from engine.search.tunables import DEFAULTS
from engine.threads._worker import MATE_SCORE, Worker
from engine.threads.lines import PvLine
from engine.threads.request import Request, Techniques
from engine.threads.spawn import start_thread
from engine.threads.voting import elect

if TYPE_CHECKING:
    from engine.threads._worker import _Variation

DEFAULT_MEGABYTES = 16
# Below this many nodes the table is too empty to be worth sampling.
FEWEST_NODES_TO_SAMPLE = 1000


class ThreadPool:
    """One search at a time. The threads search the same root, share the TT and corrections, and vote (Lazy SMP).

    A method that raises MemoryError leaves things as they were.
    """

    def __init__(self, network: Network | None, megabytes: int = DEFAULT_MEGABYTES) -> None:
        # The address of Fathom's WDL probe, the most pieces and least depth to probe, and whether cursed wins count.
        self.tablebase: tuple[int, int, int, bool] | None = None
        self._techniques = Techniques()
        self._tunables = dict(DEFAULTS)
        self._tt = TranspositionTable(megabytes)
        self._workers = [Worker(self._tunables, network)]
        self._fresh = True
        self._searching = False

    @property
    def evaluator(self) -> Evaluator:
        """The first thread's. Use it only between searches."""
        return self._workers[0].evaluator

    def resize_table(self, megabytes: int) -> None:
        self._tt = TranspositionTable(megabytes)

    def set_threads(self, count: int) -> None:
        more = range(count - len(self._workers))
        self._workers = self._workers[:count] + [Worker(self._tunables, self.evaluator.network) for _ in more]

    def set_network(self, network: Network | None) -> None:
        """Evaluate by this network, or by the hand-crafted evaluation (HCE)."""
        if network is not self.evaluator.network:
            self._workers = [Worker(self._tunables, network) for _ in self._workers]
            self.clear()

    def set_techniques(self, techniques: Techniques) -> None:
        if techniques != self._techniques:
            self._techniques = techniques
            self.clear()

    def tune(self, changes: Mapping[str, int]) -> None:
        """Change numbers of `engine.search.tunables`. The caller keeps them within their ranges."""
        tunables = {**self._tunables, **changes}
        self._workers, self._tunables = [Worker(tunables, self.evaluator.network) for _ in self._workers], tunables

    def clear(self) -> None:
        """Forget all earlier searches."""
        if not self._fresh:
            self._tt.clear()
            for worker in self._workers:
                worker.clear()
            self._fresh = True

    def search(self, request: Request) -> list[PvLine]:
        """The best lines, best first; with no move to search, one line without moves.

        It returns as soon as the search is over, even if that is infinite or pondering. `on_lines` hears of each depth,
        but not of the result.
        """
        if self._searching:  # This process was forked from one in mid-search, whose threads left their work half done.
            self.tune({})
        self._searching = True
        try:
            return self._search(request)
        finally:
            self._searching = False

    def _search(self, request: Request) -> list[PvLine]:
        control, on_lines = request.control, request.on_lines
        control.plan(request, self._tunables)
        self._fresh = False
        self._tt.new_search()
        leader, *helpers = self._workers
        if not leader.prepare(request, control, self._tt, self._techniques, self.tablebase):
            mated = request.board.ending() == "checkmate"
            return [PvLine(0, 0, -MATE_SCORE if mated else 0, None, [], seconds=control.seconds)]
        on_main_thread = threading.current_thread() is threading.main_thread()
        leader.lead(
            request, helpers, on_main_thread, on_lines and (lambda found: on_lines(self._lines(found, control)))
        )
        return self._run_with_helpers(request) if helpers else self._lines(leader.run(), control)

    def _run_with_helpers(self, request: Request) -> list[PvLine]:
        helper_control = Control(leader=request.control)
        found: list[_Variation] = []
        threads: list[threading.Thread] = []

        def start(index: int) -> None:
            """Each helper starts the next, so that the leader waits for one at most, and none starts too late."""
            if index < len(self._workers) and not helper_control.expired:
                with contextlib.suppress(RuntimeError):  # With no more threads to be had, the search does with fewer.
                    threads.append(start_thread(lambda: help_with(index), f"search {index}"))

        def help_with(index: int) -> None:
            start(index + 1)
            if not helper_control.expired:
                self._workers[index].prepare(request, helper_control, self._tt, self._techniques, self.tablebase)
                self._workers[index].follow(self._workers[0])
                found.append(self._workers[index].run()[0])

        try:
            start(1)
            variations = self._workers[0].run()
        finally:
            helper_control.stop()
            while threads:
                threads.pop().join()
        if request.lines > 1 or request.depth is not None or not self._techniques.pruning:
            return self._lines(variations, request.control)
        leader, *helpers = self._lines([variations[0], *found], request.control)
        return [elect(leader, helpers)]

    def _lines(self, variations: "list[_Variation]", control: Control) -> list[PvLine]:
        nodes = hits = 0
        for worker in self._workers:
            nodes += worker.nodes
            hits += worker.tablebase_hits
        full = self._tt.permille_full() if nodes >= FEWEST_NODES_TO_SAMPLE else 0
        seconds = control.seconds
        return [PvLine(*variation, nodes, seconds, full, hits) for variation in variations]
