"""`go mate`: the mate solver and the ordinary search take turns.

Only the solver says what is shortest and what does not exist. The search gives a move where there is no mate, and finds
some mates that are too long for the solver.
"""

from collections.abc import Callable

from engine.mate.shortest import MateProof
from engine.threads._worker import MATE_SCORE
from engine.threads.lines import PvLine
from engine.threads.request import Request

# The solver's first turn, in nodes; each later one is twice as long. The search's nodes cost more, so it gets fewer.
FIRST_TURN = 100_000
SOLVER_NODES_PER_SEARCH_NODE = 20
# Where only a depth, or a mate that is already found, says that the caller expects an end: about ten seconds.
DEFAULT_NODES = 100_000_000
# Where there is no mate: for the move to play, and for asking whether the side to move is itself mated.
MOVE_NODES, DEFENCE_NODES = 100_000, 10_000_000


class MateSearch:
    """With no ordinary `search` the solver takes every turn, and only `prove` can be used."""

    def __init__(self, request: Request, search: Callable[[Request], list[PvLine]] | None, megabytes: int) -> None:
        self._request, self._search, self._megabytes = request, search, megabytes
        self.proof = MateProof(request, megabytes)
        self._lines: list[PvLine] = []  # the best that has been found short of an exact proof
        self._nodes = 0

    def prove(self) -> None:
        """Take turns until `proof` is finished, a limit is reached, or the side to move turns out to be mated."""
        turn = FIRST_TURN
        while not self.proof.finished:
            self._search_for(turn // SOLVER_NODES_PER_SEARCH_NODE)
            if self._mate < 0:
                return
            self._advance(self.proof, turn)
            if self._must_end():
                return
            turn *= 2

    def run(self) -> list[PvLine]:
        """The proven mates, and then the search's lines."""
        self.prove()
        proof = self.proof
        if not proof.lines and self._has_no_mate:
            self._search_for(MOVE_NODES)
            proof = MateProof(self._request, self._megabytes, attacks=False)
            self._advance(proof, DEFAULT_NODES if self._mate < 0 else DEFENCE_NODES)
        return self._with_totals(self._mates_first(proof.lines))

    def remark(self) -> str | None:
        """What the solver has shown that the score does not say."""
        proof = self.proof
        if proof.lines or not self._lines[0].moves:
            return None
        among = "" if self._request.root_moves is None else " among these moves"
        if self._has_no_mate:
            return f"there is no mate in {proof.most}{among}"
        return f"a mate in {proof.ruled_out + 1} or more may have been missed{among}, since the proof was ended early"

    @property
    def _mate(self) -> int:
        return (self._lines[0].mate or 0) if self._lines else 0

    @property
    def _has_no_mate(self) -> bool:
        return self.proof.finished or self._mate < 0

    def _must_end(self) -> bool:
        request = self._request
        if request.control.expired or not self._allowed(1):
            return True
        if request.timed or request.infinite or request.nodes is not None:
            return False
        return self._nodes >= DEFAULT_NODES and (0 < self._mate <= self.proof.most or request.depth is not None)

    def _allowed(self, nodes: int) -> int:
        return nodes if self._request.nodes is None else max(0, min(nodes, self._request.nodes - self._nodes))

    def _advance(self, proof: MateProof, nodes: int) -> None:
        before = proof.solver.nodes
        proof.advance(self._allowed(nodes), self._mate)
        self._nodes += proof.solver.nodes - before
        if proof.mates:
            self._take(self._mates_first(proof.mates))

    def _search_for(self, nodes: int) -> None:
        nodes = self._allowed(nodes)
        if self._search and (not self._lines or (nodes and not self._request.control.expired)):
            lines = self._search(self._request._replace(mate=None, nodes=nodes, on_lines=self._take, on_move=None))
            self._take(lines)
            self._nodes += lines[0].nodes

    def _take(self, lines: list[PvLine]) -> None:
        """Each turn of the search starts again from depth 1, so only what improves on the last is kept and reported."""
        if not self._lines or (not lines[0].bound and _rank(lines[0]) > _rank(self._lines[0])):
            self._lines = lines
            if self._request.on_lines and lines[0].moves:
                self._request.on_lines(self._with_totals(lines, lines[0].nodes))

    def _mates_first(self, mates: list[list[int]]) -> list[PvLine]:
        keys = [moves[:1] for moves in mates]
        others = (line for line in self._lines if line.moves[:1] not in keys)
        return [*map(_mating, mates), *others][: self._request.lines]

    def _with_totals(self, lines: list[PvLine], more_nodes: int = 0) -> list[PvLine]:
        return [line._replace(nodes=self._nodes + more_nodes, seconds=self._request.control.seconds) for line in lines]


def _rank(line: PvLine) -> tuple[int, int]:
    return line.score if (line.mate or 0) > 0 else 0, line.depth


def _mating(moves: list[int]) -> PvLine:
    plies = len(moves)
    return PvLine(plies, plies, MATE_SCORE - plies if plies % 2 else plies - MATE_SCORE, None, moves)
