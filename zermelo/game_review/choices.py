"""Reasons that name the choice that the player got wrong: the better line differs from the move in just that."""

import chess

from zermelo.game_review.fault import Fault, after_pass
from zermelo.game_review.findings import Reason
from zermelo.game_review.material import LATEST_PIECE, capture_gain, piece_name, takes_back
from zermelo.words import side_name

SHOWN_PLIES = 3


def wrong_capturer(fault: Fault) -> Reason | None:
    board, move, better = fault.board, fault.move, fault.best.pv[0]
    if not board.is_capture(move) or move.to_square != better.to_square or move.from_square == better.from_square:
        return None
    square = chess.square_name(move.to_square)
    return fault.misses(f"Takes on {square} with the wrong piece: {board.san(better)} was right.", SHOWN_PLIES)


def wrong_choice(fault: Fault) -> Reason | None:
    return _too_early(fault) or _greed(fault) or _wrong_capture(fault) or _no_recapture(fault) or _wrong_retreat(fault)


def _too_early(fault: Fault) -> Reason | None:
    """The better line has the same move as its second."""
    if fault.best.pv[2:3] != (fault.move,):
        return None
    return fault.misses(f"Comes too early: {fault.missed.sans(1)} had to come first.", SHOWN_PLIES)


def _greed(fault: Fault) -> Reason | None:
    """A capture that ends with more material than the better move does, and still scores less."""
    gain = fault.played.payoff()
    if not gain or gain.given or not fault.board.is_capture(fault.move) or takes_back(fault.board, fault.move):
        return None
    if not fault.reply.pv or fault.next_board.is_capture(fault.reply.pv[0]):
        return None
    better = [fault.missed.balance(plies) + fault.missed.owed for plies in (gain.plies, LATEST_PIECE)]
    if min(gain.pawns, fault.played.balance(LATEST_PIECE)) <= max(better):
        return None
    words = f"the play that {side_name(not fault.mover)} gets with {fault.allowed.sans(1)} is worth more"
    return fault.allows(f"Grabs {gain}, but {words}.", max(gain.plies, SHOWN_PLIES))


def _wrong_capture(fault: Fault) -> Reason | None:
    board, better = fault.board, fault.best.pv[0]
    if not (board.is_capture(fault.move) and board.is_capture(better)) or better.to_square == fault.move.to_square:
        return None
    return fault.misses(f"Chooses the wrong capture: {board.san(better)} was right.", SHOWN_PLIES)


def _no_recapture(fault: Fault) -> Reason | None:
    board, better = fault.board, fault.best.pv[0]
    if not takes_back(board, better) or board.is_capture(fault.move):
        return None
    return fault.misses(f"Does not take back on {chess.square_name(better.to_square)} at once.", SHOWN_PLIES)


def _wrong_retreat(fault: Fault) -> Reason | None:
    board, source, better = fault.board, fault.move.from_square, fault.best.pv[0]
    passed = after_pass(board)
    is_attacked = capture_gain(passed, source) if passed else board.is_check() and source == board.king(fault.mover)
    if (
        not is_attacked
        or source != better.from_square
        or better.to_square == fault.move.to_square
        or board.is_capture(better)
    ):
        return None
    words = f"The attacked {piece_name(board, source)} goes to the wrong square"
    return fault.misses(f"{words}: {board.san(better)} was right.", SHOWN_PLIES)
