"""Solves every ending of three and four pieces, and writes the blocks that engine/eval/endgames/_bitbases.pyx reads.

python -m tools.generate.bitbases [FILE]
"""

import sys
from collections.abc import Iterable
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
from chess import BLACK, COLORS, PAWN, WHITE, Piece, square_file, square_rank
from numpy.typing import NDArray

from engine.eval.endgames.bitbase_file import DEFAULT_PATH, Key, encode_bitbases
from tools.generate.retrograde import Ending, Table, legal, piece_code, solve, wins

WINS, PLIES, MOVES_TO_QUEEN = range(3)  # the kinds of block
PIECES = (*map(Piece.from_symbol, "PpNnBbRrQq"), None)
ENDINGS = [pair for pair in combinations_with_replacement(PIECES, 2) if any(one and one.color for one in pair)]
PAWN_ANCHORS = [square for square in range(8, 56) if square_file(square) < 4]
PIECE_ANCHORS = [square for square in range(32) if square_rank(square) <= square_file(square) < 4]


def unpacked(table: Table) -> NDArray[np.uint8]:
    """With a last axis for Black's king in place of the bits."""
    return np.unpackbits(table.astype("<u8")[..., np.newaxis].view(np.uint8), axis=-1, bitorder="little")


def plies_to_win(steps: Iterable[Table]) -> NDArray[np.uint8]:
    """For each position, the first of these growing tables that holds it; 0 if none does."""
    tables = list(steps)
    return sum((unpacked(tables[-1] & ~table) for table in tables[1:]), unpacked(tables[-1]))


def smoothed(plies: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The engine never reads a position that is not won. Repeating the value before it makes the block far smaller."""
    flat = plies.ravel()
    return flat[np.maximum.accumulate(np.where(flat, np.arange(flat.size), 0))]


def filled(won: Table, possible: Table) -> Table:
    """Nor does it read an illegal position. Those are marked as won wherever most positions of the word are."""
    mostly_won = 2 * unpacked(won).sum(-1, np.uint8) > unpacked(possible).sum(-1, np.uint8)
    return np.where(mostly_won, won | ~possible, won).astype("<u8")


def blocks_of(ending: Ending) -> dict[Key, bytes]:
    anchors = PAWN_ANCHORS if ending[0] and ending[0].piece_type == PAWN else PIECE_ANCHORS
    plies = plies_to_win(known[WHITE][anchors] for known in solve(ending, to_zeroing=True))
    won = np.stack([filled(wins(ending)[turn][anchors], legal(ending, turn)[anchors]) for turn in COLORS], 2)
    smoothed_plies = np.array([smoothed(block.transpose(2, 0, 1)) for block in plies])
    tables: dict[int, NDArray[np.generic]] = {WINS: won, PLIES: smoothed_plies}
    if ending == (Piece(PAWN, WHITE), None):
        steps = (np.concatenate([known[WHITE], known[BLACK]], 1)[anchors] for known in solve(ending))
        tables[MOVES_TO_QUEEN] = (plies_to_win(steps) + 1) // 2
    return {
        (piece_code(ending[0]), piece_code(ending[1]), square, kind): block.tobytes()
        for kind, table in tables.items()
        for square, block in zip(anchors, table, strict=True)
        if block.any()
    }


if __name__ == "__main__":
    # Backward, so that the endings that promotions lead to are solved first.
    blocks = {key: block for ending in ENDINGS[::-1] for key, block in blocks_of(ending).items()}
    Path(sys.argv[1] if sys.argv[1:] else DEFAULT_PATH).write_bytes(encode_bitbases(blocks))
