"""Solves the endings that the engine knows exactly, and writes them as engine/eval/endgames/bitbases.pxd lays them out.

python -m tools.generate.bitbases [FILE]
"""

import sys
from pathlib import Path

import numpy as np
from chess import BLACK, WHITE, Piece

from engine.eval.endgames.bitbase_file import DEFAULT_PATH
from tools.generate.retrograde import BITS, KING_AXIS, solve, wins

ENDINGS = ("pQ", "pR", "pP", "Pn", "PB", "qQ", "nR", "bR")  # the anchor first, and White's pieces in capitals
QUEENSIDE = np.arange(64).reshape(8, 8)[:, :4]
PAWN_SQUARES, QUARTER = QUEENSIDE[1:7].ravel(), QUEENSIDE[:4].ravel()


def king_and_pawn() -> bytes:
    moves = np.zeros((64, 2, 64, 64), np.uint8)
    for count, known in enumerate(solve((Piece.from_symbol("P"), None))):
        won = np.concatenate([known[WHITE], known[BLACK]], 1)[..., np.newaxis] & BITS != 0
        moves[won & (moves == 0)] = count
    return moves[PAWN_SQUARES].tobytes()


def bitbase(symbols: str) -> bytes:
    known = wins(tuple(map(Piece.from_symbol, symbols)))
    table = np.stack([known[turn].swapaxes(1, KING_AXIS) for turn in (WHITE, BLACK)], 1)
    return table[PAWN_SQUARES if symbols[0] in "Pp" else QUARTER].tobytes()


if __name__ == "__main__":
    tables = [king_and_pawn(), *map(bitbase, ENDINGS)]
    Path(sys.argv[1] if sys.argv[1:] else DEFAULT_PATH).write_bytes(b"".join(tables))
