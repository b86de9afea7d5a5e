"""Does an engine without tables tell won endings from drawn ones? The Syzygy tables are the judge.

python -m tools.endgames.endings FOLDER [--engine COMMAND] [--nodes N] [--positions N] [--list]

FOLDER holds the tables of three and four pieces. The engine searches N seeded positions of each family, and ten times
as many random ones, with halfmove clocks from 0 to 99. A score of a pawn or more calls a position won. It prints each
error on stderr, and exits with 1 if there is one. `--list` only prints each position and its result.
"""

import sys
from collections import Counter
from itertools import islice
from typing import Annotated

import chess.engine
import chess.syzygy
import typer

from tools.endgames.families import BASIC_MATES, RANDOM, TEXTBOOK, with_clocks
from tools.engines import simple_engine

PAWN_SCORE = 100
COLUMNS = ("Draws", "Called won", "Wins", "Missed")


def main(
    folder: str,
    engine: str = "zermelo",
    nodes: int = 10_000,
    positions: int = 100,
    seed: int = 5,
    listing: Annotated[bool, typer.Option("--list")] = False,
) -> None:
    sizes = [*((family, positions) for family in (*BASIC_MATES, *TEXTBOOK)), (RANDOM, 10 * positions)]
    with chess.syzygy.open_tablebase(folder) as tables:
        samples = {family: list(islice(with_clocks(tables, family, seed), size)) for family, size in sizes}
    if listing:
        print(*(f"{board.fen()};{result}" for sample in samples.values() for board, result in sample), sep="\n")
        return
    print("| |", " | ".join(COLUMNS), "|\n|---" + "|--:" * len(COLUMNS) + "|")
    total, limit = Counter[str](), chess.engine.Limit(nodes=nodes)
    with simple_engine(engine, {"Hash": 1}) as judged:
        for family, sample in samples.items():
            counts = Counter("Wins" if result else "Draws" for _, result in sample)
            for board, result in sample:
                score = judged.analyse(board, limit, game=object())["score"].relative.score(mate_score=100_000)
                if (score >= PAWN_SCORE) - (score <= -PAWN_SCORE) != result:
                    counts["Missed" if result else "Called won"] += 1
                    print(f"{board.fen()} has the result {result}, and scores {score}", file=sys.stderr)
            print_row(family.name, counts)
            total += counts
    print_row("**All**", total)
    sys.exit(total["Missed"] + total["Called won"] > 0)


def print_row(name: str, counts: Counter[str]) -> None:
    print(f"| {name} | {' | '.join(str(counts[column]) for column in COLUMNS)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
