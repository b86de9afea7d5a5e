"""The part of a game's past that a search can use."""

from itertools import takewhile

import chess

from engine.board import FIFTY_MOVE_PLIES


def searchable(board: chess.Board) -> chess.Board:
    """A copy that remembers only the moves that could still be repeated. A null move ends that memory."""
    reversible = min(board.halfmove_clock, FIFTY_MOVE_PLIES)  # anything older lies behind a draw
    recent = board.move_stack[-reversible:] if reversible else []
    return board.copy(stack=len(list(takewhile(bool, reversed(recent)))))


def outcome(board: chess.Board) -> chess.Outcome | None:
    """How the game ends here, if a third repetition or the fiftieth move is claimed as soon as it is on the board."""
    if ending := board.outcome():
        return ending
    if board.is_repetition():
        return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
    if board.is_fifty_moves():
        return chess.Outcome(chess.Termination.FIFTY_MOVES, None)
    return None
