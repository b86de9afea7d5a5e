"""Does an engine without tables tell won endings from drawn ones? The Syzygy tables are the judge.

    python -m tools.endgames.endings FOLDER

The engine searches seeded positions of up to four pieces, with halfmove clocks from 0 to 99. A score of a pawn or more
calls a position won. It prints each error on stderr, and exits with 1 if there is one.
"""

import argparse
import sys
from collections import Counter
from itertools import islice

import chess.engine
import chess.syzygy

from tools.endgames.families import BASIC_MATES, RANDOM, TEXTBOOK, with_clocks
from tools.engines import simple_engine

PAWN_SCORE = 100
COLUMNS = ("Draws", "Called won", "Wins", "Missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", help="with the tables of three and four pieces")
    parser.add_argument("--engine", default="zermelo", help="the command; this environment's Zermelo by default")
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--positions", type=int, default=100, help="of each family, and ten times as many random ones")
    parser.add_argument("--seed", type=int, default=5)
    parser.add_argument("--list", action="store_true", help="search nothing, and print each position and its result")
    flags = parser.parse_args()
    sizes = [*((family, flags.positions) for family in (*BASIC_MATES, *TEXTBOOK)), (RANDOM, 10 * flags.positions)]
    with chess.syzygy.open_tablebase(flags.folder) as tables:
        samples = {family: list(islice(with_clocks(tables, family, flags.seed), size)) for family, size in sizes}
    if flags.list:
        print(*(f"{board.fen()};{result}" for sample in samples.values() for board, result in sample), sep="\n")
        return
    print("| |", " | ".join(COLUMNS), "|\n|---" + "|--:" * len(COLUMNS) + "|")
    total, limit = Counter[str](), chess.engine.Limit(nodes=flags.nodes)
    with simple_engine(flags.engine, {"Hash": 1}) as engine:
        for family, sample in samples.items():
            counts = Counter("Wins" if result else "Draws" for _, result in sample)
            for board, result in sample:
                score = engine.analyse(board, limit, game=object())["score"].relative.score(mate_score=100_000)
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
    main()
