"""Zermelo beside Stockfish, in one run: perft, search speed, two threads, memory, and the time to `readyok`.

Both are driven through UCI, by turns. The search's speed is the mean of several rounds, and each other figure the
best. Run it on an idle machine.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import psutil

from engine.searcher.bench import POSITIONS
from zermelo.client.players import Player

# The start, and a position of the bench from each phase of the game, with depths that take a second or so.
PERFTS = (("startpos", 6), (f"fen {POSITIONS[1]}", 5), (f"fen {POSITIONS[4]}", 5), (f"fen {POSITIONS[-1]}", 6))
HASH_MEGABYTES = 16
MEMORY_HASH_MEGABYTES = 256


class Uci:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, commands: str, last: str) -> str:
        """Send lines, and return all that is said up to a line that starts with `last`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        said = ""
        for line in self.process.stdout:
            said += line
            if line.startswith(last):
                return said
        raise SystemExit(f"{self.process.args!r} ended before it said {last}")


@contextlib.contextmanager
def running(command: list[str], **options: object) -> Iterator[Uci]:
    engine = Uci(command)
    with engine.process:
        settings = "".join(f"setoption name {name} value {value}\n" for name, value in options.items())
        engine.ask(f"uci\n{settings}isready", "readyok")
        yield engine
        engine.process.kill()


def milliseconds_to_ready(command: list[str]) -> float:
    started = time.perf_counter()
    with running(command):
        return 1000 * (time.perf_counter() - started)


def perft_speed(command: list[str], position: str, depth: int, counts: set[int]) -> float:
    with running(command) as engine:
        started = time.perf_counter()
        nodes = int(engine.ask(f"position {position}\ngo perft {depth}", "Nodes searched").split()[-1])
        seconds = time.perf_counter() - started
    counts.add(nodes)
    return nodes / seconds / 1e6


def search_speeds(entrants: list[tuple[list[str], int]], milliseconds: int, rounds: int) -> list[float]:
    """For each command and number of threads. They take turns at each position, so that a slow spell hits all alike."""
    nodes, seconds = [0] * len(entrants), [0.0] * len(entrants)
    with contextlib.ExitStack() as stack:
        engines = [
            stack.enter_context(running(command, Threads=threads, Hash=HASH_MEGABYTES)) for command, threads in entrants
        ]
        for fen in POSITIONS * rounds:
            for index, engine in enumerate(engines):
                engine.ask("ucinewgame\nisready", "readyok")
                started = time.perf_counter()
                said = engine.ask(f"position fen {fen}\ngo movetime {milliseconds}", "bestmove")
                seconds[index] += time.perf_counter() - started
                nodes[index] += int(re.findall(r" nodes (\d+)", said)[-1])
    return [count / spent / 1e6 for count, spent in zip(nodes, seconds, strict=True)]


def print_row(name: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {ours:.4g} | {theirs:.4g} | {ours / theirs:.2f} |", flush=True)


def megabytes_beyond_hash(command: list[str]) -> float:
    with running(command, Threads=2, Hash=MEMORY_HASH_MEGABYTES) as engine:
        engine.ask("position startpos\ngo movetime 1000", "bestmove")
        return psutil.Process(engine.process.pid).memory_info().rss / 2**20 - MEMORY_HASH_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    installed = shutil.which("zermelo", path=os.path.dirname(sys.executable))
    parser.add_argument("--zermelo", default=installed or "zermelo", help="the command; this environment's by default")
    parser.add_argument("--peer", default="stockfish")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--milliseconds", type=int, default=200, help="for the search of each position")
    flags = parser.parse_args()
    commands = [Player(name).launch()[0] for name in (flags.zermelo, flags.peer)]

    def row(
        name: str, measure: Callable[[list[str]], float], best: Callable[[list[float]], float] = max, repeats: int = 1
    ) -> None:
        rounds = [[measure(command) for command in commands] for _ in range(flags.rounds * repeats)]
        print_row(name, *(best(list(figures)) for figures in zip(*rounds, strict=True)))

    def perft_row(position: str, depth: int, name: str) -> None:
        counts: set[int] = set()
        speed = partial(perft_speed, position=position, depth=depth, counts=counts)
        row(f"Perft {depth}, {name}, million nodes/s", speed, repeats=2)
        if len(counts) != 1:
            raise SystemExit(f"the counts differ for {position}: {counts}")

    print(f"| | Zermelo | {flags.peer} | Ratio |\n|---|--:|--:|--:|")
    for (position, depth), name in zip(PERFTS, ("start", "middlegame", "opening", "ending"), strict=True):
        perft_row(position, depth, name)
    entrants = [(command, threads) for threads in (1, 2) for command in commands]
    speeds = search_speeds(entrants, flags.milliseconds, flags.rounds)
    one, two = speeds[: len(commands)], speeds[len(commands) :]
    print_row("Search, one thread, million nodes/s", *one)
    print_row("Search, two threads, million nodes/s", *two)
    print(f"| Two threads over one | {two[0] / one[0]:.2f} | {two[1] / one[1]:.2f} | |")
    row("Memory beyond `Hash`, two threads, MB", megabytes_beyond_hash)
    row("From launch to `readyok`, ms", milliseconds_to_ready, min, repeats=5)


if __name__ == "__main__":
    main()
