"""How soon the saved page and the app open with many games, and how soon the app answers. Needs Chromium.

    python -m tools.review.page GAMES.pgn LIBRARY [--games N] [--tries N]

The saved page repeats the file's first games. LIBRARY is one that `tools.library.speed --library` has made. Each time
runs from the navigation, the typed words or the random legal move to the frame that shows the answer.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import typer
from chess.engine import Limit
from playwright.sync_api import Browser, Page, sync_playwright

from tools.browsers import find_browser
from zermelo.formats.pgn import GameRecord, read_games
from zermelo.game_review.batch import review_game
from zermelo.game_review.outputs import Outputs

DISTINCT_GAMES = 8
NODES = 5000  # enough for lines of full length
OPENINGS = 3
NEXT_FRAME = "new Promise((drawn) => requestAnimationFrame(() => setTimeout(() => drawn(performance.now()))))"
LISTED = f"async () => {{ while (!shelf.total) await {NEXT_FRAME}; return {NEXT_FRAME}; }}"
WORDS = ["sicilian", "french advance", "no such player", "gambit", "d", "indian", "scotch game", "pawn", "e", ""]
ONE_SEARCH = f"""async (words) => {{
    const typed = performance.now();
    byId("find").value = words;
    await refreshGames(0);
    return (await {NEXT_FRAME}) - typed;
}}"""
# Every other try follows the one before, in a position that the review knows nothing of.
ONE_TRY = f"""async (count) => {{
    if (count % 2 === 0 || !(await legalMoves(state.at)).length) goToPly((7 * count) % lastPly());
    const moves = await legalMoves(state.at), sent = performance.now();
    await state.view.move(moves[(11 * count) % moves.length].uci);
    if (!state.at.verdict) throw new Error("the move has no verdict");
    return (await {NEXT_FRAME}) - sent;
}}"""


def write_page(file: str, count: int, path: Path) -> None:
    records = (record for record in read_games(file) if isinstance(record, GameRecord))
    games = [review_game(record.game, Limit(nodes=NODES)) for record in islice(records, DISTINCT_GAMES)]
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


@contextmanager
def app_page(browser: Browser, library: Path) -> Iterator[tuple[Page, str]]:
    """A blank tab, and the address of `zermelo app` on this library."""
    command = [sys.executable, "-m", "zermelo", "app", f"--library={library}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield browser.new_page(), server.stdout.readline().strip()
        finally:
            server.terminate()


def time_app(page: Page, address: str, tries: int) -> None:
    for _ in range(OPENINGS):
        page.goto("about:blank")
        page.goto(f"{address}#view=games")
        seconds = page.evaluate(LISTED) / 1000
        print(f"The app lists {page.inner_text('#count')} after {seconds:.2f} s")
    for kind, script, cases in ("searches", ONE_SEARCH, WORDS), ("tried moves", ONE_TRY, range(tries)):
        if script is ONE_TRY:
            page.evaluate("visit({ game: 1 })")
        times = [page.evaluate(script, case) / 1000 for case in cases]
        print(f"{len(times)} {kind}: answered in a median of {median(times):.2f} s, and at most {max(times):.2f} s")


def main(file: str, library: Path, games: int = 500, tries: int = 40) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        if games:
            write_page(file, games, Path(folder, "review.html"))
            time_opening(browser, Path(folder, "review.html"))
        with app_page(browser, library) as (page, address):
            time_app(page, address, tries)


if __name__ == "__main__":
    typer.run(main)
