"""`analyse_many` on one core and on two, beside Stockfish behind python-chess; and its memory as the positions add up.

Usage: python -m tools.speed.many speed|memory|csv [--positions N] [--nodes N] [--rounds N]
`speed` and `csv`, which times the command, need idle cores.
"""

import argparse
import itertools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
from api import boards_from_games
from chess.engine import Limit, SimpleEngine

import zermelo
from tools.engines import simple_engine

DISTINCT_BOARDS = 1000
POSITIONS = {"speed": 2000, "memory": 100_000, "csv": 20_000}
KILOBYTES = 1024  # in a megabyte; Linux gives memory in them


def repeated(count: int) -> Iterable[chess.Board]:
    return itertools.islice(itertools.cycle(boards_from_games(DISTINCT_BOARDS)), count)


def speed(count: int, limit: Limit, rounds: int) -> None:
    """Stockfish keeps its table from one position to the next, which spares it the clearing."""
    boards = list(repeated(count))
    few = boards[: count // 5]

    def ours(jobs: int) -> int:
        return sum(1 for _ in zermelo.analyse_many(boards, limit, jobs=jobs))

    def theirs(*engines: SimpleEngine) -> int:
        with ThreadPoolExecutor(len(engines)) as pool:
            return sum(pool.map(lambda engine: len([engine.analyse(board, limit) for board in few]), engines))

    with simple_engine("stockfish") as first, simple_engine("stockfish") as second:
        runs: dict[str, Callable[[], int]] = {
            "analyse_many, one job": lambda: ours(1),
            "analyse_many, two jobs": lambda: ours(2),
            "Stockfish, one process": lambda: theirs(first),
            "Stockfish, two processes": lambda: theirs(first, second),
        }
        rates: dict[str, list[float]] = {name: [] for name in runs}
        for _, (name, run) in itertools.product(range(rounds), runs.items()):
            started = time.perf_counter()
            rates[name].append(run() / (time.perf_counter() - started))
    one, two, their_one, their_two = medians = [statistics.median(found) for found in rates.values()]
    for (name, found), median in zip(rates.items(), medians, strict=True):
        print(f"{name:<26}{median:>8,.0f} /s   from {min(found):,.0f} to {max(found):,.0f}")
    print(f"Two jobs over one: {two / one:.2f}. Over Stockfish: {one / their_one:.1f} and {two / their_two:.1f}.")


def memory(count: int, limit: Limit) -> None:
    for done, _ in enumerate(zermelo.analyse_many(repeated(count), limit, jobs=2), 1):
        if done in (count // 10, count):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KILOBYTES
            print(f"After {done:,} positions: at most {peak:.1f} MB")


def csv(count: int, limit: Limit) -> None:
    """Start-up is included. The memory is the peak of the command's largest process."""
    fens = [f"{board.fen()}\n" for board in repeated(DISTINCT_BOARDS)]
    with tempfile.TemporaryDirectory() as folder:
        for positions, jobs in ((count // 10, 2), (count, 2), (count // 2, 1)):
            with Path(folder, "in.epd").open("w") as file:
                file.writelines(itertools.islice(itertools.cycle(fens), positions))
            command = f"-m zermelo analyse in.epd --csv out.csv --nodes {limit.nodes} --jobs {jobs}".split()
            started = time.perf_counter()
            process = subprocess.Popen([sys.executable, *command], cwd=folder, stdout=subprocess.DEVNULL)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode:
                sys.exit("The command failed.")
            rate, peak = positions / (time.perf_counter() - started), usage.ru_maxrss / KILOBYTES
            print(f"{positions:>9,} positions, --jobs {jobs}: {rate:>6,.0f} /s, {peak:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=POSITIONS)
    parser.add_argument("--positions", type=int)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    count, limit = arguments.positions or POSITIONS[arguments.what], Limit(nodes=arguments.nodes)
    if arguments.what == "speed":
        speed(count, limit, arguments.rounds)
    else:
        (memory if arguments.what == "memory" else csv)(count, limit)


if __name__ == "__main__":
    main()
