import http.client
import json
import os
import queue
import re
import socket
import webbrowser
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import chess
import psutil
import pytest

from tests.browser import PHONE, is_on_screen, on_both_screens, texts, touch
from tests.display.games import SCHOLARS_MATE, board_after
from tests.game_review.pages import faint_text, pieces_of, pieces_on, served, type_move, wait_for
from tests.processes import PATIENCE_SECONDS
from zermelo.cli.main import invoke
from zermelo.game_review.server import Server

GAMES = f"""[White "Scholar"]
[Black "Ann <b>"]

{SCHOLARS_MATE}

[White "Ann <b>"]
[Black "Fool"]
[FEN "6k1/1P3ppp/8/8/8/8/r4PPP/4K2R w K - 0 1"]

1. h3 {{[%clk 0:00:20]}} Ra1+ 1/2-1/2
"""
BEFORE_THE_BLUNDER = "e4 e5 Bc4 Nc6 Qh5"
START = {"game": 1, "moves": ""}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(GAMES, tmp_path_factory.mktemp("served"), "--depth", "4", "--player", "ann <b>") as run:
        yield run


@pytest.fixture
def origin(server):
    return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def ask(server):
    def ask(path, body=None, token=server.token, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_SECONDS)
        headers = {"Content-Type": "application/json"} | {key.replace("_", "-"): text for key, text in headers.items()}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", f"{path}?token={token}" if token else path, data, headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    return ask


@pytest.fixture
def move(page, device):
    """Moves a piece by mouse, or on a phone by finger."""

    def centre(name):
        box, square = page.locator("#board").bounding_box(), chess.parse_square(name)
        column, row = chess.square_file(square), 7 - chess.square_rank(square)
        if "black" in page.get_attribute("#bottom-player", "class"):
            column, row = 7 - column, 7 - row
        return box["x"] + box["width"] * (column + 0.5) / 8, box["y"] + box["height"] * (row + 0.5) / 8

    def move(*squares, drags=False):
        page.locator("#board").scroll_into_view_if_needed()
        points = list(map(centre, squares))
        if not drags:
            for point in points:
                (page.touchscreen.tap if device is PHONE else page.mouse.click)(*point)
        elif device is PHONE:
            touch(page, *([point] for point in points))
        else:
            page.mouse.move(*points[0])
            page.mouse.down()
            page.mouse.move(*points[1], steps=2)
            page.mouse.up()

    return move


@on_both_screens
def test_a_move_by_click_drag_or_keyboard_gets_a_verdict_a_reason_and_the_reply(page, server, move):
    page.goto(f"{server.address}#game=1&ply=5")
    move("a7")
    page.locator(".target").nth(1).wait_for()
    move("a6")
    wait_for(page, "#verdict h2", "3... a6??Yours: blunder")
    assert "Allows mate in 1" in page.inner_text(".advice")
    assert texts(page, ".line.reply button") == ["4. Qxf7#"]
    move("h5", "e5", drags=True)
    wait_for(page, "#verdict h2", "4. Qxe5+??")
    type_move(page, "Ke7")
    wait_for(page, "#status", "Ke7 is illegal")
    type_move(page, "nxe5")
    wait_for(page, "#verdict h2", "4... Nxe5Yours: best move")
    assert pieces_on(page) == pieces_of(board_after(f"{BEFORE_THE_BLUNDER} a6 Qxe5+ Nxe5"))
    page.click("#leave")
    assert pieces_on(page) == pieces_of(board_after(BEFORE_THE_BLUNDER))
    move("g8", "f6")
    page.wait_for_url(f"{server.address}#game=1&ply=6")


@on_both_screens
def test_a_king_castles_and_a_pawn_asks_what_to_become(page, server, move):
    page.goto(f"{server.address}#game=2&ply=0")
    move("e1", "h1")
    wait_for(page, "#verdict h2", "1. O-O")
    page.click("#back")
    move("b7", "b8", drags=True)
    page.click("#promotion [aria-label=knight]")
    wait_for(page, "#verdict h2", "1. b8=N")


@on_both_screens
def test_practice_hides_the_answer_and_takes_any_move_that_is_good_enough(page, server, move):
    page.goto(f"{server.address}#game=1&ply=6")
    best = page.locator(".line.better button").first.inner_text().split()[-1]
    page.click("#practise")
    page.reload()
    assert "The game went 3... Nf6??. Find a better move." in page.inner_text("#verdict")
    assert page.locator(".arrow, #graph:visible, #moves:visible").count() == 0
    page.keyboard.press("ArrowRight")
    move("a7", "a6")
    wait_for(page, "#verdict", "Not good enough. Allows mate in 1.")
    assert best not in page.inner_text("body")
    assert not faint_text(page)
    page.click("#again")
    type_move(page, "Qe7" if best != "Qe7" else "g6")
    wait_for(page, "#verdict", "solved 1 of 1")
    page.click("#next")
    assert page.url.endswith("#game=2&ply=0&practise=both")
    assert "b8" not in page.inner_text("body")
    page.click("#answer")
    assert re.fullmatch(r"1\. b8=[QR]#", page.locator(".line.better button").first.inner_text())
    assert "solved 1 of 2" in page.inner_text("#verdict")
    page.click("#finish")
    assert page.is_visible("#moves")


