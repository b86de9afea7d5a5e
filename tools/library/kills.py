"""Kills two processes that import into one library and review it, at random moments, until every game is reviewed.

python -m tools.library.kills GAMES.pgn [--games N] [--nodes N]

After each kill the file must be sound, and have every review that it had before. No game may be reviewed twice.
"""

import multiprocessing
import random
import sys
import tempfile
import threading
import time
from itertools import islice
from pathlib import Path

import typer
from chess.engine import Limit

from zermelo.formats.pgn import read_games
from zermelo.library.background import BackgroundReviews, progress
from zermelo.library.games import Library

LONGEST_WAIT = 0.3  # seconds, from a sign of work to the kill


def work(path: Path, file: str, games: int, nodes: int) -> None:
    """It also saves a game in progress without pause, so that many kills land inside a write."""
    with Library(path) as library, BackgroundReviews(library, Limit(nodes=nodes)):
        threading.Thread(target=library.add_games, args=[islice(read_games(file), games)]).start()
        while True:
            library.set_current_game(str(time.time()))
            time.sleep(0.02)


def main(file: str, games: int = 20, nodes: int = 200) -> None:
    rng, context, kills, in_write = random.Random(0), multiprocessing.get_context("spawn"), 0, 0
    with tempfile.TemporaryDirectory() as folder, Library(path := Path(folder, "library.sqlite")) as library:
        library.query("CREATE TABLE log (game)")
        library.query("CREATE TRIGGER logged AFTER INSERT ON reviews BEGIN INSERT INTO log VALUES (new.game); END")
        while not progress(library)["done"] or progress(library)["waiting"]:
            processes = [context.Process(target=work, args=(path, file, games, nodes)) for _ in range(2)]
            before = progress(library)["done"]
            for process in processes:
                process.start()
            while progress(library)["done"] == before and all(process.is_alive() for process in processes):
                time.sleep(0.05)
            for process in processes:
                time.sleep(rng.uniform(0, LONGEST_WAIT))
                done = progress(library)["done"]
                process.kill()
                process.join()
                kills, in_write = kills + 1, in_write + Path(f"{path}-journal").exists()
                if library.value("PRAGMA integrity_check") != "ok" or progress(library)["done"] < done:
                    sys.exit("a kill has harmed the library")
        reviews, ids = library.value("SELECT count(*) FROM log"), library.ids()
        whole = sum(library.review(game_id) is not None for game_id in ids)
        print(f"{kills} kills, {in_write} with a write open: {len(ids)} games, {reviews} reviews, {whole} readable.")
        sys.exit(not len(ids) == reviews == whole)


if __name__ == "__main__":
    typer.run(main)
