"""Positions on their way through a first layer, the teacher's or the student's.

Few inputs are set, yet a graphics card multiplies whole matrices faster than it gathers their rows. So the halves of
the positions are sorted by king bucket, and each bucket is one matrix product. Threat inputs are too many for
that, so their rows are gathered.
"""

from functools import cache
from itertools import accumulate, groupby

import torch
from torch import Tensor

from engine.eval.nnue.file import INPUTS, KING_SQUARES
from tools.gpu.kernels import Kernels

BUCKET_FOR_EACH_SQUARE = bytes(range(KING_SQUARES))
# Every half has just one of these inputs, so their rows can carry the biases.
OWN_KING = slice(10 * 64, 11 * 64)


@cache
def _kings_order(king_buckets: bytes, device: str) -> tuple[list[int], Tensor, Tensor]:
    """The king's squares, sorted by bucket. Then, on the device, each square's place among them, and all places."""
    squares = sorted(range(KING_SQUARES), key=king_buckets.__getitem__)
    places = torch.tensor([*map(squares.index, range(KING_SQUARES))], dtype=torch.uint8, device=device)
    return squares, places, places.sort().values


class Batch:
    def __init__(self, kernels: Kernels, boards: Tensor, king_buckets: bytes) -> None:
        """The layer may have these king buckets, or one for each square."""
        self.kernels, self.boards, self.size = kernels, boards, len(boards)
        kings, self.buckets = (kernels.empty(sides * self.size, kind=torch.int64) for sides in (2, 1))
        kernels.run("find_buckets", self.size, boards, kings, self.buckets)
        self._squares, places, all_places = _kings_order(king_buckets, kernels.device)
        in_order, self._halves = places[kings].sort()
        self._bounds: list[int] = [0, *torch.searchsorted(in_order, all_places, right=True).tolist()]
        self._inputs = kernels.empty(2 * self.size, INPUTS)
        kernels.run("set_inputs", 2 * self.size, self._halves, boards, self._inputs)

    def sums(self, weights: Tensor, king_buckets: bytes) -> Tensor:
        """The accumulators, given [king bucket][input][sum]."""
        sums = self.kernels.empty(2 * self.size, weights.shape[2])
        for bucket, rows in self._rows(king_buckets):
            torch.mm(self._inputs[rows], weights[bucket], out=sums[rows])
        return sums

    def threat_sums(self, weights: Tensor) -> Tensor:
        """What the threat inputs add to the first sums of those accumulators, given [input][sum]."""
        if not weights.numel():
            return weights[0].expand(len(self._halves), 0)
        counts = torch.empty_like(self._halves)
        self.kernels.run("count_threat_inputs", len(counts), self._halves, self.boards, counts)
        starts, inputs = counts.cumsum(0) - counts, counts.new_empty(int(counts.sum()))
        self.kernels.run("list_threat_inputs", len(counts), self._halves, self.boards, starts, inputs)
        return torch.nn.functional.embedding_bag(inputs, weights, starts, mode="sum")

    def products(self, sums: Tensor) -> Tensor:
        """For each position, the pairwise products of the side to move and then of the other."""
        products = self.kernels.empty(self.size, sums.shape[1])
        self.kernels.run("multiply_pairs", len(sums), self._halves, sums.shape[1] // 16, sums, products)
        return products

    def gradient(self, sums: Tensor, by_products: Tensor, cost: float, king_buckets: bytes) -> Tensor:
        """The gradient by the weights behind `sums`, which become their own. Each product adds `cost` to the loss."""
        self.kernels.run("differentiate_pairs", len(sums), self._halves, sums.shape[1] // 16, sums, by_products, cost)
        gradient = sums.new_zeros(max(king_buckets) + 1, INPUTS, sums.shape[1])
        for bucket, rows in self._rows(king_buckets):
            torch.mm(self._inputs[rows].T, sums[rows], out=gradient[bucket])
        return gradient

    def in_own_bucket(self, numbers: Tensor, count: int) -> Tensor:
        """Each row has `count` numbers for every output bucket. Keep those of its position's."""
        chosen = self.buckets.view(-1, 1, 1).expand(-1, 1, count)
        return numbers.view(self.size, -1, count).gather(1, chosen).squeeze(1)

    def _rows(self, king_buckets: bytes) -> list[tuple[int, slice]]:
        runs = [(bucket, len(list(squares))) for bucket, squares in groupby(self._squares, king_buckets.__getitem__)]
        bounds = [self._bounds[place] for place in accumulate((length for _, length in runs), initial=0)]
        found = zip(runs, bounds, bounds[1:], strict=False)
        return [(bucket, slice(first, end)) for (bucket, _), first, end in found if first < end]
