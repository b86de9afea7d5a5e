"""Positions from people's games, for training games to begin from."""

import array
import logging
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.pgn.main_line import main_line
from zermelo.formats.records import at_least_one, usable
from zermelo.formats.text import name_of

Starts = NDArray[np.uint64]  # a row for each position, with the columns that set_ups.pxd names

COLUMNS = 10
NO_STARTS: Starts = np.empty((0, COLUMNS), np.uint64)
FIRST_PLY = 6
EVERY = 3  # plies; an odd number, so that both sides are to move
MOST_STARTS = 4_000_000  # after so many, the rest of the games are not read


def read_starts(paths: Iterable[Path], encoding: str | None = None) -> Starts:
    numbers = array.array("Q")
    files = (
        at_least_one(map(main_line, read_game_texts(path, encoding=encoding)), name_of(path), "games") for path in paths
    )
    for count, line in enumerate(usable(chain.from_iterable(files)), start=1):
        board = line.board()
        for ply, move in enumerate(line.moves):
            # A position in which a move was played has one to play.
            if ply >= FIRST_PLY and (ply + count) % EVERY == 0:
                numbers.extend((*board.bitboards, board.castling_rooks, not board.white_to_move))
            board.push(move)
        if len(numbers) >= MOST_STARTS * COLUMNS:
            logging.getLogger(__name__).warning(f"{count:,} games gave enough starts; the rest are not read")
            break
    if not numbers:
        raise InputError(f"the games give no positions to start from: none is longer than {FIRST_PLY + EVERY} plies")
    return np.frombuffer(numbers, np.uint64).reshape(-1, COLUMNS)
