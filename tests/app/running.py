"""The app as a real process, and what its tests do on the page."""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.display.games import SCHOLARS_MATE
from tests.library.games import read_back
from tests.processes import PATIENCE_SECONDS, ZERMELO, press_ctrl_c

GAMES = f"""[White "Scholar"]
[Black "Ann <b>"]

{SCHOLARS_MATE}

[White "Ann <b>"]
[Black "Fool"]
[FEN "6k1/1P3ppp/8/8/8/8/r4PPP/4K2R w K - 0 1"]

1. h3 {{[%clk 0:00:20]}} Ra1+ 1/2-1/2
"""
DISCONNECTED, PRECEDING = 1, 2  # the DOM's DOCUMENT_POSITION_PRECEDING
LICHESS_USER = "carla"
LICHESS_GAME = '[White "carla"]\n[Black "Online"]\n[Date "2021.05.06"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1'


@contextmanager
def _running(arguments, folder, stream, **environment):
    """The process, with the `address`, `port` and `token` that it printed on `stream`, and its `library`."""
    command = [*ZERMELO, *arguments, "--library", folder / "library.sqlite"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, stream: subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | environment, text=True, **pipes) as run:
        try:
            found = re.search(r"http://127.0.0.1:(\d+)/\?token=(\w{32,})", getattr(run, stream).readline())
            run.address, run.port, run.token = found[0], int(found[1]), found[2]
            run.library = command[-1]
            yield run
            if run.poll() is None:
                press_ctrl_c(run)
                errors = run.communicate(timeout=PATIENCE_SECONDS)[1]
                assert "Traceback" not in errors, errors
                assert run.returncode == 0
        finally:
            run.kill()


def served(games, folder, *flags):
    (folder / "games.pgn").write_text(games, encoding="utf-8")
    return _running(["review", folder / "games.pgn", "--serve", *flags], folder, "stderr")


def running_app(folder, *flags, waits=False, **environment):
    """Unless a level `waits`, it moves at once."""
    pace = [] if waits else ["--option", "Human Pace=false"]
    return _running(["app", "--nodes", "3000", *pace, *flags], folder, "stdout", **environment)


class _Lichess(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.path.startswith(f"/api/games/user/{LICHESS_USER}?")
        game = {"id": "abcd1234", "createdAt": 1620300000000, "status": "mate", "variant": "standard"}
        self.send_response(200 if is_known else 404)
        self.end_headers()
        self.wfile.write(json.dumps(game | {"pgn": LICHESS_GAME}).encode() + b"\n" if is_known else b"")

    def log_message(self, *_):
        pass


@contextmanager
def lichess_stand_in():
    """The address of a site that has one user with one game."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Lichess) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def arrived(page):
    page.locator("body[aria-busy=false]").wait_for()


def visit(page, server, place=""):
    page.goto(f"{server.address}#{place}")
    arrived(page)


def wait_for(page, selector, text):
    page.locator(selector, has_text=text).wait_for()


def type_move(page, text):
    page.fill("#typed", text)
    page.keyboard.press("Enter")


def tab_to(page, selector):
    """By the Tab key alone. It never goes past the page's end, where Firefox would take the keyboard away."""
    target = page.locator(selector)
    target.wait_for()
    relation_to_focus = """(element) => {
        if (document.activeElement === document.body) tabs[0].focus();  // as a Tab from the address bar would
        return document.activeElement.compareDocumentPosition(element);
    }"""
    for _ in range(100):
        if not (relation := target.evaluate(relation_to_focus)):
            return
        if not relation & DISCONNECTED:  # The engine's lines are replaced at each depth.
            page.keyboard.press("Shift+Tab" if relation & PRECEDING else "Tab")
    raise AssertionError(f"Tab does not reach {selector}")


def press(page, selector):
    tab_to(page, selector)
    page.keyboard.press("Enter")


def type_in(page, selector, text):
    """By keyboard alone, in place of what the field holds."""
    tab_to(page, selector)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def downloaded(page, selector):
    """The games of the file that Enter on this control saves."""
    with page.expect_download() as download:
        press(page, selector)
    return read_back(download.value.path().read_text("utf-8"))


def paste_games(page, server, pgn):
    """Adds them, and waits until all are reviewed."""
    visit(page, server, "view=games")
    page.fill("#pasted", pgn)
    page.click("#from-paste button")
    wait_for(page, "#imported", re.compile(r"Pasted text: .*\.$"))
    page.locator("#activity:empty").wait_for(state="attached")
