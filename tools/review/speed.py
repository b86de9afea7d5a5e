"""What `zermelo review` costs: 40-move games at the default effort, and ten times the games at a low one.

    python -m tools.review.speed GAMES.pgn [--games N] [--only default|scaling]

Each figure is that of a whole process, which also writes the JSON, the PGN and the web page. Needs Linux or macOS.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import chess.pgn
import typer

from tools.review.command import games_in, scratch_folder, start_review

PLIES = 80
SCALE = 10
MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def forty_move_games(file: str) -> Iterator[chess.pgn.Game]:
    """The games that are long enough, cut after Black's fortieth move."""
    for game in games_in(file):
        if last := next(islice(game.mainline(), PLIES - 1, None), None):
            last.variations.clear()
            yield game


def measure(label: str, games: list[chess.pgn.Game], *flags: str) -> tuple[float, float]:
    """Prints the cost, and gives the processor's seconds and the megabytes."""
    with scratch_folder(games) as folder, (folder / "out.json").open("w") as output:
        started = time.perf_counter()
        with start_review(folder, *flags, "--json", "--pgn", "out.pgn", "--html", "out.html", stdout=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit("the review failed")
        nodes = sum(game["nodes"] for game in json.loads((folder / "out.json").read_text())["games"])
    processor, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MEGABYTE
    print(f"{label}: {seconds:.1f} s ({processor:.1f} s of processor), {megabytes:.0f} MB, {nodes:,} nodes", flush=True)
    return processor, megabytes


def main(file: str, games: int = 5, only: Literal["default", "scaling"] | None = None) -> None:
    chosen = list(islice(forty_move_games(file), games))
    if not chosen:
        sys.exit(f"{file} has no game of 40 moves")
    if only != "scaling":
        for number, game in enumerate(chosen, 1):
            measure(f"40-move game {number}, default effort", [game])
    if only != "default":
        few, many = (
            measure(f"{len(some)} games, 1,000 nodes", some, "--nodes", "1000") for some in (chosen, chosen * SCALE)
        )
        print(f"That is {many[0] / few[0]:.1f} times the processor time, and {many[1] / few[1]:.2f} times the memory.")


if __name__ == "__main__":
    typer.run(main)
