"""Mating a bare king without tables, from seeded random positions, against another engine's defence."""

import argparse
import random

import chess
import chess.engine

from tools.engines import simple_engine

ENDINGS = ("Q", "R", "BB", "BN")


def random_ending(pieces: str, dice: random.Random) -> chess.Board:
    """White is to move, no piece is attacked, and two bishops stand on different colours."""
    while True:
        board = chess.Board(None)
        squares = dice.sample(range(64), len(pieces) + 2)
        for square, symbol in zip(squares, "kK" + pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        safe = all(chess.square_distance(squares[0], square) > 1 for square in squares[1:])
        if safe and board.is_valid() and not board.is_insufficient_material():
            return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--defender", default="stockfish")
    parser.add_argument("--games", type=int, default=10, help="of each ending")
    parser.add_argument(
        "--nodes", type=int, default=100_000, help="for each of Zermelo's moves; the defender gets a fifth"
    )
    flags = parser.parse_args()
    dice = random.Random(0)
    limits = {
        chess.WHITE: chess.engine.Limit(nodes=flags.nodes),
        chess.BLACK: chess.engine.Limit(nodes=flags.nodes // 5),
    }
    print("| Pieces | Mated | Most moves |\n|---|--:|--:|")
    with simple_engine() as attacker, simple_engine(flags.defender) as defender:
        for pieces in ENDINGS:
            lengths = []
            for game in range(flags.games):
                board = random_ending(pieces, dice)
                while not board.is_game_over() and not board.is_fifty_moves() and not board.is_repetition(3):
                    move = (
                        (attacker if board.turn else defender).play(board, limits[board.turn], game=(pieces, game)).move
                    )
                    assert move is not None
                    board.push(move)
                lengths += [board.fullmove_number] * board.is_checkmate()
            print(f"| K{pieces} v K | {len(lengths)} of {flags.games} | {max(lengths, default='')} |", flush=True)


if __name__ == "__main__":
    main()
