"""Takes the pictures of the app and of a review from a running `zermelo app` with reviewed games. Needs Chromium.

python -m docs.images.draw_reviews ADDRESS GAME PLY, where the move at PLY of GAME is one of the player's faults
"""

import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tools.browsers import find_browser

DESKTOP = {"viewport": {"width": 1240, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


def take(page: Page, name: str, awaited: str) -> None:
    page.locator(awaited).first.wait_for()
    page.screenshot(path=Path(__file__).with_name(f"{name}.png"), animations="disabled")


def main(address: str, game: str, ply: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(**DESKTOP)
        page.goto(f"{address}#game={game}&ply={ply}")
        take(page, "review", ".peers")
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("e")
        take(page, "app", "#engine:has(.choice) #depth:text-matches('depth (1[3-9]|[2-9][0-9])')")
        page.goto(f"{address}#view=report")
        take(page, "review-report", "#over-time")
        page = browser.new_page(**PHONE)
        page.goto(f"{address}#view=practice")
        page.click("#start-round")
        take(page, "review-phone", "#answer")


if __name__ == "__main__":
    main(*sys.argv[1:])
