from engine._eval import Evaluator
from zermelo.training.datagen._games import Games
from zermelo.training.datagen.starts import Starts

class UciGames(Games):
    def __init__(
        self, seed: int, evaluator: Evaluator, starts: Starts, records: bytearray, count: int, go: bytes, lines: int, /
    ) -> None: ...
    def requests(self) -> list[bytes]: ...
    def absorb(self, said: bytes) -> None: ...
