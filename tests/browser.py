"""A real browser for the tests of HTML pages: Chromium, or the one named in ZERMELO_TEST_BROWSER."""

import os

import pytest

from tools.browsers import find_browser

NO_DOWNLOAD_PANEL = {"browser.download.alwaysOpenPanel": False}  # It would take the keyboard from the page.
# How each one is launched. "moz-firefox" is Firefox as Mozilla ships it.
SETTINGS = {
    "chromium": {"args": ["--disable-gpu"]},
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": NO_DOWNLOAD_PANEL},
}
BROWSER = os.environ.get("ZERMELO_TEST_BROWSER", "chromium")
CAN_EMULATE = BROWSER == "chromium"  # a finger, or a dark screen. In Firefox a phone is a small window with a mouse.
PATIENCE_MS = 60_000  # generous, so that a loaded machine does not fail a test
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
on_both_screens = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture(scope="module")
def browser():
    """Lasts one module: playwright keeps an event loop running, which would upset later tests that start their own."""
    sync_api = pytest.importorskip("playwright.sync_api")
    program, settings = find_browser(BROWSER), SETTINGS[BROWSER]
    if program is None:
        pytest.skip(f"{BROWSER} is not on PATH")
    with sync_api.sync_playwright() as playwright:
        launched = playwright[BROWSER].launch(executable_path=program, timeout=2 * PATIENCE_MS, **settings)
        yield launched
        launched.close()


@pytest.fixture
def device():
    return DESKTOP


@pytest.fixture
def origin():
    """The one server that a page may talk to. By default there is none."""


@pytest.fixture(scope="module")
def tabs(browser):
    """One for each device. A new tab costs Chromium many times what a test does."""
    return {}


@pytest.fixture
def page(browser, tabs, device, origin):
    """A blank tab. The test fails if a script throws, opens a dialog, or asks for anything but the page itself."""
    key = repr(device), origin
    if key not in tabs or tabs[key].is_closed():
        tabs[key] = browser.new_page(**device, offline=origin is None)
        tabs[key].set_default_timeout(PATIENCE_MS)
    tab, faults = tabs[key], []
    tab.bring_to_front()  # Firefox gives the keyboard to one window.

    def note_request(request):
        is_own_page = request.is_navigation_request() and request.url.startswith("file:")
        if not is_own_page and not request.url.startswith(("data:", f"{origin}/")):
            faults.append(f"request for {request.url}")

    def note_dialog(dialog):
        faults.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def note_error(error):
        faults.append(f"script error: {error}")

    listeners = {"pageerror": note_error, "request": note_request, "dialog": note_dialog}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    if not tab.is_closed():
        tab.goto("about:blank")
        tab.unroute_all()
        tab.emulate_media(color_scheme="light")
        tab.set_viewport_size(device["viewport"])
    assert not faults


@pytest.fixture
def page_clock(page):
    """The tab's time, in the test's hands. That cannot be undone, so the tab is not used again."""
    page.clock.install(time=0)
    yield page.clock
    page.close()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def fragment(page):
    """What follows the # in the address. `page.url` is a copy, which hears of a script's change only a moment later."""
    return page.evaluate("location.hash.slice(1)")


def is_on_screen(page, selector, within="html"):
    """Whether all of an element shows, inside both the window and the element `within`."""
    return page.locator(selector).evaluate(
        """(element, within) => {
            const box = element.getBoundingClientRect();
            const frames = [{left: 0, top: 0, right: innerWidth, bottom: innerHeight}];
            if (within !== "html") frames.push(document.querySelector(within).getBoundingClientRect());
            return box.height > 0 && frames.every((frame) => box.left >= frame.left - 1 && box.top >= frame.top - 1
                && box.right <= frame.right + 1 && box.bottom <= frame.bottom + 1);
        }""",
        within,
    )


def touch(page, *moments):
    """Real touches. Each moment is the (x, y) of every finger: they come down at the first and lift after the last."""
    if not CAN_EMULATE:
        pytest.skip(f"{BROWSER} cannot be touched")
    session = page.context.new_cdp_session(page)
    for index, fingers in enumerate(moments):
        points = [{"x": x, "y": y} for x, y in fingers]
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if index else "touchStart", "touchPoints": points}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    session.detach()
