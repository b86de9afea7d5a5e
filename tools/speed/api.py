"""The Python API beside Stockfish behind python-chess's pipe, in positions a second. Run it on an idle machine.

python -m tools.speed.api [--positions N] [--nodes N] [--rounds N]
"""

import statistics
import timeit
from itertools import islice

import typer
from chess.engine import Limit, SimpleEngine

import zermelo
from tools.engines import simple_engine
from zermelo.match.openings import random_openings


def main(positions: int = 1000, nodes: int = 1000, rounds: int = 5) -> None:
    # Without their move stacks, which would only slow the pipe down.
    boards = [start.board().copy(stack=False) for start in islice(random_openings(1, chess960=False), positions)]
    shallow, limit = Limit(depth=1), Limit(nodes=nodes)

    def analyse_all(engine: SimpleEngine, limit: Limit) -> object:
        game = object()
        return [engine.analyse(board, limit, game=game) for board in boards]

    with simple_engine("stockfish") as stockfish, zermelo.Engine() as engine:
        runs = {
            "Stockfish, depth 1": lambda: analyse_all(stockfish, shallow),
            "Engine.analyse, depth 1": lambda: analyse_all(engine, shallow),
            "evaluate": lambda: zermelo.evaluate(boards),
            f"Stockfish, {nodes} nodes": lambda: analyse_all(stockfish, limit),
            f"analyse_many, {nodes} nodes, one job": lambda: list(zermelo.analyse_many(boards, limit, jobs=1)),
            f"analyse_many, {nodes} nodes, two jobs": lambda: list(zermelo.analyse_many(boards, limit, jobs=2)),
        }
        # They take turns, so that a slow spell hits all alike.
        table = [[positions / timeit.timeit(run, number=1) for run in runs.values()] for _ in range(rounds)]
    for name, rates in zip(runs, zip(*table, strict=True), strict=True):
        print(f"| {name} | {statistics.median(rates):,.0f} | {min(rates):,.0f} to {max(rates):,.0f} |")


if __name__ == "__main__":
    typer.run(main)
