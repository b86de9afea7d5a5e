"""Two servers that the tests share, and a hand to move pieces with."""

import chess
import pytest

from tests.app.running import GAMES, lichess_stand_in, running_app, served
from tests.browser import CAN_EMULATE, PHONE, touch
from tests.library.stand_in import StandIn


@pytest.fixture(scope="session")
def reviewed(tmp_path_factory):
    """`zermelo review --serve` on two games."""
    with served(GAMES, tmp_path_factory.mktemp("served"), "--depth", "4", "--player", "ann <b>") as run:
        yield run


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`zermelo app` on a library that was empty. A test may rely only on the games that it adds itself."""
    with lichess_stand_in() as lichess, StandIn() as chess_com:
        for day in "2015-01-09", "2015-02-02":
            chess_com.play(day)
        sites = {"ZERMELO_LICHESS_URL": lichess, "ZERMELO_CHESS_COM_URL": chess_com.address}
        with running_app(tmp_path_factory.mktemp("app"), **sites) as run:
            yield run
        chess_com.shutdown()


@pytest.fixture
def origin(server):
    return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def move(page, device):
    """Moves a piece by mouse, or on a phone by finger."""

    by_finger = device is PHONE and CAN_EMULATE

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
                (page.touchscreen.tap if by_finger else page.mouse.click)(*point)
        elif by_finger:
            touch(page, *([point] for point in points))
        else:
            page.mouse.move(*points[0])
            page.mouse.down()
            page.mouse.move(*points[1], steps=2)
            page.mouse.up()

    return move