@on_both_screens
def test_the_players_report_has_counts_plots_and_links_to_its_games(page, server, device):
    page.goto(server.address)
    assert page.inner_text("#report h1") == "Ann <b>: 2 games"
    assert texts(page, "#by-colour .few small") == ["1 game: +0 =1 \N{MINUS SIGN}0", "1 game: +0 =0 \N{MINUS SIGN}1"]
    lost = page.locator("#by-colour .bar:has(.lost)")
    assert lost.locator(".lost").bounding_box()["width"] == pytest.approx(lost.bounding_box()["width"])
    assert "Under 30 s" in page.inner_text("#by-time")
    assert "1 not won, of 1 game" in page.inner_text("#not-won")
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    page.click("#by-opening summary:has-text('Bishop')")
    assert not faint_text(page)
    page.click("#by-opening [open] a")
    wait_for(page, "#verdict h2", "3... Nf6??")
    assert is_on_screen(page, "#board")
    assert page.inner_text("#bottom-player .name") == "Ann <b>"
    page.go_back()
    assert page.is_visible("#by-opening [open] a")


def test_a_stopped_server_is_named(page, server):
    page.goto(f"{server.address}#game=1")
    page.route("**/try?*", lambda route: route.abort())
    type_move(page, "d4")
    wait_for(page, "#status", "still running?")


def test_a_browser_is_opened_without_the_token_on_its_command_line(monkeypatch):
    opened = queue.SimpleQueue()
    monkeypatch.setattr(webbrowser, "open", opened.put)
    own = Server()

    def run(_):
        link = opened.get(timeout=PATIENCE_SECONDS)
        assert link.startswith("file:")
        assert "token" not in link
        redirect = Path(url2pathname(urlparse(link).path))
        assert os.name == "nt" or not redirect.parent.stat().st_mode & 0o077
        assert f'url={own.address}"' in redirect.read_text()

    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", run)
    own.run("", {}, {}, open_browser=True)


def test_it_listens_on_loopback_only(server):
    listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == psutil.CONN_LISTEN]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_other_hosts_and_origins_are_refused(ask, origin, server):
    assert ask("/moves", START, Origin=origin, Sec_Fetch_Site="same-origin")[0] == 200
    assert ask("/", Host=f"localhost:{server.port}")[0] == 200
    assert ask("/", Host=f"other.example:{server.port}")[0] == 400
    assert ask("/moves", START, Host="other.example", Origin="http://other.example")[0] == 400
    for other in "http://other.example", "null", "http://127.0.0.1:1":
        assert ask("/moves", START, Origin=other)[0] == 403
    assert ask("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="script")[0] == 403
    assert ask("/moves", START, Content_Type="text/plain")[0] == 415


@pytest.mark.parametrize("path", ["/games.pgn", "/static/page.py", "/../games.pgn", "/templates/page.html"])
def test_it_serves_no_files(ask, path):
    assert ask(path)[0] == 404


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": 3}, "no game"),
        ({"game": None}, "'game'"),
        ({"game": True}, "'game'"),
        ({"move": "\ud800"}, "move"),
        ({"moves": "e2e5"}, "illegal"),
        ({"moves": "0000 " * 20_001}, "more than 20,000 moves"),
        ({"move": "0000"}, "cannot pass"),
    ],
)
def test_a_bad_request_is_told_why(ask, change, cause):
    status, answer = ask("/try", START | {"move": "e4"} | change)
    assert (status, cause in json.loads(answer)["error"]) == (400, True)


@pytest.mark.parametrize("path", ["/try", "/moves"])
@pytest.mark.parametrize(
    "body",
    [
        b"[" * 200_000,
        b'{"a":' * 30_000,
        b"[" * 99_999 + b"]" * 99_999,
        b"",
        b"\xff",
        b"[]",
        b"null",
        b"9" * 9999,
        b'{"game',
    ],
    ids=lambda body: repr(body[:8]),
)
def test_a_body_that_is_not_the_json_expected_is_a_bad_request(ask, path, body):
    status, answer = ask(path, body)
    assert (status, list(json.loads(answer))) == (400, ["error"])


def test_a_score_in_a_request_is_ignored(ask):
    asked = {"game": 1, "moves": BEFORE_THE_BLUNDER, "move": "a6", "known": {"mate": -1, "line": "g7g6"}}
    assert json.loads(ask("/try", asked)[1])["verdict"] == "blunder"


@pytest.mark.parametrize(
    ("path", "body"), [("/", None), ("/moves", START), ("/try", START | {"move": "e4"}), ("/x", None)]
)
def test_nothing_is_answered_without_the_token(ask, server, path, body):
    for token in None, server.token[:-1], f"{server.token}0", "%C3%A9%FF":
        status, answer = ask(path, body, token)
        assert (status, "token" in answer, "Scholar" in answer, server.token in answer) == (403, True, False, False)


def test_an_overlong_request_is_refused_unread(ask):
    assert ask("/try", {}, Content_Length="1000000")[0] == 413


def test_a_port_in_use_is_refused_before_the_review(tmp_path, capsys):
    (tmp_path / "games.pgn").write_text(GAMES)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert invoke(["review", str(tmp_path / "games.pgn"), "--serve", "--port", str(port)]) == 2
    out, err = capsys.readouterr()
    assert (out, f"cannot listen on port {port}" in err) == ("", True)
