"""Asks `go mate N`, and then `go mate N-1`, of each mate in at most four in an EPD file of mates (`bm #N`).

python -m tools.endgames.mates FILE.epd [--longest N] [--engine COMMAND]
"""

import chess
import typer
from chess.engine import Limit

from tools.engines import simple_engine
from zermelo.formats.epd.tactics import read_problems
from zermelo.formats.records import usable


def main(file: str, longest: int = 4, seconds: float = 5, engine: str = "zermelo") -> None:
    def claim(board: chess.Board, moves: int) -> int:
        info = solver.analyse(board, Limit(mate=moves, time=seconds), game=object())
        times.append(info["time"])
        return info["score"].relative.mate() or 0

    mates = [(each.board, each.mate) for each in usable(read_problems(file)) if each.mate and abs(each.mate) <= longest]
    times: list[float] = []
    with simple_engine(engine) as solver:
        solved = sum(claim(board, abs(mate)) == mate for board, mate in mates)
        too_soon = sum(0 < abs(claim(board, abs(mate) - 1)) < abs(mate) for board, mate in mates if abs(mate) > 1)
    print(f"{solved} of {len(mates)} at their true distance, {too_soon} sooner; the slowest took {max(times):.2f} s")


if __name__ == "__main__":
    typer.run(main)
