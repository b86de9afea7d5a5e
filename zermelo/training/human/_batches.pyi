from array import array

import numpy as np
from numpy.typing import NDArray

from engine._eval import Evaluator
from engine.board import Board

_Floats = NDArray[np.float32]
_Indices = NDArray[np.uint16]

def gather(table: _Floats, indices: _Indices, sums: _Floats) -> _Floats: ...
def scatter(table: _Floats, indices: _Indices, sums: _Floats) -> _Floats: ...
def features_of(
    evaluator: Evaluator, examples: list[tuple[Board, array[int], int, int]]
) -> tuple[_Indices, _Indices, NDArray[np.intp], NDArray[np.intp]]: ...
