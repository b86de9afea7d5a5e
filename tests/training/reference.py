"""The network in plain numpy, from the manual's description."""

import chess
import numpy as np

from tests.training.boards import board_of


def inputs_of(board, colour, king_buckets):
    king = board.king(colour)
    flip = (0 if colour else 56) ^ (7 if chess.square_file(king) > 3 else 0)
    bucket = king_buckets[chess.square_rank(king ^ flip) * 4 + chess.square_file(king ^ flip)]
    return [
        bucket * 768 + (2 * (piece.piece_type - 1) + (piece.color != colour)) * 64 + (square ^ flip)
        for square, piece in board.piece_map().items()
    ]


class PlainNetwork:
    """Which sums are clipped, and what the products lose by rounding, stay as they are for the first weights."""

    def __init__(self, model, records):
        self.inputs, self.hidden, self.heads = (
            part.astype(float) for part in (model.inputs, model.hidden, model.heads)
        )
        boards = [board_of(record) for record in records]
        self.buckets = [(board.occupied.bit_count() - 1) // 4 for board in boards]
        self.rows = [
            [[*inputs_of(board, colour, model.king_buckets), -1] for colour in (chess.WHITE, chess.BLACK)]
            for board in boards
        ]
        self.integers = np.rint(self.sums()).clip(0, 254)
        self.rounding = self.integers.prod(axis=2) % 512

    def sums(self):
        return np.array([[self.inputs[rows].sum(axis=0) * 254 for rows in sides] for sides in self.rows])

    def outputs(self):
        active = np.where(self.integers % 254 == 0, self.integers, self.sums())
        products = (active.prod(axis=2) - self.rounding) / 65536
        heads = self.heads[self.buckets]
        first_biases, weights, biases, output_weights, output_bias, _ = np.split(heads, [16, 1040, 1072, 1104, 1105], 1)
        sums = np.einsum("nsp,nspo->no", products, self.hidden[self.buckets]) + first_biases
        first = np.hstack([sums.clip(0, 1), np.minimum(sums**2, 1)])
        second = (np.einsum("ni,nio->no", first, weights.reshape(-1, 32, 32)) + biases).clip(0, 1)
        return (second * output_weights).sum(axis=1) + output_bias[:, 0] + sums[:, 0]
