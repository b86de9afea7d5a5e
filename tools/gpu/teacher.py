"""A network of Stockfish's, labelling whole batches as `_stockfish_network.pyx` labels one position."""

import torch
from torch import Tensor

from engine.eval.nnue.file import FIRST_HIDDEN, INPUTS, KING_SQUARES, OUTPUT_BUCKETS, SECOND_HIDDEN
from tools.gpu.batch import BUCKET_FOR_EACH_SQUARE, OWN_KING, Batch
from tools.gpu.kernels import Kernels
from zermelo.training.datagen._stockfish_network import (
    ACTIVATED,
    ACTIVATION_ONE,
    CENTIPAWNS,
    DIRECT_ONE,
    DISAGREEMENT_THAT_VOIDS,
    MATERIAL_THAT_DOUBLES,
    OUTPUT_DIVISOR,
    PIECE_VALUES,
    WEIGHT_BITS,
)
from zermelo.training.datagen.stockfish_file import StockfishFile
from zermelo.training.nnue._sparse import PRODUCT_ONE

WEIGHT_ONE = 1 << WEIGHT_BITS


class Teacher:
    def __init__(self, kernels: Kernels, file: StockfishFile) -> None:
        rows = kernels.tensor(file.inputs, kernels.real)
        self._inputs = rows[:-1].view(KING_SQUARES, INPUTS, -1)
        self._inputs[:, OWN_KING] += rows[-1]
        first_hidden = file.first_hidden.transpose(1, 3, 0, 2).reshape(-1, OUTPUT_BUCKETS * FIRST_HIDDEN)
        self._first_hidden = kernels.tensor(first_hidden, kernels.real) / WEIGHT_ONE
        self._second_weights = kernels.tensor(file.second_weights.reshape(-1, 2 * FIRST_HIDDEN).T)
        self._material = kernels.tensor(file.material, torch.int32)
        self._first_biases, self._second_biases, self._output_weights, self._output_biases = map(
            kernels.tensor, (file.first_biases, file.second_biases, file.output_weights, file.output_biases)
        )
        self._piece_values = torch.tensor(PIECE_VALUES, dtype=torch.float32, device=kernels.device)

    def labels(self, batch: Batch) -> Tensor:
        """Centipawns for the side to move. On a graphics card the first hidden sums keep 11 bits."""
        material = batch.kernels.empty(batch.size, kind=torch.float32)
        pieces = batch.kernels.empty(batch.size, len(PIECE_VALUES), kind=torch.float32)
        batch.kernels.run("count_material", batch.size, batch.boards, self._material, material, pieces)
        material, positional = material / (2 * OUTPUT_DIVISOR), self._positional(batch) / OUTPUT_DIVISOR
        trust = (1 - (material - positional).abs() / DISAGREEMENT_THAT_VOIDS).clamp(min=0)
        return (material + positional) * trust * (1 + pieces @ self._piece_values / MATERIAL_THAT_DOUBLES) * CENTIPAWNS

    def _positional(self, batch: Batch) -> Tensor:
        products = batch.products(batch.sums(self._inputs, BUCKET_FOR_EACH_SQUARE))
        sums = batch.in_own_bucket(products @ self._first_hidden, FIRST_HIDDEN).float() * PRODUCT_ONE
        sums = sums + self._first_biases[batch.buckets] / WEIGHT_ONE
        activated, direct = sums[:, :ACTIVATED], sums[:, ACTIVATED]
        first = _activation(torch.cat([activated.square() / PRODUCT_ONE, activated, torch.zeros_like(sums[:, :2])], 1))
        second = batch.in_own_bucket(first @ self._second_weights, SECOND_HIDDEN) + self._second_biases[batch.buckets]
        output = (_activation(second / WEIGHT_ONE) * self._output_weights[batch.buckets]).sum(1)
        return output + self._output_biases[batch.buckets] + direct * (DIRECT_ONE / ACTIVATION_ONE)


def _activation(sums: Tensor) -> Tensor:
    return sums.floor().clamp(0, ACTIVATION_ONE)
