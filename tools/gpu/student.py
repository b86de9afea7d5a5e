"""Our own network in PyTorch. Forward, its wide layers have the very integers that the engine will have."""

import dataclasses
import math

import numpy as np
import torch
from torch import Tensor

from engine.eval.nnue.file import FIRST_HIDDEN, INPUTS, OUTPUT_BUCKETS, SECOND_HIDDEN, THREAT_INPUTS
from tools.gpu.batch import OWN_KING, Batch
from tools.gpu.kernels import Kernels
from zermelo.training.loss import LABEL_SCALE, WIDE_FACTOR, WIDE_SHARE
from zermelo.training.nnue.head import SHAPES, Floats
from zermelo.training.nnue.model import BYTE_LIMIT, HIDDEN_SCALE, INPUT_SCALE, Model
from zermelo.training.nnue.sparsity import Activity
from zermelo.training.optimiser import Optimiser

# Gradients are multiplied by this, to lie in the range of 16-bit floats.
LOSS_SCALE = 16
LIMIT = Optimiser(0).limit


class Factorised:
    """Weights in buckets, each the sum of its own part and one that all share. So a rare one learns from the rest."""

    def __init__(self, kernels: Kernels, weights: Floats, limit: float) -> None:
        self.shared = kernels.tensor(weights.mean(axis=0)).requires_grad_()
        self.own = kernels.tensor(weights - weights.mean(axis=0)).requires_grad_()
        self.limit = limit

    def weights(self) -> Tensor:
        """Their sum, which is first brought back within the limit."""
        with torch.no_grad():
            self.own.clamp_(-self.limit - self.shared, self.limit - self.shared)
            return self.own + self.shared

    def give_gradient(self, gradient: Tensor) -> None:
        self.own.grad = gradient.float().nan_to_num_(0, 0, 0)
        self.shared.grad = self.own.grad.sum(0)


class Student:
    def __init__(self, kernels: Kernels, model: Model) -> None:
        self._start, self._step, self._real = model, model.weight_step or 1, kernels.real
        self.king_buckets = model.king_buckets
        inputs = model.inputs.reshape(-1, model.width)
        limit = BYTE_LIMIT * model.weight_step or LIMIT
        self.inputs = Factorised(kernels, inputs[:-1].reshape(-1, INPUTS, model.width), limit)
        self.biases = Factorised(kernels, inputs[-1:], LIMIT)
        self.hidden = Factorised(kernels, model.hidden.reshape(OUTPUT_BUCKETS, -1, FIRST_HIDDEN), LIMIT)
        self.heads = Factorised(kernels, model.heads, LIMIT)
        self.threats = Factorised(kernels, model.threats.reshape(1, THREAT_INPUTS, model.threat_width), BYTE_LIMIT)
        self.layers = self.inputs, self.biases, self.hidden, self.heads, self.threats

    def model(self) -> Model:
        inputs, biases, hidden, heads, threats = (layer.weights().cpu().numpy() for layer in self.layers)
        inputs = np.concatenate([*inputs, biases]).reshape(self._start.inputs.shape)
        hidden, threats = hidden.reshape(self._start.hidden.shape), threats.reshape(self._start.threats.shape)
        return dataclasses.replace(self._start, inputs=inputs, hidden=hidden, heads=heads, threats=threats)

    def learn(self, batch: Batch, labels: Tensor, product_cost: float = 0) -> tuple[Tensor, Tensor]:
        """Give each layer the gradient of the summed loss. Returns the scores in centipawns, and the mean loss."""
        hidden = ((self.hidden.weights() * HIDDEN_SCALE).round() / HIDDEN_SCALE).to(self._real).requires_grad_()
        heads = self.heads.weights().requires_grad_()

        sums, threats, threat_sums = self._accumulators(batch)
        products = batch.products(sums).requires_grad_()
        first_sums = batch.in_own_bucket(products @ hidden.transpose(0, 1).flatten(1), FIRST_HIDDEN).float()
        outputs = _head_outputs(batch, heads, first_sums)
        loss = (_squash(outputs) - _squash(labels / LABEL_SCALE)).square().sum()

        by_products, by_hidden, by_heads = torch.autograd.grad(loss * LOSS_SCALE, [products, hidden, heads])
        by_inputs = batch.gradient(sums, by_products, float(product_cost * LOSS_SCALE), self.king_buckets)
        by_biases = by_inputs[:, OWN_KING].float().sum((0, 1))[None]
        (by_threats,) = torch.autograd.grad(threat_sums, threats, self._seeing_threats(sums).float())
        gradients = by_inputs, by_biases, by_hidden.contiguous(), by_heads, by_threats
        for layer, gradient in zip(self.layers, gradients, strict=True):
            layer.give_gradient(gradient)
        return outputs.detach() * LABEL_SCALE, loss.detach() / batch.size

    def activity(self, batch: Batch) -> Activity:
        return np.asarray(batch.products(self._accumulators(batch)[0]).view(2 * batch.size, -1).cpu() > 0)

    def _accumulators(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The sums. Then, for the way back, the threats' weights and their share of the sums."""
        inputs = self.inputs.weights().mul_(INPUT_SCALE / self._step).round_().to(self._real).mul_(self._step)
        inputs[:, OWN_KING] += (self.biases.weights() * INPUT_SCALE).round().to(self._real)
        threats = self.threats.weights().mul_(INPUT_SCALE).round_().requires_grad_()
        sums = batch.sums(inputs, self.king_buckets)
        threat_sums = batch.threat_sums(threats[0]).view_as(self._seeing_threats(sums))
        self._seeing_threats(sums).add_(threat_sums.detach())
        return sums, threats, threat_sums

    def _seeing_threats(self, sums: Tensor) -> Tensor:
        return sums.view(len(sums), 2, -1)[:, :, : self._start.threat_width // 2]


def _head_outputs(batch: Batch, heads: Tensor, first_sums: Tensor) -> Tensor:
    """As `Head.forward`."""
    sizes = [math.prod(shape) for shape in SHAPES]
    first_biases, second_weights, *later = heads[:, : sum(sizes)].split(sizes, 1)
    # A product picks each position's numbers: the gradient of an index would add them up one at a time.
    chosen = (batch.buckets[:, None] == torch.arange(OUTPUT_BUCKETS, device=heads.device)).float()
    picked = (chosen @ torch.cat([first_biases, *later], 1)).split([sizes[0], *sizes[2:]], 1)
    first_biases, second_biases, output_weights, output_bias = picked
    sums = first_sums + first_biases
    bounded = sums.clamp(-1, 1)
    first = torch.cat([bounded.relu(), bounded.square()], 1)
    second_weights = second_weights.reshape(OUTPUT_BUCKETS, *SHAPES[1]).transpose(0, 1).flatten(1)
    second = (batch.in_own_bucket(first @ second_weights, SECOND_HIDDEN) + second_biases).clamp(0, 1)
    return (second * output_weights).sum(1) + output_bias[:, 0] + sums[:, 0]


def _squash(outputs: Tensor) -> Tensor:
    """As `loss.squash`."""
    return (1 - WIDE_SHARE) * outputs.sigmoid() + WIDE_SHARE * (outputs / WIDE_FACTOR).sigmoid()
