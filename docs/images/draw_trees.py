"""Takes the pictures of docs/how-it-searches.md from the pages that `zermelo tree` writes. Needs Chromium.

python -m docs.images.draw_trees
"""

from pathlib import Path

import chess
from playwright.sync_api import sync_playwright

from tools.browsers import find_browser
from zermelo.textbook import Chess, TicTacToe, Tree, to_html, trace

THREE_PLIES = Tree([[[3, 5], [6, 9]], [[1, 2], [0, -1]]])
GAMBLE = Tree([[3, 4], {"chance": [[0.75, [6, 8]], [0.25, [0, 9]]]}])
POISONED_PAWN = Chess(chess.Board("6k1/5pp1/2p4p/3p4/8/8/5PPP/3Q2K1 w - - 0 1"))
WINDOW_WIDTH = 1120
WINDOW_HEIGHT = 760

# Each is a search, the keys to press, and the part of the page to take.
PICTURES = {
    "minimax": (trace(Tree([[3, 12, 8], [7, 4, 5], [6, 2, 9]]), "minimax"), ["End"], "#tree"),
    "alphabeta": (trace(THREE_PLIES), ["c", "c"], "body"),
    "horizon": (trace(POISONED_PAWN, depth=1, quiesce=True), ["ArrowRight"] * 10, "body"),
    "expectimax": (trace(GAMBLE, "expectimax"), ["End"], "#tree"),
    "mcts": (trace(TicTacToe("X...O...X", max_mark="O"), "mcts"), ["o"] * 150 + ["ArrowRight"], "body"),
}


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        for name, (search, keys, part) in PICTURES.items():
            page = browser.new_page(viewport={"width": WINDOW_WIDTH, "height": WINDOW_HEIGHT})
            page.set_content(to_html(search))
            for key in keys:
                page.keyboard.press(key)
            page.locator(part).screenshot(path=Path(__file__).with_name(f"tree-{name}.png"))


if __name__ == "__main__":
    main()
