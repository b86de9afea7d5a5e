"""Where the system's browsers are, for whatever drives one with Playwright."""

import shutil

# The headless shell draws pages as the others do, and is quicker, since it has no window around them.
PROGRAMS = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"),
    "firefox": ("firefox", "firefox-esr"),
}


def find_browser(browser: str = "chromium") -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS[browser])), None)
