"""Scores and moves as people read them."""

from collections.abc import Iterable

import chess
from chess.engine import Score

from engine.threads.scores import PROVEN_CENTIPAWNS, TABLEBASE_CENTIPAWNS

CENTIPAWNS = 100


def pawns(centipawns: float) -> str:
    """`+0.35`, `-1.20`, and `0.00` without a sign."""
    rounded = round(centipawns)
    return f"{rounded / CENTIPAWNS:+.2f}" if rounded else "0.00"


def is_tablebase_win(score: Score) -> bool:
    """For either side. The engine gives it as a number that no evaluation reaches, less its distance."""
    return PROVEN_CENTIPAWNS <= abs(score.score() or 0) < TABLEBASE_CENTIPAWNS


def score_text(score: Score) -> str:
    """Pawns; `#3` and `#-3` for mates, and `#` for one on the board; `+win` and `-win` by the tablebases."""
    mate = score.mate()
    if is_tablebase_win(score):
        return "+win" if score.score(mate_score=0) > 0 else "-win"
    if mate is None:
        return pawns(score.score(mate_score=0))
    return f"#{mate}" if mate else "#"


def score_json(score: Score) -> dict[str, int | None]:
    return {"cp": score.score(), "mate": score.mate()}


def move_number(board: chess.Board) -> str:
    """`15.` when White is to move, `15...` when Black is."""
    return f"{board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'}"


def numbered_san(board: chess.Board, move: chess.Move) -> str:
    return f"{move_number(board)} {board.san(move)}"


def numbered_line(board: chess.Board, moves: Iterable[chess.Move]) -> str:
    """Such as `2... Nc6 3. Bb5`. python-chess 1.11 leaves out the first space, and 2 does not."""
    return board.variation_san(moves).replace("... ", "...").replace("...", "... ")


def san_line(board: chess.Board, moves: Iterable[chess.Move]) -> list[str]:
    board = board.copy(stack=False)
    return [board.san_and_push(move) for move in moves]
