"""Lichess's and Chess.com's APIs for a user's games, on loopback, written from their published specifications."""

import json
import re
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit
from zlib import crc32

from tests.library.games import pgn

EARLIEST = 1356998400070


class StandIn(HTTPServer):
    """It knows one user, Anna. Each of `troubles` spoils one answer, in turn; None lets one pass."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.games, self.troubles, self.paths = [], [], []
        self.games_sent = 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def play(self, day, status="resign", **tags):
        time = datetime.fromisoformat(day).replace(tzinfo=UTC)
        number = f"game{len(self.games):04}"
        text = pgn(Site=number, Date=f"{time:%Y.%m.%d}", **tags)
        self.games.append({"id": number, "createdAt": int(1000 * time.timestamp()), "status": status, "pgn": text})
        return self.games[-1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        address = urlsplit(self.path)
        self.server.paths.append(address.path)
        self.trouble = self.server.troubles.pop(0) if self.server.troubles else None
        if isinstance(self.trouble, int):
            self.answer(self.trouble)
        elif self.trouble == "wait 7":
            self.answer(429, headers={"Retry-After": "7"})
        elif self.trouble == "hang up":
            self.close_connection = True
        elif isinstance(self.trouble, bytes):
            self.answer(200, self.trouble)
        elif address.path.lower() == "/api/games/user/anna":
            self.lichess(dict(parse_qsl(address.query)))
        elif found := re.fullmatch(r"/pub/player/anna/games/(archives|\d{4}/\d\d)", address.path):
            self.chess_com(found[1])
        else:
            self.answer(404)

    def lichess(self, query):
        since, until = int(query.get("since", EARLIEST)), int(query.get("until", 2**62))
        if min(since, until) < EARLIEST or self.headers["Accept"] != "application/x-ndjson":
            return self.answer(400)
        games = [
            {key: value for key, value in game.items() if key != "pgn" or query.get("pgnInJson") == "true"}
            for game in sorted(self.server.games, key=lambda game: -game["createdAt"])
            if (since if "since" in query else 0) <= game["createdAt"] < until
            and (game["status"] != "started" or query.get("ongoing") == "true")
        ][: int(query.get("max", 2**31))]
        lines = [json.dumps(game).encode() + b"\n" for game in games]
        if self.trouble in ("cut", "cut unseen"):
            lines = [*lines[:2], *(line[:40] for line in lines[2:3])]
        elif self.trouble == "cut between games":
            lines = lines[:2]
        elif self.trouble == "cut at once":
            lines = []
        self.server.games_sent += len(lines)
        if self.trouble in ("cut unseen", "cut between games"):
            return self.answer(200, b"".join(lines), length=False)
        chunks = b"".join(b"%x\r\n%s\r\n" % (len(line), line) for line in lines)
        ending = b"" if self.trouble else b"0\r\n\r\n"
        return self.answer(200, chunks + ending, {"Transfer-Encoding": "chunked"}, length=False)

    def chess_com(self, page):
        if "username" not in self.headers["User-Agent"]:
            return self.answer(403)
        months = {}
        for game in sorted(self.server.games, key=lambda game: game["createdAt"]):
            month = f"{datetime.fromtimestamp(game['createdAt'] / 1000, UTC):%Y/%m}"
            months.setdefault(month, []).append({"url": game["id"], "pgn": game["pgn"]})
        archives = [f"{self.server.address}/pub/player/anna/games/{month}" for month in months]
        body = json.dumps({"archives": archives} if page == "archives" else {"games": months[page]}).encode()
        etag = f'"{crc32(body)}"'
        if self.headers["If-None-Match"] == etag:
            return self.answer(304)
        self.server.games_sent += len(months.get(page, ()))
        headers = {"ETag": etag} | ({} if self.trouble == "cut unseen" else {"Content-Length": len(body)})
        return self.answer(200, body[:30] if self.trouble else body, headers, length=False)

    def answer(self, status, body=b"", headers=(), length=True):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} if length else {}).items() | dict(headers).items():
            self.send_header(name, value)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)
