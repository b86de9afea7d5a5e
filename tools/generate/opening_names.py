"""Makes the table of opening names from Lichess's (https://github.com/lichess-org/chess-openings, CC0).

The positions on the way to a named one follow, without a name.

python -m tools.generate.opening_names a.tsv b.tsv c.tsv d.tsv e.tsv
"""

import csv
import sys
from pathlib import Path

import chess

from zermelo.formats.pgn import replay
from zermelo.game_review.openings import TABLE_PATH

CREDIT = "# Version 2. Position, ECO code and name, from https://github.com/lichess-org/chess-openings (CC0).\n"

if __name__ == "__main__":
    texts = [Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]] or sys.exit(__doc__)
    rows = (row for text in texts for row in csv.DictReader(text.splitlines(), delimiter="\t"))
    named, on_the_way = {}, {}
    for row in rows:
        board = replay(chess.Board(), row["pgn"])
        named[board.epd()] = f"{row['eco']}\t{row['name']}"
        while board.move_stack:
            board.pop()
            on_the_way[board.epd()] = "\t"
    lines = [f"{epd}\t{words}\n" for epd, words in (named | on_the_way | named).items()]
    TABLE_PATH.write_text(CREDIT + "".join(lines), encoding="utf-8", newline="\n")
