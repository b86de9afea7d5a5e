from array import array

import numpy as np
from numpy.typing import NDArray

from engine._eval import Evaluator
from engine.board import Board

_Floats = NDArray[np.float32]
_Inputs = NDArray[np.uint16]

def gather(table: _Floats, inputs: _Inputs, sums: _Floats) -> _Floats: ...
def scatter(table: _Floats, inputs: _Inputs, sums: _Floats) -> _Floats: ...
def adam_step(
    weights: _Floats, gradient: _Floats, mean: _Floats, square: _Floats, step: int, rate: float, decay: float
) -> None: ...
def describe(
    evaluator: Evaluator, examples: list[tuple[Board, array[int], int, int]]
) -> tuple[_Inputs, _Inputs, NDArray[np.intp], NDArray[np.intp]]: ...
