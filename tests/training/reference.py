"""The network in plain numpy, from the manual's description."""

import itertools

import chess
import numpy as np

from tests.training.boards import board_of


def flip_of(board, colour):
    return (0 if colour else 56) ^ (7 if chess.square_file(board.king(colour)) > 3 else 0)


def threat_inputs_of(board, colour):
    flip = flip_of(board, colour)
    pieces = {
        square: (piece.piece_type - 1, int(piece.color != colour))
        for square, piece in board.piece_map().items()
        if piece.piece_type != chess.KING
    }
    threats = {
        (((5 * kind + pieces[target][0]) * 2 + theirs) * 2 + pieces[target][1]) * 64 + (target ^ flip)
        for square, (kind, theirs) in pieces.items()
        for target in board.attacks(square)
        if target in pieces
    }
    pawns = sorted(
        12 * chess.square_file(square ^ flip) + 2 * (chess.square_rank(square ^ flip) - 1) + theirs
        for square, (kind, theirs) in pieces.items()
        if kind == 0
    )
    pairs = [(one, other) for one, other in itertools.combinations(pawns, 2) if other // 12 - one // 12 <= 1]
    return [*threats, *(6400 + 23 * one + other - one - 1 for one, other in pairs)]


def inputs_of(board, colour, king_buckets):
    king, flip = board.king(colour), flip_of(board, colour)
    bucket = king_buckets[chess.square_rank(king ^ flip) * 4 + chess.square_file(king ^ flip)]
    return [
        bucket * 768 + (2 * (piece.piece_type - 1) + (piece.color != colour)) * 64 + (square ^ flip)
        for square, piece in board.piece_map().items()
    ]


class PlainNetwork:
    """Which sums are clipped, and what the products lose by rounding, stay as they are for the first weights."""

    def __init__(self, model, records):
        self.inputs, self.hidden, self.heads, self.threats = (
            part.astype(float) for part in (model.inputs, model.hidden, model.heads, model.threats)
        )
        boards = [board_of(record) for record in records]
        self.buckets = [(board.occupied.bit_count() - 1) // 4 for board in boards]
        self.rows = [
            [[*inputs_of(board, colour, model.king_buckets), -1] for colour in (chess.WHITE, chess.BLACK)]
            for board in boards
        ]
        self.threat_rows = [
            [threat_inputs_of(board, colour) for colour in (chess.WHITE, chess.BLACK)] for board in boards
        ]
        self.integers = np.rint(self.sums()).clip(0, 254)
        self.rounding = self.integers.prod(axis=2) % 512

    def sums(self):
        sums = np.array([[self.inputs[rows].sum(axis=0) for rows in sides] for sides in self.rows])
        threats = np.array([[self.threats[rows].sum(axis=0) for rows in sides] for sides in self.threat_rows])
        sums[..., : threats.shape[-1]] += threats
        return sums * 254

    def outputs(self):
        active = np.where(self.integers % 254 == 0, self.integers, self.sums())
        products = (active.prod(axis=2) - self.rounding) / 65536
        heads = self.heads[self.buckets]
        first_biases, weights, biases, output_weights, output_bias, _ = np.split(heads, [16, 1040, 1072, 1104, 1105], 1)
        sums = np.einsum("nsp,nspo->no", products, self.hidden[self.buckets]) + first_biases
        first = np.hstack([sums.clip(0, 1), np.minimum(sums**2, 1)])
        second = (np.einsum("ni,nio->no", first, weights.reshape(-1, 32, 32)) + biases).clip(0, 1)
        return (second * output_weights).sum(axis=1) + output_bias[:, 0] + sums[:, 0]
