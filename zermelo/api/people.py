"""What a person would play."""

import numbers
import os

import chess

from engine.human.file import HIGHEST_RATING
from engine.human.loading import load_model
from zermelo.api._convert import chess_move, core_board
from zermelo.api.functions import kernel


def human_moves(board: chess.Board, elo: float, *, model: str | os.PathLike[str] = "") -> dict[chess.Move, float]:
    """The chance that a person with this Lichess rapid rating plays each legal move, likeliest first.

    The board's last moves count, so give it with its move stack where there is one. `model` is a file that `zermelo
    train human` made. Raises ValueError for a position that cannot be searched, and for what is no rating or no model.
    """
    if isinstance(elo, bool) or not isinstance(elo, numbers.Real):
        raise TypeError(f"elo is a number, not {type(elo).__name__}")
    if not 0 < elo <= HIGHEST_RATING:
        raise ValueError(f"elo is a rating from 1 to {HIGHEST_RATING}, not {elo}")
    position = core_board(board, for_people=True)
    chances = load_model(os.fspath(model), kernel()).chances(position, elo)
    return {chess_move(move, position.chess960): chance for move, chance in chances.items()}
