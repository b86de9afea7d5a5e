from engine.board import Board

TERM_SIZES: dict[str, int]
TERM_WEIGHTS: list[tuple[int, int]]

def term_counts(board: Board) -> tuple[list[int], list[int], float, float]: ...
