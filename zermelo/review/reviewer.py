"""Searches the positions of a game until every accusation rests on a second, deeper look.

The game is read backwards, so each position is scored with hindsight: it is worth at least what the move played turned
out to be worth. That is how a sacrifice is credited with a point that lies beyond the search's horizon.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import chess
from chess.engine import INFO_BASIC, INFO_PV, INFO_SCORE, Cp, Limit, Mate

from zermelo.api import Engine
from zermelo.api.history import outcome, searchable
from zermelo.review.report import LONGEST_LINE, Findings, GameReport, MoveReport, Opinion
from zermelo.review.verdicts import judge

# Nodes rather than time, so that a review is the same on every machine.
DEFAULT_LIMIT = Limit(nodes=75_000)
TRY_LIMIT = Limit(nodes=12_000)  # second looks take up to 14 times this, which must fit in half a second
SECOND_LOOK_FACTOR = 4
SECOND_LOOK_PLIES = 4


@dataclass
class Step:
    """One position of the game, and what is known of it so far."""

    board: chess.Board
    played: chess.Move | None  # None in the last position
    searched: Opinion  # the engine's own
    believed: Opinion  # the same, corrected by hindsight
    looked_twice: bool = False
    tried_others: bool = False

    @property
    def engine_agrees(self) -> bool:
        return self.searched.moves[:1] == (self.played,)


def deeper(limit: Limit) -> Limit:
    return replace(
        limit,
        nodes=limit.nodes and limit.nodes * SECOND_LOOK_FACTOR,
        time=limit.time and limit.time * SECOND_LOOK_FACTOR,
        depth=limit.depth and limit.depth + SECOND_LOOK_PLIES,
    )


def positions_of(start: chess.Board, moves: Sequence[chess.Move]) -> list[chess.Board]:
    board = searchable(start)
    positions = [searchable(board)]
    for move in moves:
        board.push(move)
        positions.append(searchable(board))
    return positions


class Reviewer:
    """Reviews one game. `on_progress` is told the share of its positions that have been searched."""

    def __init__(self, engine: Engine, limit: Limit, on_progress: Callable[[float], None] | None = None) -> None:
        self._engine = engine
        self._limit = limit
        self._on_progress = on_progress
        self._nodes = 0

    def review(self, start: chess.Board, moves: Sequence[chess.Move], known: Opinion | None = None) -> GameReport:
        """`known` is a settled opinion of the start, which is then not searched."""
        positions = positions_of(start, moves)
        steps: list[Step] = []  # from the last position to the first
        for board, played in zip(reversed(positions), [None, *reversed(moves)], strict=True):
            if known and board is positions[0]:
                steps.append(Step(board, played, known, known, looked_twice=True, tried_others=True))
            else:
                opinion = self._search(board, played, self._limit)
                steps.append(Step(board, played, opinion, opinion))
            self._settle(steps)
            if self._on_progress:
                self._on_progress(len(steps) / len(positions))
        return GameReport.of(start, moves, Findings(tuple(step.believed for step in reversed(steps)), self._nodes))

    def _settle(self, steps: list[Step]) -> None:
        """Reconciles the newest step with those after it. A second look at one of them reopens its own move."""
        index = len(steps) - 1
        while 0 < index < len(steps):
            step, following = steps[index], steps[index - 1]
            if not _in_doubt(step, following):
                step.believed = _with_hindsight(step, following)
                index += 1
            elif not following.looked_twice:
                self._look_again(following)
                index = max(1, index - 1)
            elif not step.looked_twice:
                self._look_again(step)
            else:
                self._try_others(step)
                step.believed = _with_hindsight(step, following)
                index += 1

    def _look_again(self, step: Step) -> None:
        step.searched = step.believed = self._search(step.board, step.played, deeper(self._limit))
        step.looked_twice = True

    def _try_others(self, step: Step) -> None:
        """The engine would have played the same move, and the game shows it wrong: asks what else there was."""
        others = [move for move in step.board.legal_moves if move != step.played]
        if step.engine_agrees and others and not step.tried_others:
            step.searched = self._search(step.board, step.played, deeper(self._limit), others)
            step.tried_others = True

    def _search(
        self, board: chess.Board, played: chess.Move | None, limit: Limit, among: list[chess.Move] | None = None
    ) -> Opinion:
        # A draw that the players did not claim is no end.
        if (played is None or not any(board.legal_moves)) and (ending := outcome(board)):
            return Opinion(Cp(0) if ending.winner is None else Mate(0))
        info = self._engine.analyse(board, limit, info=INFO_BASIC | INFO_SCORE | INFO_PV, root_moves=among)
        self._nodes += info.get("nodes", 0)
        return Opinion(info["score"].relative, tuple(info.get("pv", [])[:LONGEST_LINE]))


def _in_doubt(step: Step, following: Step) -> bool:
    """Whether the move looks like a fault, or a second look is about to be overruled by a first."""
    if not step.played:
        return False
    expected, seen = step.searched.score, following.believed.preceded_by(step.played).score
    if judge(expected, seen).is_fault:
        return True
    return step.looked_twice and not following.looked_twice and judge(seen, expected).is_fault


def _with_hindsight(step: Step, following: Step) -> Opinion:
    if not step.played or (step.looked_twice and not following.looked_twice):
        return step.searched
    played = following.believed.preceded_by(step.played)
    return played if step.engine_agrees or played.score >= step.searched.score else step.searched


def try_move(
    engine: Engine, board: chess.Board, move: chess.Move, limit: Limit = TRY_LIMIT, *, known: Opinion | None = None
) -> MoveReport:
    """The verdict on one move, with its reason and the reply: a review of a game of one move."""
    return Reviewer(engine, limit).review(board, [move], known).moves[0]
