"""The Python API beside Stockfish behind python-chess's pipe, and the memory that many positions take.

Usage: python -m tools.speed.api calls|threads|many|memory|csv [--positions N] [--nodes N] [--rounds N]
All but `memory` need idle cores.
"""

import argparse
import itertools
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine

import zermelo
from tools.engines import simple_engine
from tools.speed.timing import boards_from_games, print_rates

DISTINCT_BOARDS = 1000
EVALUATION_REPEATS = 50
KILOBYTES = 1024  # in a megabyte; Linux gives memory in them
Boards = list[chess.Board]


def analyse_all(boards: Boards, limit: Limit, *engines: SimpleEngine) -> int:
    """Each engine analyses every board, on a thread of its own. It keeps its table from one board to the next."""
    game = object()
    with ThreadPoolExecutor(len(engines)) as pool:
        return sum(pool.map(lambda engine: len([engine.analyse(board, limit, game=game) for board in boards]), engines))


def calls(boards: Boards, flags: argparse.Namespace) -> None:
    with simple_engine("stockfish", {"Hash": "16"}) as stockfish, zermelo.Engine() as engine:
        runs = {
            "Stockfish through python-chess, depth 1": lambda: analyse_all(boards, Limit(depth=1), stockfish),
            "Engine.analyse, depth 1": lambda: analyse_all(boards, Limit(depth=1), engine),
            "evaluate": lambda: len(zermelo.evaluate(boards * EVALUATION_REPEATS)),
        }
        print_rates(runs, flags.rounds)


def threads(boards: Boards, flags: argparse.Namespace) -> None:
    with zermelo.Engine() as first, zermelo.Engine() as second:
        runs = {
            "One engine, depth 10": lambda: analyse_all(boards, Limit(depth=10), first),
            "Two engines on two threads": lambda: analyse_all(boards, Limit(depth=10), first, second),
        }
        print_rates(runs, flags.rounds)


def many(boards: Boards, flags: argparse.Namespace) -> None:
    limit, few = Limit(nodes=flags.nodes), boards[: len(boards) // 5]
    with simple_engine("stockfish") as first, simple_engine("stockfish") as second:
        runs = {
            "Stockfish, one process": lambda: analyse_all(few, limit, first),
            "Stockfish, two processes": lambda: analyse_all(few, limit, first, second),
            "analyse_many, one job": lambda: len(list(zermelo.analyse_many(boards, limit, jobs=1))),
            "analyse_many, two jobs": lambda: len(list(zermelo.analyse_many(boards, limit, jobs=2))),
        }
        print_rates(runs, flags.rounds)


def memory(boards: Boards, flags: argparse.Namespace) -> None:
    for done, _ in enumerate(zermelo.analyse_many(boards, Limit(nodes=flags.nodes), jobs=2), 1):
        if done in (len(boards) // 10, len(boards)):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / KILOBYTES
            print(f"After {done:,} positions: at most {peak:.1f} MB")


def csv(boards: Boards, flags: argparse.Namespace) -> None:
    """The command, with its start-up. The memory is the peak of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        for positions, jobs in ((len(boards) // 10, 2), (len(boards), 2), (len(boards) // 2, 1)):
            Path(folder, "in.epd").write_text("".join(f"{board.fen()}\n" for board in boards[:positions]))
            command = f"-m zermelo analyse in.epd --csv out.csv --nodes {flags.nodes} --jobs {jobs}".split()
            started = time.perf_counter()
            process = subprocess.Popen([sys.executable, *command], cwd=folder, stdout=subprocess.DEVNULL)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            if process.returncode:
                sys.exit("The command failed.")
            rate, peak = positions / (time.perf_counter() - started), usage.ru_maxrss / KILOBYTES
            print(f"{positions:>9,} positions, --jobs {jobs}: {rate:>6,.0f} /s, {peak:.1f} MB")


def main() -> None:
    usual_positions = {calls: 2000, threads: 200, many: 2000, memory: 100_000, csv: 20_000}
    measures = {measure.__name__: measure for measure in usual_positions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measures)
    parser.add_argument("--positions", type=int)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    flags = parser.parse_args()
    measure = measures[flags.what]
    count = flags.positions or usual_positions[measure]
    measure(list(itertools.islice(itertools.cycle(boards_from_games(min(count, DISTINCT_BOARDS))), count)), flags)


if __name__ == "__main__":
    main()
