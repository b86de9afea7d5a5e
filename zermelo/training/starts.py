"""Positions from people's games, for training games to begin from."""

import array
from collections.abc import Callable, Iterable
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from zermelo.formats.pgn import read_games
from zermelo.formats.records import Skipped

Starts = NDArray[np.uint64]  # a row for each position, with the columns that set_ups.pxd names

COLUMNS = 10
NO_STARTS: Starts = np.empty((0, COLUMNS), np.uint64)
FIRST_PLY = 6
EVERY = 3  # plies; an odd number, so that both sides are to move
MOST_STARTS = 4_000_000  # after so many, the rest of the games are not read


def read_starts(paths: Iterable[Path], warn: Callable[[str], None]) -> Starts:
    numbers = array.array("Q")
    for record in (record for path in paths for record in read_games(path)):
        if isinstance(record, Skipped):
            warn(str(record))
            continue
        board = record.game.board()
        for ply, move in enumerate(record.game.mainline_moves()):
            # A position in which a move was played has one to play.
            if move and ply >= FIRST_PLY and (ply + record.number) % EVERY == 0 and not board.was_into_check():
                numbers.extend(_columns(board))
            board.push(move)
        if len(numbers) >= MOST_STARTS * COLUMNS:
            warn(f"{record.place}: {MOST_STARTS:,} starting positions are enough; the later games are not read")
            break
    if not numbers:
        raise InputError(f"the games give no positions to start from: none is longer than {FIRST_PLY + EVERY} plies")
    return np.frombuffer(numbers, np.uint64).reshape(-1, COLUMNS)


def _columns(board: chess.Board) -> tuple[int, ...]:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    colours = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    return *kinds, *colours, board.clean_castling_rights(), int(board.turn == chess.BLACK)
