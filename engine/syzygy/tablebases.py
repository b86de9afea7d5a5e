"""A search that the tables guide: they narrow the root to the moves that keep the result, and give its score."""

from collections.abc import Callable
from typing import NamedTuple

from engine.board import Board
from engine.search._clock import pre_search_seconds
from engine.syzygy.distances import Distances, result_of, root_ranks, with_repetitions
from engine.syzygy.fallback import Fallback, OutOfTime
from engine.syzygy.fathom import Fathom, Unavailable, open_fathom, table_name
from engine.syzygy.folders import Survey
from engine.syzygy.layout import DTZ, WDL
from engine.threads._worker import SLOWEST_MATE_SCORE
from engine.threads.lines import PvLine
from engine.threads.pool import ThreadPool
from engine.threads.request import Request

MOST_FILES_NAMED = 20
# What it can take python-chess to open one table.
OPENING_SECONDS = 0.05


class ProbeRules(NamedTuple):
    pieces: int  # the most in a position that is probed
    depth: int  # the least at which the tree probes
    fifty_move_rule: bool  # whether a win that the rule would cut short counts as a draw


class Tablebases:
    def __init__(self, survey: Survey, notify: Callable[[str], object], complain: Callable[[str], object]) -> None:
        self._notify = notify
        self._piece_count = max(map(len, survey.tables(WDL))) - 1
        self._uncovered: set[str] = set()
        self._prober: Fathom | Fallback
        try:
            self._prober = open_fathom(survey)
            self._piece_count = min(self._piece_count, self._prober.piece_count)
            how = "probing through libfathom, at the root and in the tree"
        except Unavailable as cause:
            self._prober = Fallback(survey)
            how = f"{cause}, so python-chess ranks the root moves when the clock allows"
        for fault in survey.faults:
            complain(f"Syzygy: {fault}, and is left out")
        if missing := survey.missing():
            more = f" and {len(missing) - MOST_FILES_NAMED} more" if len(missing) > MOST_FILES_NAMED else ""
            notify(f"Syzygy: missing {' '.join(missing[:MOST_FILES_NAMED])}{more}")
        counts = f"{len(survey.tables(WDL))} WDL and {len(survey.tables(DTZ))} DTZ"
        notify(f"Syzygy: found {counts} tablebase files, for up to {self._piece_count} pieces; {how}")

    def covers(self, board: Board, rules: ProbeRules) -> bool:
        return board.piece_count <= min(self._piece_count, rules.pieces) and not board.castling_rooks

    def search(self, pool: ThreadPool, request: Request, rules: ProbeRules) -> list[PvLine]:
        """As `ThreadPool.search`."""
        distances = self._probe_root(request) if self.covers(request.board, rules) else None
        on_lines = request.on_lines
        # Once the root's distances keep the win, probes in the tree would only make all winning lines look alike.
        if isinstance(self._prober, Fathom) and not (distances and distances.exact):
            pieces = min(self._piece_count, rules.pieces)
            pool.tablebase = self._prober.probe_address, pieces, rules.depth, not rules.fifty_move_rule
        try:
            if distances is None:
                return pool.search(request)
            root = _Root(request.board, distances, rules.fifty_move_rule)
            report = on_lines and (lambda found: on_lines(root.rescore(found)))
            narrowed = request._replace(root_moves=root.best_moves(request.lines), on_lines=report)
            return root.rescore(pool.search(narrowed))
        finally:
            pool.tablebase = None

    def _probe_root(self, request: Request) -> Distances | None:
        board, control = request.board, request.control
        moves = [move for move in board.legal_moves() if request.root_moves is None or move in request.root_moves]
        if not moves:
            return None
        allowed = pre_search_seconds(request) - OPENING_SECONDS
        try:
            return self._prober.distances(board, moves, lambda: control.stopped or control.seconds >= allowed)
        except OutOfTime:
            pass
        except LookupError:
            if (material := table_name(board)) not in self._uncovered:
                self._uncovered.add(material)
                self._notify(f"Syzygy: {material} or a table that it leads to is missing, so it is searched instead")
        return None


class _Root:
    """The tables' verdict on the moves of one position."""

    def __init__(self, board: Board, distances: Distances, fifty_move_rule: bool) -> None:
        self._halfmove_clock = board.halfmove_clock
        self._least_decisive_result = 2 if fifty_move_rule else 1
        self._exact = distances.exact
        self._distances = with_repetitions(board, distances.of_move)
        self._ranks = root_ranks(board, self._distances)

    def best_moves(self, lines: int) -> set[int]:
        """All that are as good as any, and the next best too if more lines are wanted."""
        ranked = sorted(self._ranks, key=self._ranks.__getitem__, reverse=True)
        return {*ranked[:lines], *(move for move in ranked if self._ranks[move] == self._ranks[ranked[0]])}

    def rescore(self, lines: list[PvLine]) -> list[PvLine]:
        scored = [self._scored(line) for line in lines]
        return sorted(scored, key=lambda line: (self._ranks[line.moves[0]], line.score), reverse=True)

    def _scored(self, line: PvLine) -> PvLine:
        """A mate that the search has found says more than the tables do."""
        line = line._replace(tablebase_hits=line.tablebase_hits + len(self._distances))
        distance = self._distances[line.moves[0]]
        decisive = abs(result_of(distance, self._halfmove_clock)) >= self._least_decisive_result
        if line.mate is not None or (decisive and not self._exact):
            return line
        size = SLOWEST_MATE_SCORE - 1 - abs(distance) if decisive else 0
        return line._replace(score=size if distance > 0 else -size, bound=None)
