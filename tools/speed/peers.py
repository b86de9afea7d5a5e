"""Zermelo beside Stockfish, in one run: perft, search speed, two threads, memory, and the time to `readyok`.

python -m tools.speed.peers [--zermelo COMMAND] [--peer COMMAND] [--rounds N] [--milliseconds N]

Both are driven through UCI, by turns. A speed is the mean of the rounds, and the start-up time their best. The peer may
be another build of Zermelo. Run it on an idle machine.
"""

import re
import time
from collections.abc import Sequence
from subprocess import PIPE

import chess
import psutil
import typer

from engine.searcher.bench import POSITIONS
from zermelo.client.players import Player

# With depths that take a second or so.
PERFTS = {
    "start": (chess.STARTING_FEN, 6),
    "middlegame": (POSITIONS[1], 5),
    "opening": (POSITIONS[4], 5),
    "ending": (POSITIONS[-1], 6),
}
MEMORY_HASH_MEGABYTES = 256
LAUNCHES_A_ROUND = 5


class Pipe:
    """An engine behind a bare pipe, since no UCI client reads the answer to `go perft`. It quits when dropped."""

    def __init__(self, command: str, threads: int = 1, megabytes: int = 16) -> None:
        started, (arguments, environment) = time.perf_counter(), Player(command).launch()
        self.process = psutil.Popen(arguments, stdin=PIPE, stdout=PIPE, text=True, env=environment)
        self.ask("uci\nisready", "readyok")
        self.milliseconds_to_ready = 1000 * (time.perf_counter() - started)
        self.ask(f"setoption name Threads value {threads}\nsetoption name Hash value {megabytes}\nisready", "readyok")

    def __del__(self) -> None:
        self.process.communicate("quit\n")

    def ask(self, lines: str, last: str) -> str:
        """All that it says, up to a line that starts with `last`."""
        print(lines, file=self.process.stdin, flush=True)
        said = ""
        for line in self.process.stdout:
            said += str(line)
            if line.startswith(last):
                return said
        raise SystemExit(f"{self.process.args} ended before it said {last}")

    def nodes_and_seconds(self, fen: str, go: str) -> tuple[int, float]:
        """Of one search or perft, with an empty table."""
        self.ask("ucinewgame\nisready", "readyok")
        started = time.perf_counter()
        said = self.ask(f"position fen {fen}\ngo {go}", "Nodes searched" if go.startswith("perft") else "bestmove")
        return int(re.findall(r"(?: nodes|Nodes searched:) (\d+)", said)[-1]), time.perf_counter() - started


def speeds(engines: list[Pipe], fens: Sequence[str], go: str) -> list[float]:
    """Million nodes a second, for each engine. They take turns at each position."""
    rows = [[engine.nodes_and_seconds(fen, go) for engine in engines] for fen in fens]
    if go.startswith("perft") and len({nodes for nodes, _ in rows[0]}) > 1:
        raise SystemExit(f"the counts differ for {fens[0]}")
    columns = zip(*rows, strict=True)
    return [sum(nodes for nodes, _ in column) / sum(seconds for _, seconds in column) / 1e6 for column in columns]


def megabytes_beyond_hash(command: str) -> float:
    engine = Pipe(command, 2, MEMORY_HASH_MEGABYTES)
    engine.nodes_and_seconds(chess.STARTING_FEN, "movetime 1000")
    return float(engine.process.memory_info().rss) / 2**20 - MEMORY_HASH_MEGABYTES


def print_row(name: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {ours:.4g} | {theirs:.4g} | {ours / theirs:.2f} |", flush=True)


def main(zermelo: str = "zermelo", peer: str = "stockfish", rounds: int = 3, milliseconds: int = 200) -> None:
    commands = [zermelo, peer]
    engines = [Pipe(command, threads) for threads in (1, 2) for command in commands]
    print(f"| | Zermelo | {peer} | Ratio |\n|---|--:|--:|--:|")
    for name, (fen, depth) in PERFTS.items():
        print_row(f"Perft {depth}, {name}, million nodes/s", *speeds(engines[:2], [fen] * rounds, f"perft {depth}"))
    found = speeds(engines, POSITIONS * rounds, f"movetime {milliseconds}")
    print_row("Search, one thread, million nodes/s", *found[:2])
    print_row("Search, two threads, million nodes/s", *found[2:])
    print_row("Two threads over one", found[2] / found[0], found[3] / found[1])
    print_row("Memory beyond `Hash`, two threads, MB", *map(megabytes_beyond_hash, commands))
    launches = [[Pipe(command).milliseconds_to_ready for command in commands] for _ in range(LAUNCHES_A_ROUND * rounds)]
    print_row("From launch to `readyok`, ms", *map(min, zip(*launches, strict=True)))


if __name__ == "__main__":
    typer.run(main)
