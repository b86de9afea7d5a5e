import numpy as np
from numpy.typing import NDArray

from zermelo.training.nnue.head import Floats
from zermelo.training.optimiser import Optimiser

def take_step(
    optimiser: Optimiser,
    buckets: int,
    weights: Floats,
    gradient: Floats,
    moments: Floats,
    shared_moments: Floats,
    integers: NDArray[np.int16] | None = None,
) -> None: ...
