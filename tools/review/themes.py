"""How the themes in a review's reasons agree with those of Lichess's puzzles, whose first move is a fault.

    python -m tools.review.themes PUZZLES.csv.xz [--puzzles N] [--part held-out|open] [--nodes N] [--jobs N]

A checksum of its name puts each puzzle in one of two parts. The rules were written on the open part: keep the other
unseen. Only puzzles rated under 1800 count, and only the themes that a review can name.
"""

import csv
import lzma
import zlib
from collections import Counter
from functools import partial
from typing import Literal

import chess
import typer
from chess.engine import Limit

from zermelo.api import Engine
from zermelo.game_review.report import MoveReport
from zermelo.game_review.reviewer import DEFAULT_NODES, try_move
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.jobs import open_executor, stream

PARTS = ["open", "held-out"]
HIGHEST_RATING = 1799


def checksum(row: dict[str, str]) -> int:
    return zlib.crc32(row["PuzzleId"].encode())


def review(row: dict[str, str], limit: Limit) -> MoveReport:
    board = chess.Board(row["FEN"])
    with Engine() as engine:
        return try_move(engine, board, board.parse_uci(row["Moves"].split()[0]), limit)


def main(
    file: str,
    puzzles: int = 1000,
    part: Literal["open", "held-out"] = "held-out",
    nodes: int = DEFAULT_NODES,
    jobs: int = 1,
) -> None:
    with lzma.open(file, "rt", encoding="utf-8") as table:
        easy = (row for row in csv.DictReader(table) if int(row["Rating"]) <= HIGHEST_RATING)
        rows = sorted((row for row in easy if PARTS[checksum(row) % len(PARTS)] == part), key=checksum)[:puzzles]
    own, named, both, blameless = (Counter[str]() for _ in range(4))
    with open_executor(jobs) as executor:
        moves = stream(executor, partial(review, limit=Limit(nodes=nodes)), rows)
        for row, move in zip(rows, moves, strict=True):
            theirs, ours = THEME_NAMES.keys() & row["Themes"].split(), set(move.reason.themes if move.reason else ())
            own.update(theirs)
            named.update(ours)
            both.update(theirs & ours)
            blameless.update(() if move.verdict.is_fault else theirs)
    print(f"{len(rows)} puzzles of the {part} part, {nodes:,} nodes a position.")
    print(f"{'theme':18}{'puzzles':>8}{'found':>8}{'named':>8}{'its own':>9}")
    lines = [(theme, own[theme], named[theme], both[theme]) for theme in THEME_NAMES]
    for theme, tagged, times, right in [*lines, ("all", own.total(), named.total(), both.total())]:
        print(f"{theme:18}{tagged:8}{right / max(1, tagged):8.1%}{times:8}{right / max(1, times):9.1%}")
    print(f"{blameless.total()} of the themes are on a move that is no fault: it was forced, or mate came anyway.")


if __name__ == "__main__":
    typer.run(main)
