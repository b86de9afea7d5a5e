import numpy as np
from numpy.typing import NDArray

from engine.board import Board
from zermelo.training.datagen._teachers import Teacher
from zermelo.training.datagen.stockfish_file import StockfishFile

class StockfishNetwork(Teacher):
    @property
    def name(self) -> str: ...
    def __init__(self, file: StockfishFile, kernel: str | None = None) -> None: ...
    def outputs(self, board: Board) -> tuple[int, int]: ...

def decode_leb128(data: NDArray[np.uint8], numbers: NDArray[np.int32]) -> bool: ...
