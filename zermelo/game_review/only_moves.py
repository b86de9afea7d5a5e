"""Positions with a single good move: those where the player found it, and those that make a puzzle."""

import chess

from zermelo.game_review.evaluation import Evaluation, Search, positions_of
from zermelo.game_review.fault import NEAR_PLIES, lengthened
from zermelo.game_review.findings import Line
from zermelo.game_review.material import Continuation, capture_gain, value_at
from zermelo.game_review.verdicts import HOPELESS, Verdict, has_short_mate, judge, with_theory

# Shares of the review's effort. Most positions have a second good move, which the shortest search finds.
EFFORTS = (1 / 16, 1)
LONGEST_SOLUTION = 9  # plies
LONGEST_FORCING = 5  # up to which a capture or a check must be answered, even if there are several ways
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

    The point is the mate or the gain of material. From there, or without one, the line goes on while the opponent
    captures or checks, or the solver has one good move. A game that is lost anyway has no solution.
    """
    if best.score.relative < HOPELESS or not _others_are(SERIOUS, search, board, best):
        return ()
    moves = lengthened(search, board, best, NEAR_PLIES).pv
    line, boards = Continuation(board, moves), positions_of(board, moves)
    if has_short_mate(best.score.relative) and boards[-1].is_checkmate():
        return moves
    gain = line.payoff()
    plies = line.point(gain) if gain else 1
    while plies + 2 <= min(len(moves), LONGEST_SOLUTION):
        is_forcing = plies < LONGEST_FORCING and (
            boards[plies].is_capture(moves[plies]) or boards[plies + 1].is_check()
        )
        rest = Evaluation(best.score, moves[plies + 1 :])
        if not (is_forcing or _others_are(FAULTS, search, boards[plies + 1], rest)):
            break
        plies += 2
    return moves[:plies]


def _others_are(verdicts: tuple[Verdict, ...], search: Search, board: chess.Board, best: Evaluation) -> bool:
    others = [move for move in board.legal_moves if move != best.pv[0]]
    expected = with_theory(best.score, board).relative
    return bool(others) and all(
        judge(expected, with_theory(search(board, effort, others).score, board).relative) in verdicts
        for effort in EFFORTS
    )
