"""The mate solver's answers put together: the shortest mates of a position, each as a whole line."""

import contextlib

from engine.mate._solver import LONGEST_MATE, MateSolver, Unfinished
from engine.threads.request import Request


class MateProof:
    """Up to `request.lines` first moves that mate within `request.mate`; with `attacks` off, how the mover is mated.

    It closes in from both sides: lengths are ruled out from below, while proof numbers find ever shorter mates.
    """

    def __init__(self, request: Request, megabytes: int, attacks: bool = True) -> None:
        self.solver = MateSolver(request.board, request.control, megabytes, attacks)
        self.most = max(1, min(request.mate or 0, LONGEST_MATE, ((request.depth or 2 * LONGEST_MATE) + 1) // 2))
        self.lines: list[list[int]] = []  # shortest first, each exact and against the longest defence
        self.candidate: list[int] = []  # until there is one of those: a mate that may not be the shortest
        self.ruled_out = 0  # every first move that mates within this many is among the lines
        self._board, self._attacks = request.board.copy(), attacks
        self._wanted = request.lines if attacks else 1
        allowed = request.root_moves
        self._moves = [move for move in self._board.legal_moves() if allowed is None or move in allowed]
        self._moves.sort(key=lambda move: len(self._moves_after([move])))
        self._untried = self._moves.copy()

    @property
    def finished(self) -> bool:
        return self.ruled_out >= self.most or len(self.lines) >= self._wanted or not self._moves

    @property
    def mates(self) -> list[list[int]]:
        return self.lines or ([self.candidate] if self.candidate else [])

    def advance(self, nodes: int, expected: int | None = None) -> None:
        """Go on for so many nodes, or until the control ends it. `expected` is the length of a mate seen elsewhere."""
        end = self.solver.nodes + nodes
        if self._attacks and not self.lines:
            self.solver.allow(nodes // 2)
            with contextlib.suppress(Unfinished):
                self._find_shorter(min(self.most, expected or self.most))
        self.solver.allow(max(0, end - self.solver.nodes))
        with contextlib.suppress(Unfinished):
            while not self.finished:
                (self._try_key if self._attacks else self._try_defences)(self.ruled_out + 1)

    def _find_shorter(self, most: int) -> None:
        while (moves := min(most, len(self.candidate) // 2) if self.candidate else most) > self.ruled_out:
            key = self.solver.find_key([], moves, self._moves)
            if not key:
                self.ruled_out, self._untried = moves, self._moves.copy()
                return
            lines = (self._played_out([key], left, exact=False) for left in reversed(range(moves)))
            self.candidate = next(filter(None, lines))
            self._moves.sort(key=lambda move: move != key)
            self._untried.sort(key=lambda move: move != key)

    def _try_key(self, moves: int) -> None:
        key = self._untried[0]
        if self.solver.mates([key], moves - 1):
            self.lines.append(self._played_out([key], moves - 1))
            self._moves.remove(key)
        del self._untried[0]
        if not self._untried:
            self.ruled_out, self._untried = moves, self._moves.copy()

    def _try_defences(self, moves: int) -> None:
        if all(self.solver.mates([move], moves) for move in self._moves):
            self.lines.append(self._played_out([], moves))
        self.ruled_out = moves

    def _played_out(self, line: list[int], moves: int, exact: bool = True) -> list[int]:
        """The defender is to move, and is mated within so many. Empty if every defence turns out to be mated sooner."""
        if not moves:
            return line
        known = {move: self.solver.known_mate([*line, move], moves) for move in self._moves_after(line)}
        for defence in sorted(known, key=known.__getitem__, reverse=True):
            held = [*line, defence]
            if 0 < known[defence] < moves or (exact and self.solver.mates(held, moves - 1)):
                continue
            key = self.solver.find_key(held, moves, self._moves_after(held))
            if whole := self._played_out([*held, key], moves - 1, exact):
                return whole
        return []

    def _moves_after(self, line: list[int]) -> list[int]:
        after = self._board.copy()
        for move in line:
            after.push(move)
        return after.legal_moves() if line else self._moves
