"""Times what the app asks of a large library, on the clock and in processor time.

python -m tools.library.speed GAMES.pgn [--games N] [--library FILE]

The first 500 games are imported and 10 of them reviewed. Copies of these make up the rest, so that the file soon has
the size of a reviewed library. With `--library` the file is kept, and is not made again.
"""

import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import typer
from chess.engine import Limit

from zermelo.formats.pgn import read_games
from zermelo.library.background import progress, review_stored_game
from zermelo.library.games import Library, Search
from zermelo.library.practice import Practice
from zermelo.library.report import library_report

IMPORTED = 500  # games
REVIEWED = 10
REPEATS = 5
COPIES = """
UPDATE games SET stated_side = iif(id % 2, 'white', 'black'), side = iif(id % 2, 'white', 'black'), review = 'done';
INSERT INTO reviews SELECT id, reviewer, analysis, checksum FROM games, reviews WHERE {copy};
INSERT INTO summaries SELECT id, summaries.side, summary FROM games, summaries WHERE {copy};
INSERT INTO puzzles SELECT NULL, games.id, ply, puzzles.side, position || games.id, solution, phase, puzzles.opening,
    themes, priority, details FROM games, puzzles WHERE {copy}
""".format(copy=f"games.id > {REVIEWED} AND game = 1 + games.id % {REVIEWED}")


def measure(name: str, work: Callable[[], object], repeats: int = REPEATS) -> None:
    clock, processor = [], []
    for _ in range(repeats):
        started = time.perf_counter(), time.process_time()
        work()
        clock.append(time.perf_counter() - started[0])
        processor.append(time.process_time() - started[1])
    print(f"{name:34}{median(clock):8.3f}{max(clock):8.3f}{median(processor):11.3f}", flush=True)


def build(path: Path, file: str, games: int) -> None:
    with Library(path) as library:
        for name in ("Import", "Import again"):
            measure(f"{name} ({IMPORTED} games)", lambda: library.add_games(islice(read_games(file), IMPORTED)), 1)
        rows = library.query("SELECT * FROM games JOIN texts ON game = id")
        with library.transaction():
            for number, row in enumerate(islice(cycle(rows), games - len(rows))):
                columns = dict(row) | {"id": None, "identity": f"{number:032}"}
                text = {name: columns.pop(name) for name in ("game", "pgn", "checksum")}
                library.insert("texts", **text | {"game": library.insert("games", **columns)})
        for game_id in range(1, REVIEWED + 1):
            review_stored_game(path, game_id, Limit(nodes=5000), {})
        for statement in COPIES.split(";"):
            library.query(statement)


def open_and_list(path: Path) -> None:
    with Library(path) as library:
        library.search()
        library.names()
        progress(library)


def main(file: str, games: int = 10_000, library: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = library or Path(folder, "library.sqlite")
        print(f"{'Seconds':34}  Median    Most  Processor")
        if not path.exists():
            build(path, file, games)
        measure("Open, and list the first page", lambda: open_and_list(path))
        with Library(path) as opened:
            measure("Search for two words", lambda: opened.search(Search("sicilian najdorf")))
            measure("Search that finds nothing", lambda: opened.search(Search("no such player")))
            measure("Search by side and outcome", lambda: opened.search(Search(side="black", outcome="win")))
            measure("List the last page", lambda: opened.search(offset=games - 50))
            measure("Read a game with its review", lambda: opened.review(1))
            measure("The report", lambda: library_report(opened))
            measure("The topics of practice", Practice(opened).topics)
            measure("Start a round", Practice(opened).start)
            puzzles = opened.value("SELECT count(*) FROM puzzles")
            print(f"{len(opened.ids()):,} games, {puzzles:,} puzzles, {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    typer.run(main)
