from engine._eval import Evaluator
from zermelo.training.datagen.starts import Starts

MAX_LINES: int

class Games:
    @property
    def filled(self) -> int: ...
    def __init__(self, seed: int, evaluator: Evaluator, starts: Starts, records: bytearray) -> None: ...
