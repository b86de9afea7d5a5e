"""What `zermelo review` costs: 40-move games at the default effort, and ten times the games at a low one.

    python -m tools.review.speed GAMES.pgn [--games N] [--only default|scaling]

Each figure is that of a whole process, which also writes the JSON, the PGN and the web page. Needs Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from zermelo.formats.pgn import GameRecord, read_games
from zermelo.formats.pgn_output import game_text

PLIES = 80
SCALE = 10
LOW_EFFORT = ["--nodes", "1000"]
MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    nodes: int

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.processor_seconds:.1f} s of processor), "
            f"{self.megabytes:.0f} MB, {self.nodes:,} nodes"
        )


def forty_move_games(file: str) -> Iterator[str]:
    """The games that are long enough, cut after Black's fortieth move."""
    for record in read_games(file):
        if isinstance(record, GameRecord) and (last := next(islice(record.game.mainline(), PLIES - 1, None), None)):
            last.variations.clear()
            yield game_text(record.game)


def review(pgn: str, flags: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "games.pgn").write_text(pgn, encoding="utf-8")
        command = [sys.executable, "-c", "from zermelo.cli.app import run; run()", "review", "games.pgn", *flags]
        started = time.perf_counter()
        with (
            (folder / "out.json").open("w") as output,
            subprocess.Popen(
                [*command, "--json", "--pgn", "out.pgn", "--html", "out.html"], cwd=folder, stdout=output
            ) as process,
        ):
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit("the review failed")
        nodes = sum(game["nodes"] for game in json.loads((folder / "out.json").read_text())["games"])
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MEGABYTE, nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--only", choices=["default", "scaling"])
    arguments = parser.parse_args()
    games = list(islice(forty_move_games(arguments.file), arguments.games))
    if not games:
        sys.exit(f"{arguments.file} has no game of 40 moves")
    if arguments.only != "scaling":
        for number, game in enumerate(games, 1):
            print(f"40-move game {number}, default effort: {review(game, [])}", flush=True)
    if arguments.only != "default":
        few, many = (review("".join(games) * copies, LOW_EFFORT) for copies in (1, SCALE))
        print(f"{len(games)} games, {' '.join(LOW_EFFORT)}: {few}")
        print(f"{len(games) * SCALE} games, {' '.join(LOW_EFFORT)}: {many}")
        time_ratio, memory_ratio = many.processor_seconds / few.processor_seconds, many.megabytes / few.megabytes
        print(
            f"{SCALE} times the games: {time_ratio:.1f} times the processor time, {memory_ratio:.2f} times the memory"
        )


if __name__ == "__main__":
    main()
