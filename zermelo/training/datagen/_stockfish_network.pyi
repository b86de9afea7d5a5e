import numpy as np
from numpy.typing import NDArray

from engine.board import Board
from zermelo.training.datagen._teachers import Teacher
from zermelo.training.datagen.stockfish_file import StockfishFile

ACTIVATION_ONE: int
WEIGHT_BITS: int
OUTPUT_DIVISOR: int
DIRECT_ONE: int
ACTIVATED: int
DISAGREEMENT_THAT_VOIDS: int
MATERIAL_THAT_DOUBLES: int
PIECE_VALUES: tuple[int, ...]
CENTIPAWNS: float

class StockfishNetwork(Teacher):
    @property
    def name(self) -> str: ...
    def __init__(self, file: StockfishFile, kernel: str | None = None) -> None: ...
    def outputs(self, board: Board) -> tuple[int, int]: ...

def decode_leb128(data: NDArray[np.uint8], numbers: NDArray[np.int32]) -> bool: ...
