from engine._eval import Evaluator
from zermelo.training.datagen._teachers import Teacher
from zermelo.training.datagen.starts import Starts

MAX_LINES: int

def random_starts(count: int, seed: int) -> Starts: ...

class Games:
    def __init__(
        self, seed: int, proposer: Evaluator, teacher: Teacher, lines: int, starts: Starts, records: bytearray
    ) -> None: ...
    def fill(self) -> None: ...
