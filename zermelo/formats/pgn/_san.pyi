from collections.abc import Iterable

from engine.board import Board

def play_words(board: Board, words: Iterable[str]) -> list[int] | None: ...
