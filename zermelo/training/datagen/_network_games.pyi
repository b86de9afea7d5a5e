from engine._eval import Evaluator
from zermelo.training.datagen._games import Games
from zermelo.training.datagen._stockfish_network import StockfishNetwork
from zermelo.training.datagen.starts import Starts

class NetworkGames(Games):
    def __init__(
        self, seed: int, evaluator: Evaluator, starts: Starts, records: bytearray, teacher: StockfishNetwork, /
    ) -> None: ...
    def fill(self) -> None: ...
