"""Backward analysis of one game, with a deeper search on both sides of each move that looks like a fault.

The game is searched from its end, and scores are backed up along it: a position is worth at least what the move played
turned out to be worth. That is how a sacrifice is credited with a point that lies beyond the search's horizon.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import chess
from chess.engine import INFO_BASIC, INFO_PV, INFO_SCORE, ConfigMapping, Cp, Limit, Mate, PovScore

from zermelo.api import Engine
from zermelo.api.engine import NO_OPTIONS
from zermelo.api.history import outcome
from zermelo.game_review.evaluation import LONGEST_LINE, Evaluation, GameAnalysis, positions_of
from zermelo.game_review.findings import Finding, Reason
from zermelo.game_review.only_moves import is_only_move, solution
from zermelo.game_review.reasons import find_reason
from zermelo.game_review.report import MoveReport
from zermelo.game_review.verdicts import HOPELESS, OVERWHELMING, SHORT_MATE, Verdict, has_short_mate, judge, with_theory

# Nodes rather than time, so that a review is the same on every machine.
DEFAULT_NODES = 75_000
DEFAULT_LIMIT = Limit(nodes=DEFAULT_NODES)
TRY_LIMIT = Limit(nodes=12_000)  # deeper searches take up to 14 times this, and a reason a few times more
DEEPER_FACTOR = 4
PLIES_FOR_TWICE_THE_EFFORT = 2
SLOWER_MATE_LIMIT = Limit(mate=20, nodes=600_000)  # for the mate solver: about a tenth of a second
# A mate that is too long for the solver comes into sight when the engine plays on.
PLAYED_OUT_MOVES, PLAYED_OUT_LIMIT = 10, Limit(nodes=30_000)

Progress = Callable[[float], None]


@dataclass
class _Node:
    """One position of the game, and what is known of it so far."""

    board: chess.Board
    played: chess.Move | None  # None in the last position
    searched: Evaluation  # the engine's own
    backed_up: Evaluation  # the same, corrected by how the game went on
    is_deep: bool = False
    searched_others: bool = False

    @property
    def engine_agrees(self) -> bool:
        return self.searched.pv[:1] == (self.played,)

    def as_played(self, child: "_Node") -> Evaluation:
        assert self.played is not None
        return child.backed_up.on_arrival(child.board).preceded_by(self.played, self.board.turn)

    def is_in_doubt(self, child: "_Node") -> bool:
        """Whether the move looks like a fault, or a deep search is about to be overruled by a shallow one."""
        if not self.played:
            return False
        expected = with_theory(self.searched.score, self.board).pov(self.board.turn)
        seen = with_theory(self.as_played(child).score, child.board).pov(self.board.turn)
        return judge(expected, seen).is_fault or (self.is_deep and not child.is_deep and judge(seen, expected).is_fault)

    def back_up(self, child: "_Node") -> None:
        self.backed_up = self.searched
        if self.played and (child.is_deep or not self.is_deep):
            played, mover = self.as_played(child), self.board.turn
            if self.engine_agrees or played.score.pov(mover) >= self.searched.score.pov(mover):
                self.backed_up = played


def _scaled(limit: Limit, effort: float) -> Limit:
    return replace(
        limit,
        nodes=limit.nodes and math.ceil(limit.nodes * effort),
        time=limit.time and limit.time * effort,
        depth=limit.depth and max(1, limit.depth + round(PLIES_FOR_TWICE_THE_EFFORT * math.log2(effort))),
    )


class Reviewer:
    """Analyses one game. After each position, `advance` is told what share of the game that was."""

    def __init__(self, engine: Engine, limit: Limit, advance: Progress | None = None) -> None:
        self._engine = engine
        self._limit = limit
        self._deeper = _scaled(limit, DEEPER_FACTOR)
        self._advance = advance
        self._nodes = 0
        self._found: dict[object, Evaluation] = {}

    def analyse(self, start: chess.Board, moves: Sequence[chess.Move]) -> GameAnalysis:
        evaluations, boards, findings = self.evaluate(start, moves).evaluations, positions_of(start, moves), {}
        for ply, move in enumerate(moves):
            board, best = boards[ply], evaluations[ply]
            report = MoveReport.of(board, boards[ply + 1], move, best, evaluations[ply + 1], Finding())
            if report.verdict.is_fault:
                findings[ply] = Finding(self.reason(board, report), solution(self.search, board, best))
            elif report.verdict == Verdict.BEST and not report.is_book and is_only_move(self.search, board, best):
                findings[ply] = Finding(is_only_move=True)
        return GameAnalysis(evaluations, self._nodes, findings)

    def reason(self, board: chess.Board, fault: MoveReport) -> Reason | None:
        best, reply = Evaluation(fault.before, fault.better), Evaluation(fault.after, fault.reply)
        return find_reason(board, fault.move, best, reply, self.search)

    def search(self, board: chess.Board, effort: float = 1, among: list[chess.Move] | None = None) -> Evaluation:
        """The `Search` for findings, which often ask the same twice."""
        key = board.fen(), tuple(board.move_stack), effort, tuple(among or ())
        if key not in self._found:
            self._found[key] = self._search(board, among[0] if among else None, _scaled(self._limit, effort), among)
        return self._found[key]

    def evaluate(
        self, start: chess.Board, moves: Sequence[chess.Move], known: Evaluation | None = None
    ) -> GameAnalysis:
        """The scores and lines, without findings. `known` is a final evaluation of the start, to use as it is."""
        positions = positions_of(start, moves)
        path: list[_Node] = []  # from the last position to the first
        for board, played in zip(reversed(positions), [None, *reversed(moves)], strict=True):
            if known and board is positions[0]:
                path.append(_Node(board, played, known, known, is_deep=True, searched_others=True))
            else:
                evaluation = self._search(board, played, self._limit)
                path.append(_Node(board, played, evaluation, evaluation))
            self._reconcile(path)
            if self._advance:
                self._advance(1 / len(positions))
        return GameAnalysis(tuple(node.backed_up for node in reversed(path)), self._nodes)

    def _reconcile(self, path: list[_Node]) -> None:
        """Makes the newest node agree with those after it. A deeper search of one of them reopens its own move."""
        index = len(path) - 1
        while 0 < index < len(path):
            node, child = path[index], path[index - 1]
            is_in_doubt = node.is_in_doubt(child)
            if is_in_doubt and not child.is_deep:
                self._search_deeper(child)
                index = max(1, index - 1)
            elif is_in_doubt and not node.is_deep:
                self._search_deeper(node)
            else:
                if is_in_doubt:
                    self._search_others(node)
                    self._seek_slower_mate(node, child)
                    self._seek_unavoidable_mate(node, child)
                node.back_up(child)
                index += 1

    def _search_deeper(self, node: _Node) -> None:
        node.searched = node.backed_up = self._search(node.board, node.played, self._deeper)
        node.is_deep = True

    def _search_others(self, node: _Node) -> None:
        """The engine would have played the same move, and the game shows it wrong: asks what else there was."""
        others = [move for move in node.board.legal_moves if move != node.played]
        if node.engine_agrees and others and not node.searched_others:
            node.searched = self._search(node.board, node.played, self._deeper, others)
            node.searched_others = True

    def _seek_slower_mate(self, node: _Node, child: _Node) -> None:
        """Before a move is blamed for giving up a mate, the mate solver looks for one that the search has missed."""
        left = node.as_played(child).score.relative
        if node.played and has_short_mate(node.searched.score.relative) and left > Cp(0):
            found = self._search(node.board, node.played, SLOWER_MATE_LIMIT, [node.played])
            if (moves := found.score.relative.mate() or 0) > 1:
                child.backed_up = Evaluation(PovScore(Mate(1 - moves), child.board.turn), found.pv[1:])
            elif -HOPELESS < left < OVERWHELMING and self._is_mated_in_play(child.board):
                child.backed_up = replace(child.backed_up, score=PovScore(-OVERWHELMING, child.board.turn))

    def _is_mated_in_play(self, board: chess.Board) -> bool:
        """Whether the side to move runs into a mate when the engine plays both sides. That is no proof of one."""
        is_overwhelmed = False
        for _ in range(PLAYED_OUT_MOVES):
            found = self._search(board, None, PLAYED_OUT_LIMIT)
            if found.score.is_mate() or len(found.pv) < 2:
                break
            board, is_overwhelmed = positions_of(board, found.pv[:2])[-1], found.score.relative <= -OVERWHELMING
        # A short mate that comes with no warning is an error of the defence.
        return (found.score.relative.mate() or 0) < (0 if is_overwhelmed else -SHORT_MATE)

    def _seek_unavoidable_mate(self, node: _Node, child: _Node) -> None:
        """Likewise before a move is blamed for allowing a mate: the best defence may only put it off."""
        score, defence = node.searched.score.relative, node.searched.pv[:1]
        if defence and has_short_mate(child.backed_up.score.relative) and -OVERWHELMING < score < HOPELESS:
            found = self._search(positions_of(node.board, defence)[1], None, SLOWER_MATE_LIMIT)
            if (found.score.relative.mate() or 0) > 0:
                node.searched = found.preceded_by(defence[0], node.board.turn)

    def _search(
        self, board: chess.Board, played: chess.Move | None, limit: Limit, among: list[chess.Move] | None = None
    ) -> Evaluation:
        # Where a draw was not claimed, the next move still needs a search to be judged by.
        if (played is None or not any(board.legal_moves)) and (ending := outcome(board)):
            return Evaluation(PovScore(Cp(0) if ending.winner is None else Mate(0), board.turn))
        info = self._engine.analyse(board, limit, info=INFO_BASIC | INFO_SCORE | INFO_PV, root_moves=among)
        self._nodes += info.get("nodes", 0)
        # However short the search was, a side that can claim a draw with its move is not worse.
        if info["score"].relative < Cp(0) and board.can_claim_draw():
            for move in among or board.legal_moves:
                if outcome(positions_of(board, [move])[1]):
                    return Evaluation(PovScore(Cp(0), board.turn), (move,))
        return Evaluation(info["score"], tuple(info.get("pv", [])[:LONGEST_LINE]))


def analyse_game(
    start: chess.Board,
    moves: Sequence[chess.Move],
    limit: Limit = DEFAULT_LIMIT,
    options: ConfigMapping = NO_OPTIONS,
    advance: Progress | None = None,
) -> GameAnalysis:
    """With a fresh engine, so that a game's review depends neither on the other games nor on the worker."""
    with Engine() as engine:
        engine.configure(options)
        return Reviewer(engine, limit, advance).analyse(start, moves)


def try_move(
    engine: Engine, board: chess.Board, move: chess.Move, limit: Limit = TRY_LIMIT, *, known: Evaluation | None = None
) -> MoveReport:
    """The verdict on one move, with its reason and the reply: a review of a game of one move."""
    reviewer, boards = Reviewer(engine, limit), positions_of(board, [move])
    best, reply = reviewer.evaluate(board, [move], known).evaluations
    report = MoveReport.of(boards[0], boards[1], move, best, reply, Finding())
    return replace(report, reason=reviewer.reason(boards[0], report)) if report.verdict.is_fault else report


def try_instead(engine: Engine, board: chess.Board, move: chess.Move, other: chess.Move) -> MoveReport:
    """The verdict on `move`, if `other` were the best. Before it is called no fault, it gets a review's effort."""
    for limit in TRY_LIMIT, DEFAULT_LIMIT:
        known = Reviewer(engine, limit).search(board, DEEPER_FACTOR, [other])
        report = try_move(engine, board, move, limit, known=known)
        if report.verdict.is_fault:
            break
    return report
