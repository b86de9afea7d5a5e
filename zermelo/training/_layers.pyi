import numpy as np
from numpy.typing import NDArray

from zermelo.training.trainer import Optimiser

TILE_COLUMNS: int
RUN_LENGTH: int
MAX_THREADS: int

def aligned_zeros(*shape: int) -> NDArray[np.float32]: ...

class Learner:
    def __init__(self, weights: NDArray[np.float32], regions: bytes) -> None: ...
    @property
    def gradient(self) -> NDArray[np.float32]: ...
    def forward(self, records: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.int32]]: ...
    def backward(self, slopes: NDArray[np.float32]) -> None: ...

def step_tile(
    learners: list[Learner], tile: int, moments: NDArray[np.float32], rate: float, optimiser: Optimiser
) -> None: ...
