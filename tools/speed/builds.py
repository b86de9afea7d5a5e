"""Compare the speed of two builds of the same source, such as an installed wheel and a checkout.

Usage: python -m tools.speed.builds COMMAND COMMAND [--passes N]

The builds take turns at each position of the bench and are timed in processor seconds, so that a busy machine slows
both alike.
"""

import argparse
import statistics

import psutil

from engine.searcher.bench import DEPTH, POSITIONS
from tools.speed.timing import nodes_and_seconds, running

TASKS = {"network": (f"depth {DEPTH}", True), "HCE": (f"depth {DEPTH}", False), "perft": ("perft 5", True)}
STANDARD_ERRORS_FOR_95 = 1.96


def speed_ratio(commands: list[str], go: str, network: bool) -> float:
    """The second build's speed over the first's, on one pass through the positions."""
    options = {"Use NNUE": network}
    with running(commands[0], options) as first, running(commands[1], options) as second:
        processes = [psutil.Process(pid) for pid, _ in (first, second)]
        before = [sum(process.cpu_times()[:2]) for process in processes]
        for fen in POSITIONS:
            if len({nodes_and_seconds(ask, fen, go)[0] for _, ask in (first, second)}) > 1:
                raise SystemExit(f"The builds count different nodes for go {go} in {fen}")
        seconds = [sum(process.cpu_times()[:2]) - start for process, start in zip(processes, before, strict=True)]
    return seconds[0] / seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs=2)
    parser.add_argument("--passes", type=int, default=10)
    flags = parser.parse_args()
    for name, task in TASKS.items():
        ratios = [speed_ratio(flags.commands, *task) for _ in range(flags.passes)]
        margin = STANDARD_ERRORS_FOR_95 * statistics.stdev(ratios) / len(ratios) ** 0.5
        print(f"{name:8} the second is {statistics.mean(ratios):.3f} +- {margin:.3f} times as fast as the first")


if __name__ == "__main__":
    main()
