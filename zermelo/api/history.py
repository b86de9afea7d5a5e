"""The part of a game's past that a search can use."""

from itertools import islice, takewhile

import chess

from engine.board import FIFTY_MOVE_PLIES

# How far back the model of people looks, whatever the moves were.
HUMAN_MODEL_PLIES = 14


def searchable(board: chess.Board, least_plies: int = HUMAN_MODEL_PLIES) -> chess.Board:
    """A copy on which a search, a level and the model of people all act as they do on the whole game.

    It keeps the moves that could still be repeated, and at least the last few, but none from before a null move.
    """
    if not isinstance(board, chess.Board):
        raise TypeError(f"expected a chess.Board, not {type(board).__name__}")
    plies = max(min(board.halfmove_clock, FIFTY_MOVE_PLIES), least_plies)  # anything older lies behind a draw
    return board.copy(stack=len(list(takewhile(bool, islice(reversed(board.move_stack), plies)))))


def outcome(board: chess.Board) -> chess.Outcome | None:
    """How the game ends here, if a third repetition or the fiftieth move is claimed as soon as it is on the board."""
    if ending := board.outcome():
        return ending
    if board.is_repetition():
        return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
    if board.is_fifty_moves():
        return chess.Outcome(chess.Termination.FIFTY_MOVES, None)
    return None
