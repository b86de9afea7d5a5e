"""The Python API beside Stockfish behind python-chess's pipe, and two engines on two threads beside one.

Usage: python -m tools.speed.api [--boards N] [--deep N] [--rounds N]
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import chess
from chess.engine import Limit, SimpleEngine

import zermelo
from tools.engines import simple_engine
from zermelo.match.openings import made_up

SHALLOW, DEEP = Limit(depth=1), Limit(depth=10)
PLIES_FROM_A_GAME = 100
EVALUATION_REPEATS = 50
TARGETS = {"searches": 10, "evaluate": 200, "threads": 1.8}


def boards_from_games(count: int) -> list[chess.Board]:
    """Positions of quick games, without their move stacks, which would only slow the pipe down."""
    boards: list[chess.Board] = []
    starts = made_up(1, chess960=False)
    with zermelo.Engine() as engine:
        while len(boards) < count:
            board = next(starts).board()
            while board.ply() < PLIES_FROM_A_GAME and (move := engine.play(board, Limit(depth=4)).move):
                boards.append(board.copy(stack=False))
                board.push(move)
    return boards[:count]


def analyse_all(engine: SimpleEngine, boards: list[chess.Board], limit: Limit) -> None:
    game = object()
    for board in boards:
        engine.analyse(board, limit, game=game)


def best_rate(work: Callable[[], object], count: int, rounds: int) -> float:
    """Items a second in the fastest round, which is the one that the rest of the machine disturbed least."""
    rates = []
    for _ in range(rounds):
        started = time.perf_counter()
        work()
        rates.append(count / (time.perf_counter() - started))
    return max(rates)


def report(name: str, target: str, rate: float, base: float) -> None:
    print(f"{name:<44}{rate:>12,.0f} /s  {rate / base:>7.2f}x  (target {TARGETS[target]}x)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--deep", type=int, default=200, help="how many of them each thread searches to depth 10")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    boards, rounds = boards_from_games(arguments.boards), arguments.rounds
    deep, many = boards[: arguments.deep], boards * EVALUATION_REPEATS

    with simple_engine("stockfish", {"Hash": "16"}) as stockfish:
        pipe = best_rate(lambda: analyse_all(stockfish, boards, SHALLOW), len(boards), rounds)
    print(f"{'Stockfish through python-chess, depth 1':<44}{pipe:>12,.0f} /s")
    with zermelo.Engine() as first, zermelo.Engine() as second, ThreadPoolExecutor(2) as pool:
        shallow = best_rate(lambda: analyse_all(first, boards, SHALLOW), len(boards), rounds)
        report("Engine.analyse, depth 1", "searches", shallow, pipe)
        report("evaluate", "evaluate", best_rate(lambda: zermelo.evaluate(many), len(many), rounds), pipe)

        def on_threads(*engines: SimpleEngine) -> None:
            list(pool.map(lambda engine: analyse_all(engine, deep, DEEP), engines))

        one = best_rate(lambda: on_threads(first), len(deep), rounds)
        print(f"{'One engine, depth 10':<44}{one:>12,.0f} /s")
        two = best_rate(lambda: on_threads(first, second), 2 * len(deep), rounds)
        report("Two engines on two threads, depth 10", "threads", two, one)


if __name__ == "__main__":
    main()
