"""Zermelo beside Stockfish, in one run: perft, search speed, two threads, memory, and the time to `readyok`.

Both are driven through UCI, by turns. A speed is the mean of the rounds, and the start-up time their best. Run it on an
idle machine.
"""

import argparse
import contextlib
import time
from collections.abc import Sequence

import chess
import psutil

from engine.searcher.bench import POSITIONS
from tools.speed.timing import nodes_and_seconds, running

# With depths that take a second or so.
PERFTS = {
    "start": (chess.STARTING_FEN, 6),
    "middlegame": (POSITIONS[1], 5),
    "opening": (POSITIONS[4], 5),
    "ending": (POSITIONS[-1], 6),
}
HASH_MEGABYTES = 16
MEMORY_HASH_MEGABYTES = 256
LAUNCHES_A_ROUND = 5


def speeds(entrants: list[tuple[str, int]], fens: Sequence[str], go: str) -> list[float]:
    """Million nodes a second, for each command and number of threads. They take turns at each position."""
    with contextlib.ExitStack() as stack:
        engines = [
            stack.enter_context(running(command, {"Threads": threads, "Hash": HASH_MEGABYTES}))
            for command, threads in entrants
        ]
        rows = [[nodes_and_seconds(ask, fen, go) for _, ask in engines] for fen in fens]
    if go.startswith("perft") and len({nodes for nodes, _ in rows[0]}) > 1:
        raise SystemExit(f"the counts differ for {fens[0]}")
    columns = zip(*rows, strict=True)
    return [sum(nodes for nodes, _ in column) / sum(seconds for _, seconds in column) / 1e6 for column in columns]


def megabytes_beyond_hash(command: str) -> float:
    with running(command, {"Threads": 2, "Hash": MEMORY_HASH_MEGABYTES}) as (pid, ask):
        ask("position startpos\ngo movetime 1000", "bestmove")
        return psutil.Process(pid).memory_info().rss / 2**20 - MEMORY_HASH_MEGABYTES


def milliseconds_to_ready(command: str) -> float:
    started = time.perf_counter()
    with running(command, {}):
        return 1000 * (time.perf_counter() - started)


def print_row(name: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {ours:.4g} | {theirs:.4g} | {ours / theirs:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zermelo", default="zermelo", help="the command; this copy by default")
    parser.add_argument("--peer", default="stockfish")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--milliseconds", type=int, default=200, help="for the search of each position")
    flags = parser.parse_args()
    commands = [flags.zermelo, flags.peer]
    entrants = [(command, threads) for threads in (1, 2) for command in commands]

    print(f"| | Zermelo | {flags.peer} | Ratio |\n|---|--:|--:|--:|")
    for name, (fen, depth) in PERFTS.items():
        found = speeds(entrants[:2], [fen] * flags.rounds, f"perft {depth}")
        print_row(f"Perft {depth}, {name}, million nodes/s", *found)
    found = speeds(entrants, POSITIONS * flags.rounds, f"movetime {flags.milliseconds}")
    print_row("Search, one thread, million nodes/s", *found[:2])
    print_row("Search, two threads, million nodes/s", *found[2:])
    print_row("Two threads over one", found[2] / found[0], found[3] / found[1])
    print_row("Memory beyond `Hash`, two threads, MB", *map(megabytes_beyond_hash, commands))
    launches = [list(map(milliseconds_to_ready, commands)) for _ in range(LAUNCHES_A_ROUND * flags.rounds)]
    print_row("From launch to `readyok`, ms", *map(min, zip(*launches, strict=True)))


if __name__ == "__main__":
    main()
