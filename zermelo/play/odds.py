"""Games in which the stronger side starts without a piece."""

import chess

from engine.errors import InputError, quoted

# White's squares. By custom it is the queen's rook or knight that goes.
ODDS = {"queen": chess.D1, "rook": chess.A1, "knight": chess.B1}


def at_odds(piece: str, giver: chess.Color) -> chess.Board:
    square = ODDS.get(piece.strip().lower())
    if square is None:
        raise InputError(f"the odds are queen, rook or knight, not {quoted(piece)}")
    board = chess.Board()
    board.remove_piece_at(square if giver == chess.WHITE else chess.square_mirror(square))
    board.castling_rights = board.clean_castling_rights()
    return board
