"""Perft by python-chess, the judge of our move generator."""

import chess


def count_paths(board: chess.Board, depth: int) -> int:
    """How many sequences of `depth` legal moves start here."""
    if depth <= 1:
        return board.legal_moves.count() if depth else 1
    return sum(divide_paths(board, depth).values())


def divide_paths(board: chess.Board, depth: int) -> dict[str, int]:
    """The same count for each first move, by its UCI text."""
    counts = {}
    for move in board.legal_moves:
        board.push(move)
        counts[move.uci()] = count_paths(board, depth - 1)
        board.pop()
    return counts
