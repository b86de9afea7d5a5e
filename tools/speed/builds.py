"""Compare the speed of two builds of the same source, such as an installed wheel and a checkout.

    python -m tools.speed.builds FOLDER FOLDER

Each folder holds the packages `engine` and `zermelo`, built. The builds take turns at each position of the bench and
are timed in processor seconds, so that a busy machine slows both alike.
"""

import argparse
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

TASKS = ("network", "terms", "perft")
PERFT_DEPTH = 4
STANDARD_ERRORS_FOR_95 = 1.96


def use_build(folder: Path) -> None:
    sys.path.insert(0, str(folder))


def positions() -> tuple[str, ...]:
    from engine.searcher.bench import POSITIONS

    return POSITIONS


@cache
def counter(task: str) -> Callable[[str], int]:
    """A function that does the task on a position, and returns its nodes."""
    import chess.engine

    import zermelo
    from engine.board import Board, perft
    from engine.searcher.bench import DEPTH

    if task == "perft":
        return lambda fen: perft(Board(fen), PERFT_DEPTH)
    engine, limit = zermelo.Engine(), chess.engine.Limit(depth=DEPTH)
    engine.configure({"Use NNUE": task == "network"})
    return lambda fen: engine.analyse(chess.Board(fen), limit, game=object())["nodes"]


def timed(task: str, fen: str) -> tuple[int, float]:
    count, start = counter(task), time.process_time()
    return count(fen), time.process_time() - start


def speed_ratio(builds: list[ProcessPoolExecutor], task: str) -> float:
    """The second build's speed over the first's, on one pass through the positions."""
    seconds = [0.0, 0.0]
    for number, fen in enumerate(builds[0].submit(positions).result()):
        counts = set()
        for side in (number % 2, 1 - number % 2):
            nodes, spent = builds[side].submit(timed, task, fen).result()
            counts.add(nodes)
            seconds[side] += spent
        if len(counts) > 1:
            sys.exit(f"The builds count different nodes ({task}) for {fen}")
    return seconds[0] / seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs=2)
    parser.add_argument("--passes", type=int, default=10)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        if not all((folder / package).is_dir() for package in ("engine", "zermelo")):
            parser.error(f"{folder} does not hold both of the packages engine and zermelo")
    fresh = multiprocessing.get_context("spawn")
    builds = [ProcessPoolExecutor(1, fresh, use_build, (folder.resolve(),)) for folder in arguments.folders]
    for task in TASKS:
        ratios = [speed_ratio(builds, task) for _ in range(arguments.passes)]
        margin = STANDARD_ERRORS_FOR_95 * statistics.stdev(ratios) / len(ratios) ** 0.5
        print(f"{task:8} the second is {statistics.mean(ratios):.3f} +- {margin:.3f} times as fast as the first")


if __name__ == "__main__":
    main()
