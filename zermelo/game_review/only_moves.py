"""Positions with a single good move: those where the player found it, and those that make a puzzle."""

import chess

from zermelo.game_review.evaluation import Evaluation, Search, positions_of
from zermelo.game_review.fault import NEAR_PLIES, lengthened
from zermelo.game_review.findings import Line
from zermelo.game_review.material import Continuation, capture_gain, value_at
from zermelo.game_review.verdicts import Verdict, judge, with_theory

# Shares of the review's effort. Most positions have a second good move, which the shortest search finds.
EFFORTS = (1 / 16, 1)
LONGEST_SOLUTION = 9  # plies
SERIOUS = (Verdict.MISTAKE, Verdict.BLUNDER)
FAULTS = (Verdict.INACCURACY, *SERIOUS)


def is_only_move(search: Search, board: chess.Board, best: Evaluation) -> bool:
    """Whether every other move is a mistake or worse. A plain capture or an answer to check does not count."""
    if not best.pv:
        return False
    square = best.pv[0].to_square
    is_plain_capture = board.is_capture(best.pv[0]) and capture_gain(board, square) >= max(
        1, value_at(board, square) - 1
    )
    return not is_plain_capture and not board.is_check() and _others_are(SERIOUS, search, board, best)


def solution(search: Search, board: chess.Board, best: Evaluation) -> Line:
    """The best line to its point, ending on a move of the solver's, if every other move is a mistake or worse.

    The point is the mate or the gain of material. The line stops sooner where the solver has a second good move.
    """
    if not _others_are(SERIOUS, search, board, best):
        return ()
    moves = lengthened(search, board, best, NEAR_PLIES).pv
    gain = None if best.score.is_mate() else (line := Continuation(board, moves)).payoff()
    point, boards = line.point(gain) if gain else min(len(moves), LONGEST_SOLUTION), positions_of(board, moves)
    plies = 1
    while plies + 2 <= point and (
        boards[plies + 2].is_checkmate()
        or _others_are(FAULTS, search, boards[plies + 1], Evaluation(best.score, moves[plies + 1 :]))
    ):
        plies += 2
    return moves[:plies]


def _others_are(verdicts: tuple[Verdict, ...], search: Search, board: chess.Board, best: Evaluation) -> bool:
    others = [move for move in board.legal_moves if move != best.pv[0]]
    expected = with_theory(best.score, board).relative
    return bool(others) and all(
        judge(expected, with_theory(search(board, effort, others).score, board).relative) in verdicts
        for effort in EFFORTS
    )
