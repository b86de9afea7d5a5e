"""Takes the pictures of the review's page from a running `zermelo review FILE --player NAME --serve`. Needs Chromium.

python docs/images/draw_reviews.py ADDRESS GAME PLY, where the move at PLY of GAME is one of the player's faults
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

DESKTOP = {"viewport": {"width": 1180, "height": 740}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def main(address: str, game: str, ply: str) -> None:
    pictures = {
        "review": (DESKTOP, f"#game={game}&ply={ply}"),
        "review-report": (DESKTOP, "#view=report"),
        "review-phone": (PHONE, f"#game={game}&ply={int(ply) - 1}&practise=both"),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (device, place) in pictures.items():
            page = browser.new_page(**device)
            page.goto(address + place)
            page.screenshot(path=Path(__file__).with_name(f"{name}.png"), animations="disabled")


if __name__ == "__main__":
    main(*sys.argv[1:])
