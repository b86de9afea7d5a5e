"""How soon the review's page opens with many games in it, and how soon it answers a tried move. Needs Chromium.

    python -m tools.review.page GAMES.pgn [--games N] [--tries N] [--page FILE.html]

The page repeats the file's first games, with the report on the first one's White. Opening runs from the navigation to
the first frame drawn. A try runs from sending a random legal move to the frame with its verdict, under `--serve`.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from chess.engine import Limit
from playwright.sync_api import Browser, sync_playwright

from zermelo.formats.pgn import GameRecord, read_game_texts, read_games
from zermelo.formats.pgn_output import game_text
from zermelo.review.job import review_text
from zermelo.review.page import PageWriter
from zermelo.review.player import PlayerTally
from zermelo.review.report import ReviewedGame

DISTINCT_GAMES = 8
NODES = 5000  # enough for lines of full length
OPENINGS = 3
NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(() => drawn(performance.now()))))"
# Every other try follows the one before, in a position that the review knows nothing of.
ONE_TRY = f"""async (count) => {{
    if (count % 2 === 0 || !(await legalMoves(state.at)).length) goToPly((7 * count) % lastPly());
    const moves = await legalMoves(state.at), from = state.at, sent = performance.now();
    await tryMove(moves[(11 * count) % moves.length].uci);
    if (state.at === from) throw new Error(byId("status").textContent);
    return (await {NEXT_FRAME}) - sent;
}}"""


def write_page(file: str, count: int, path: Path) -> None:
    reviews = (review_text(text, Limit(nodes=NODES), {}) for text in islice(read_game_texts(file), DISTINCT_GAMES))
    games = [game for game in reviews if isinstance(game, ReviewedGame)]
    player = games[0].tags["White"]
    tally = PlayerTally(player)
    with path.open("w", encoding="utf-8") as stream:
        page = PageWriter(stream, file, player)
        for number, game in enumerate(islice(cycle(games), count), 1):
            copy = replace(game, source=replace(game.source, number=number))
            page.add(copy)
            tally.add(copy)
        page.finish(tally.report())


def time_opening(browser: Browser, path: Path) -> None:
    seconds = []
    for _ in range(OPENINGS):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(path.resolve().as_uri(), timeout=0)
            seconds.append(page.evaluate(NEXT_FRAME) / 1000)
            games = page.locator("#games option").count()
    print(f"{games} games, {path.stat().st_size / 1e6:.1f} MB: opens in {min(seconds):.2f} to {max(seconds):.2f} s")


def time_tries(browser: Browser, file: str, count: int, folder: Path) -> None:
    first = next(record for record in read_games(file) if isinstance(record, GameRecord))
    (folder / "game.pgn").write_text(game_text(first.game), encoding="utf-8")
    command = [sys.executable, "-m", "zermelo", "review", str(folder / "game.pgn"), "--nodes", str(NODES), "--serve"]
    environment = os.environ | {"XDG_STATE_HOME": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            page = browser.new_page()
            page.goto(re.findall(r"http://\S+", server.stderr.readline().decode())[0])
            seconds = [page.evaluate(ONE_TRY, index) / 1000 for index in range(count)]
        finally:
            server.terminate()
    print(f"{count} tried moves: answered in a median of {median(seconds):.2f} s, and at most {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--tries", type=int, default=40)
    parser.add_argument("--page", type=Path, help="keep the page here, or open the one that is here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = arguments.page or Path(folder, "review.html")
        if not path.exists():
            write_page(arguments.file, arguments.games, path)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        time_opening(browser, path)
        time_tries(browser, arguments.file, arguments.tries, Path(folder))


if __name__ == "__main__":
    main()
