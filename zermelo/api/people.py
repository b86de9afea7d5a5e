"""What a person would play."""

import numbers
import os
import random
from collections.abc import Iterable, Iterator

import chess

from engine.eval.nnue.loading import load_network
from engine.human.calibration import calibrated_chances
from engine.human.file import HIGHEST_RATING
from engine.human.loading import load_model
from engine.human.resignation import resignation_chance
from engine.threads.pool import ThreadPool
from zermelo.api._convert import chess_move, core_board
from zermelo.api.functions import kernel


def human_moves(board: chess.Board, elo: float, *, model: str | os.PathLike[str] = "") -> dict[chess.Move, float]:
    """The chance that a person with this Lichess rapid rating plays each legal move, likeliest first.

    The board's last moves count, so give it with its move stack where there is one. `model` is a file that `zermelo
    train human` made. Raises ValueError for a position that cannot be searched, and for what is no rating or no model.
    """
    return next(human_moves_many([board], elo, model=model))


def human_moves_many(
    boards: Iterable[chess.Board], elo: float, *, model: str | os.PathLike[str] = ""
) -> Iterator[dict[chess.Move, float]]:
    """What `human_moves` gives for each board, in order. A board is read only when its result is asked for."""
    if isinstance(boards, chess.BaseBoard):
        raise TypeError("human_moves_many takes many boards: for one, use human_moves")
    if isinstance(elo, bool) or not isinstance(elo, numbers.Real):
        raise TypeError(f"elo is a number, not {type(elo).__name__}")
    if not 0 < elo <= HIGHEST_RATING:
        raise ValueError(f"elo is a rating from 1 to {HIGHEST_RATING}, not {elo}")
    people, pool = load_model(os.fspath(model), kernel()), _small_pool()

    def chances_in(board: chess.Board) -> dict[chess.Move, float]:
        position = core_board(board, for_people=True)
        chances = calibrated_chances(people, position, float(elo), pool)
        return {chess_move(move, position.chess960): chance for move, chance in chances.items()}

    return map(chances_in, boards)


def level_resigns(board: chess.Board, elo: int) -> bool:
    """Whether the level of this rating, which is to move, resigns instead. Give the board with its move stack.

    Ask once before each of its moves. The same game and rating always get the same answer.
    """
    position = core_board(board, for_people=True)
    return random.Random(f"{board.fen()} {elo}").random() < resignation_chance(position, elo, _small_pool())


def _small_pool() -> ThreadPool:
    return ThreadPool(load_network("", kernel()), megabytes=1)
