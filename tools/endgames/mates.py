"""`go mate` on an EPD file of mates at known distances (`bm #N`), beside other UCI engines.

python -m tools.endgames.mates FILE.epd --longest 4
python -m tools.endgames.mates FILE.epd --shortest 5 --longest 8 --sample 40 --peer stockfish
"""

import random
import re
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import chess
import typer
from chess.engine import Limit, SimpleEngine

from tools.engines import simple_engine


def problems(path: Path, shortest: int, longest: int) -> list[tuple[chess.Board, int]]:
    """A negative distance says that the side to move is mated."""
    found = re.findall(r"^(.+?) bm #(-?\d+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return [(chess.Board(fen), int(moves)) for fen, moves in found if shortest <= abs(int(moves)) <= longest]


def ask(engine: SimpleEngine, board: chess.Board, moves: int, seconds: float) -> tuple[int | None, float]:
    """The distance that the engine claims, and how long it took."""
    started = time.perf_counter()
    info = engine.analyse(board, Limit(mate=moves, time=seconds), game=object())
    return info["score"].relative.mate(), time.perf_counter() - started


def main(
    file: Path,
    shortest: int = 1,
    longest: int = 4,
    sample: Annotated[int, typer.Option(help="So many, seeded, of those in which the side to move mates.")] = 0,
    seconds: float = 5,
    peer: list[str] | None = None,
) -> None:
    chosen = problems(file, shortest, longest)
    if sample:
        chosen = random.Random(1).sample([problem for problem in chosen if problem[1] > 0], sample)
    for name in ("zermelo", *(peer or ())):
        solved: Counter[int] = Counter()
        times, too_soon = [], 0
        with simple_engine(name) as engine:
            for board, moves in chosen:
                claimed, taken = ask(engine, board, abs(moves), seconds)
                solved[abs(moves)] += claimed == moves
                times.append(taken)
                too_soon += claimed is not None and abs(claimed) < abs(moves)
                if not sample and abs(moves) > 1:
                    sooner, _ = ask(engine, board, abs(moves) - 1, seconds)
                    too_soon += sooner is not None and abs(sooner) < abs(moves)
        totals = Counter(abs(moves) for _, moves in chosen)
        by_length = ", ".join(f"#{moves} {solved[moves]}/{totals[moves]}" for moves in sorted(totals))
        print(
            f"{name}: {solved.total()} of {len(chosen)} at their true distance ({by_length}); {too_soon} too soon; "
            f"{sum(times):.1f} s in all, {max(times):.2f} s at most"
        )


if __name__ == "__main__":
    typer.run(main)
