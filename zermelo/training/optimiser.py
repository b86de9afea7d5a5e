"""AdamW's settings, and how they change over a run. `_adam.take_step` applies them."""

import math
from typing import NamedTuple, Self

LAST_RATE_SHARE = 0.005


class Optimiser(NamedTuple):
    rate: float
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-4  # gradients are sums over a batch, not means
    decay: float = 0.01
    pull: float = 0.1  # of each bucket's weights toward their mean
    limit: float = 1.98  # so that a hidden weight fits in 8 bits, and an accumulator in 16
    multiple: float = 1  # what the engine's integers for the weights are multiples of

    def at(self, step: int, warm_up: int, decay: float) -> Self:
        """For a step counted from 0: a linear warm-up, a `decay` and Adam's bias correction, in the rate."""
        correction = math.sqrt(1 - self.beta2 ** (step + 1)) / (1 - self.beta1 ** (step + 1))
        return self._replace(rate=self.rate * min(1, (step + 1) / warm_up) * decay * correction)


def cosine_decay(progress: float) -> float:
    return LAST_RATE_SHARE + (1 - LAST_RATE_SHARE) * (1 + math.cos(math.pi * progress)) / 2
