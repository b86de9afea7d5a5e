import chess


def board_of(record):
    """A record as python-chess's board, decoded from the format's description alone."""
    board = chess.Board(None)
    for index, square in enumerate(chess.SquareSet(int(record["occupied"]))):
        kind, colour = divmod(int(record["pieces"][index // 2]) >> 4 * (index % 2) & 15, 2)
        board.set_piece_at(square, chess.Piece.from_symbol(("PNBRQK", "pnbrqk")[colour][kind]))
    return board
