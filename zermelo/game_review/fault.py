"""A fault with the lines that tell of it, and the searches by which a reason for it is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import chess

from zermelo.api.history import outcome
from zermelo.display.chances import win_chance
from zermelo.game_review.evaluation import Evaluation, Search, positions_of
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import Capture, Continuation, after, captured

EFFORT = 1 / 2  # of each search for a reason, as a share of the review's for a position
TRUSTED_PLIES = 4  # of a principal variation. Its later moves were searched too little.
NEAR_PLIES, FAR_PLIES = 8, 16  # how far a line is searched again
# A line is cut where a new search finds the expected score off by more than this: one side has gone wrong in it.
LARGEST_DRIFT = 10.0  # points
TRADE_PLIES = 6  # in which a capture is answered, if it is part of a trade


@dataclass(frozen=True)
class Fault:
    """`board` stands before the move, with its history. `best` is its evaluation, and `reply` the next one's."""

    board: chess.Board
    move: chess.Move
    best: Evaluation
    reply: Evaluation

    @property
    def mover(self) -> chess.Color:
        return self.board.turn

    @cached_property
    def next_board(self) -> chess.Board:
        return positions_of(self.board, [self.move])[1]

    @cached_property
    def played(self) -> Continuation:
        return Continuation(self.board, (self.move, *self.reply.pv))

    @cached_property
    def allowed(self) -> Continuation:
        # If the better move makes the same capture and keeps it, then to give it back is a loss.
        square = self.move.to_square
        if self.best.pv[0].to_square == square and self.missed.capture_of(square, 1, TRADE_PLIES) is None:
            return Continuation(self.next_board, self.reply.pv)
        return self._with_debt(self.next_board, self.reply.pv)

    @cached_property
    def missed(self) -> Continuation:
        return self._with_debt(self.board, self.best.pv)

    def _with_debt(self, board: chess.Board, moves: Sequence[chess.Move]) -> Continuation:
        """What the move took is set against what it loses by taking, and against what the better move takes."""
        line, taken = Continuation(board, moves), captured(self.board, self.move)
        if taken and line.capture_of(self.move.to_square, 0, TRADE_PLIES) is not None:
            return Continuation(board, moves, Capture(self.move.to_square, taken))
        return line

    def is_taken_anyway(self) -> bool:
        """Whether the reply takes the same piece after the better move too, and is not taken in turn."""
        reply = self.reply.pv[0]
        return (
            self.best.pv[1:2] == (reply,)
            and reply.to_square not in (self.move.to_square, self.best.pv[0].to_square)
            and self.missed.capture_of(reply.to_square, 2, TRADE_PLIES) is None
            and self.next_board.is_capture(reply)
        )

    def share(self, better: Evaluation, worse: Evaluation) -> float:
        """How much of the move's loss the difference between two evaluations makes up: 1 for all of it."""
        best, reply, high, low = (
            win_chance(each.score.pov(self.mover)) for each in (self.best, self.reply, better, worse)
        )
        return (high - low) / (best - reply) if best > reply else 0.0

    def lengthened(self, search: Search, plies: int) -> "Fault":
        """With both lines searched again every few moves, up to this ply."""
        return replace(
            self,
            best=lengthened(search, self.board, self.best, plies),
            reply=lengthened(search, self.next_board, self.reply, plies),
        )

    def allows(self, text: str, plies: int, themes: tuple[str, ...] = ()) -> Reason:
        """A reason that the first plies of the reply show."""
        return Reason(text, (self.move, *self.reply.pv[:plies]), themes)

    def misses(self, text: str, plies: int, themes: tuple[str, ...] = ()) -> Reason:
        """A reason that the first plies of the better line show."""
        return Reason(text, tuple(self.best.pv[:plies]), themes, missed=True)


def lengthened(search: Search, board: chess.Board, evaluation: Evaluation, plies: int) -> Evaluation:
    """The same score, with a line that is searched again every few moves until it has passed this ply."""
    moves, done = tuple(evaluation.pv), 0
    while done < min(plies, len(moves)):
        done = min(done + TRUSTED_PLIES, len(moves))
        end = positions_of(board, moves[:done])[-1]
        if outcome(end):
            return replace(evaluation, pv=moves[:done])
        found = search(end, EFFORT)
        if abs(win_chance(found.score.white()) - win_chance(evaluation.score.white())) > LARGEST_DRIFT:
            return replace(evaluation, pv=moves[:done])
        moves = moves[:done] + found.pv
    return replace(evaluation, pv=moves)


def after_pass(board: chess.Board) -> chess.Board | None:
    """The position with the other side to move, to find its threats in. None in check, or if the game is over."""
    passed = after(board, chess.Move.null())
    passed.clear_stack()
    return None if board.is_check() or outcome(passed) else passed
