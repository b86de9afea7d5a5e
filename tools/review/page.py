"""How soon the review's page opens with many games in it, and how soon it answers a tried move. Needs Chromium.

    python -m tools.review.page GAMES.pgn [--games N] [--tries N]

The page repeats the file's first games, with the report on the first one's White. Opening runs from the navigation to
the first frame drawn. A try runs from sending a random legal move to the frame with its verdict, under `--serve`.
"""

import re
import shutil
import subprocess
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import typer
from chess.engine import Limit
from playwright.sync_api import Browser, sync_playwright

from tools.review.command import games_in, scratch_folder, start_review
from zermelo.game_review.batch import review_game
from zermelo.game_review.outputs import Outputs

DISTINCT_GAMES = 8
NODES = 5000  # enough for lines of full length
OPENINGS = 3
NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(() => drawn(performance.now()))))"
# Every other try follows the one before, in a position that the review knows nothing of.
ONE_TRY = f"""async (count) => {{
    if (count % 2 === 0 || !(await legalMoves(state.at)).length) goToPly((7 * count) % lastPly());
    const moves = await legalMoves(state.at), sent = performance.now();
    await state.view.move(moves[(11 * count) % moves.length].uci);
    if (!state.at.verdict) throw new Error("the move has no verdict");
    return (await {NEXT_FRAME}) - sent;
}}"""


def write_page(file: str, count: int, path: Path) -> None:
    games = [review_game(game, Limit(nodes=NODES)) for game in islice(games_in(file), DISTINCT_GAMES)]
    with Outputs(Path(file), games[0].tag("White"), html=path) as outputs:
        for number, game in enumerate(islice(cycle(games), count), 1):
            outputs.add(replace(game, number=number))
        outputs.finish()


def time_opening(browser: Browser, path: Path) -> None:
    seconds = []
    for _ in range(OPENINGS):
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(path.resolve().as_uri(), timeout=0)
            seconds.append(page.evaluate(NEXT_FRAME) / 1000)
            games = page.locator("#games option").count()
    print(f"{games} games, {path.stat().st_size / 1e6:.1f} MB: opens in {min(seconds):.2f} to {max(seconds):.2f} s")


def time_tries(browser: Browser, folder: Path, count: int) -> None:
    flags = f"--nodes={NODES}", "--serve", f"--library={folder / 'library.sqlite'}"
    with start_review(folder, *flags, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            page = browser.new_page()
            page.goto(re.findall(r"http://\S+", server.stderr.readline().decode())[0])
            page.locator("#verdict h2").wait_for()
            seconds = [page.evaluate(ONE_TRY, index) / 1000 for index in range(count)]
        finally:
            server.terminate()
    print(f"{count} tried moves: answered in a median of {median(seconds):.2f} s, and at most {max(seconds):.2f} s")


def main(file: str, games: int = 500, tries: int = 40) -> None:
    with scratch_folder(islice(games_in(file), 1)) as folder:
        write_page(file, games, folder / "review.html")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            time_opening(browser, folder / "review.html")
            time_tries(browser, folder, tries)


if __name__ == "__main__":
    typer.run(main)
