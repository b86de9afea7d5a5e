"""Positions with a single good move: those where the player found it, and those that make a puzzle."""

import chess
from chess.engine import Cp

from zermelo.game_review.evaluation import Evaluation, Search, positions_of
from zermelo.game_review.findings import Line
from zermelo.game_review.material import Continuation, capture_gain, value_at
from zermelo.game_review.verdicts import Verdict, judge, with_theory

# Shares of the review's effort. Most positions have a second good move, which the shortest search finds.
EFFORTS = (1 / 16, 1)
SERIOUS = (Verdict.MISTAKE, Verdict.BLUNDER)
FAULTS = (Verdict.INACCURACY, *SERIOUS)


def is_only_move(search: Search, board: chess.Board, best: Evaluation) -> bool:
    """Whether every other move is a mistake or worse. A plain capture or an answer to check does not count."""
    square = best.pv[0].to_square
    is_plain_capture = board.is_capture(best.pv[0]) and capture_gain(board, square) >= max(
        1, value_at(board, square) - 1
    )
    return not is_plain_capture and not board.is_check() and _others_are(SERIOUS, search, board, best)


def solution(search: Search, board: chess.Board, best: Evaluation) -> Line:
    """Nothing if another move is good too. Or else the best line to its point, ending on a move of the solver's.

    The point is the mate or the gain of material. A line that has neither goes on while it needs only moves.
    """
    if not _others_are(FAULTS, search, board, best):
        return ()
    line = Continuation(board, best.pv)
    if line.boards[-1].is_checkmate() and best.score.relative > Cp(0):
        return best.pv
    if gain := line.payoff():
        return best.pv[: line.point(gain)]
    plies, boards = 1, positions_of(board, best.pv)
    while plies + 2 <= len(best.pv):
        if not _others_are(FAULTS, search, boards[plies + 1], Evaluation(best.score, best.pv[plies + 1 :])):
            break
        plies += 2
    return best.pv[:plies]


def _others_are(verdicts: tuple[Verdict, ...], search: Search, board: chess.Board, best: Evaluation) -> bool:
    others = [move for move in board.legal_moves if move != best.pv[0]]
    expected = with_theory(best.score, board).relative
    return bool(others) and all(
        judge(expected, with_theory(search(board, effort, others).score, board).relative) in verdicts
        for effort in EFFORTS
    )
