"""What the tools in this folder share: positions, a stopwatch for several contestants, and a bare pipe to an engine."""

import contextlib
import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping

import chess
from chess.engine import Limit

import zermelo
from zermelo.client.players import Player
from zermelo.match.openings import made_up

PLIES_FROM_A_GAME = 100
Ask = Callable[[str, str], str]


def boards_from_games(count: int) -> list[chess.Board]:
    """Positions of quick games, without their move stacks, which would only slow a pipe down."""
    boards: list[chess.Board] = []
    starts = made_up(1, chess960=False)
    with zermelo.Engine() as engine:
        while len(boards) < count:
            board = next(starts).board()
            while board.ply() < PLIES_FROM_A_GAME and (move := engine.play(board, Limit(depth=4)).move):
                boards.append(board.copy(stack=False))
                board.push(move)
    return boards[:count]


def print_rates(runs: Mapping[str, Callable[[], int]], rounds: int) -> None:
    """Each run returns how many items it did. They take turns, so that a slow spell hits all alike."""
    rates: dict[str, list[float]] = {name: [] for name in runs}
    for _, (name, run) in itertools.product(range(rounds), runs.items()):
        started = time.perf_counter()
        rates[name].append(run() / (time.perf_counter() - started))
    first = statistics.median(next(iter(rates.values())))
    for name, found in rates.items():
        median = statistics.median(found)
        print(f"{name:<40}{median:>11,.0f} /s {median / first:>8.2f}x   from {min(found):,.0f} to {max(found):,.0f}")


@contextlib.contextmanager
def running(command: str, options: Mapping[str, object]) -> Iterator[tuple[int, Ask]]:
    """The process's id, and `ask(lines, last)`, which returns all that it says up to a line that starts with `last`."""
    arguments, environment = Player(command).launch()
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as pipe:

        def ask(lines: str, last: str) -> str:
            print(lines, file=pipe.stdin, flush=True)
            said = ""
            for line in pipe.stdout or ():
                said += line
                if line.startswith(last):
                    return said
            raise SystemExit(f"{command} ended before it said {last}")

        settings = "".join(f"setoption name {name} value {value}\n" for name, value in options.items())
        ask(f"uci\n{settings}isready", "readyok")
        yield pipe.pid, ask
        pipe.kill()


def nodes_and_seconds(ask: Ask, fen: str, go: str) -> tuple[int, float]:
    """Of one search or perft, such as `depth 10` or `perft 5`, with an empty table."""
    ask("ucinewgame\nisready", "readyok")
    started = time.perf_counter()
    said = ask(f"position fen {fen}\ngo {go}", "Nodes searched" if go.startswith("perft") else "bestmove")
    seconds = time.perf_counter() - started
    return int(re.findall(r"(?: nodes|Nodes searched:) (\d+)", said)[-1]), seconds
