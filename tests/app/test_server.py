import http.client
import json
import os
import queue
import socket
import webbrowser
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import chess
import psutil
import pytest

from tests.app.running import GAMES
from tests.processes import PATIENCE_SECONDS
from zermelo.app.server import Server
from zermelo.app.workspace import Workspace
from zermelo.cli.main import invoke
from zermelo.library.games import Library

BEFORE_THE_BLUNDER = "e4 e5 Bc4 Nc6 Qh5"
START = {"game": 1, "fen": chess.STARTING_FEN, "moves": ""}


@pytest.fixture
def server(reviewed):
    return reviewed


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
    with Library() as library:
        own.run(Workspace(library), open_browser=True)


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    sockets = sockets or [each for each in psutil.net_connections() if each.laddr[1:] == (server.port,)]  # Wine's way
    listening = [each for each in sockets if each.status == psutil.CONN_LISTEN]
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


@pytest.mark.parametrize("path", ["/library.sqlite", "/static/page.py", "/../games.pgn", "/templates/page.html"])
def test_it_serves_no_files(ask, path):
    assert ask(path)[0] == 404


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": 10**30}, "out of range"),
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


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/try", START | {"game": 999, "move": "e4"}, 404, "no game"),
        ("/lines", {"fen": "8/8/8/8/8/8/8/8 w - - 0 1", "moves": ""}, 400, "empty"),
        ("/analysis", {"text": '[White "a"]\n\n1. e4 *\n\n[White "b"]\n\n1. d4 *'}, 400, "2 games"),
        ("/analysis", {"text": "1. e4 e5 2. Ke3"}, 400, "Ke3 is illegal"),
        ("/play/new", {"side": "white", "elo": 5}, 400, "a level is from"),
        ("/play/new", {"side": "white", "clock": "soon"}, 400, "a clock is"),
        ("/player", {"rating": 0}, 400, "a rating is from"),
        ("/side", {"game": 1, "side": "red"}, 400, "white or black"),
        ("/delete", {"found": 999}, 400, "nothing was deleted"),
        ("/import", {"upload": "games.pgn", "name": "x"}, 400, "no such upload"),
        ("/import", {"site": "elsewhere", "name": "x"}, 400, "a site is"),
        ("/practice/attempt", {"round": 999, "move": "e4"}, 404, "no round"),
    ],
)
def test_each_part_names_what_is_wrong(ask, path, body, status, cause):
    answer = ask(path, body)
    assert (answer[0], cause in json.loads(answer[1])["error"]) == (status, True)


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
    ("path", "body"),
    [("/", None), ("/moves", START), ("/try", START | {"move": "e4"}), ("/games.pgn", None), ("/x", None)],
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
