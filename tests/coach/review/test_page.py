import chess
import pytest

from tests.coach.games import OPERA, SCHOLARS_MATE, board_after
from zermelo.cli.app import invoke

NAME = "</script><img src=x onerror=alert(1)> & <b>'{{ 7 * 7 }}'</b>"
COMMENT = "<!-- <script>alert(2)</script> <i>careless</i> &amp;"
GAMES = f"""[White "Morphy"]
[Black "Allies"]

{OPERA}

[White "{NAME}"]
[Black "\\" autofocus onfocus=\\"alert(3)"]
[Event "{NAME}"]
[WhiteElo "<u>9</u>"]

{SCHOLARS_MATE.replace("Nf6", "Nf6 {" + COMMENT + "}")}

[FEN "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"]

40... a1=Q+ *

[White "Nobody came"]

*
"""
OPERA_PLIES = 33


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "games.pgn").write_text(GAMES)
    assert invoke(["review", str(folder / "games.pgn"), "--depth", "3", "--html", str(folder / "review.html")]) == 0
    return (folder / "review.html").as_uri()


@pytest.fixture
def review(page, address):
    page.goto(address)
    return page


def pieces_on(page):
    return dict(page.eval_on_selector_all("#drawing use", "all => all.map(u => [+u.dataset.square, u.href.baseVal])"))


def pieces_of(board):
    return {
        square: f"#{chess.COLOR_NAMES[piece.color]}-{chess.piece_name(piece.piece_type)}"
        for square, piece in board.piece_map().items()
    }


def assert_all_show(page, ply):
    """The board, the move list and the graph are all at this ply of the opera game."""
    board = board_after(OPERA)
    while board.ply() > ply:
        board.pop()
    assert pieces_on(page) == pieces_of(board)
    marked = page.eval_on_selector_all("#moves [aria-current]", "all => all.map(button => +button.dataset.ply)")
    assert marked == ([ply] if ply else [])
    graph, cursor = page.locator("#graph").bounding_box(), page.locator("#cursor").bounding_box()
    assert round((cursor["x"] - graph["x"]) / graph["width"] * OPERA_PLIES) == ply


def test_board_list_and_graph_follow_each_other_by_key_and_click(review):
    for key, ply in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("End", 33),
        ("ArrowRight", 33),
        ("ArrowLeft", 32),
        ("Home", 0),
    ]:
        review.keyboard.press(key)
        assert_all_show(review, ply)
    review.click("#moves >> text=O-O-O")
    assert_all_show(review, 23)
    graph = review.locator("#graph").bounding_box()
    review.mouse.click(graph["x"] + graph["width"] * 10 / OPERA_PLIES, graph["y"] + 20)
    assert_all_show(review, 10)
    for button, ply in [("#forward", 11), ("#back", 10), ("#last", 33)]:
        review.click(button)
        assert_all_show(review, ply)
    assert review.locator("#drawing .check").count() == 1


def test_the_better_line_can_be_stepped_through_and_left(review):
    review.select_option("#games", index=1)
    review.click("#top-player .blunder")
    assert "3... Nf6??" in review.inner_text("#verdict h2")
    assert review.locator("#drawing .arrow").count() == 1
    first, second = (text.split()[-1] for text in review.locator(".line.better button").all_inner_texts()[:2])
    review.locator(".line.better button").first.click()
    review.keyboard.press("ArrowRight")
    assert pieces_on(review) == pieces_of(board_after(f"e4 e5 Bc4 Nc6 Qh5 {first} {second}"))
    review.keyboard.press("Escape")
    assert pieces_on(review) == pieces_of(board_after("e4 e5 Bc4 Nc6 Qh5 Nf6"))


def test_flipping_turns_the_board_and_the_players(review):
    king = review.locator("#drawing use[href='#white-king']")
    below = king.bounding_box()["y"]
    review.keyboard.press("f")
    assert king.bounding_box()["y"] < below
    assert review.inner_text("#top-player .name") == "Morphy"


def test_markup_in_names_and_comments_stays_text(review):
    review.select_option("#games", index=1)
    review.click("[data-ply='6']")
    assert review.text_content("#bottom-player .name") == review.text_content("#occasion") == NAME
    assert review.text_content("#top-player .name") == '" autofocus onfocus="alert(3)'
    assert NAME in review.locator("#games option").nth(1).text_content()
    assert review.text_content(".comment") == COMMENT
    assert review.locator("img, i, u, [autofocus]").count() == 0


def test_a_game_may_start_with_black_or_have_no_moves(review):
    review.select_option("#games", index=2)
    review.keyboard.press("ArrowRight")
    assert review.inner_text("#moves .number") == "40"
    assert pieces_on(review)[chess.A1] == "#black-queen"
    review.select_option("#games", index=3)
    review.keyboard.press("ArrowRight")
    assert pieces_on(review) == pieces_of(chess.Board())


@pytest.mark.parametrize(("width", "height"), [(320, 640), (390, 750), (800, 600), (1280, 800)])
def test_the_page_fits_the_width_of_any_screen(review, width, height):
    review.set_viewport_size({"width": width, "height": height})
    for game in (0, 1):
        review.select_option("#games", index=game)
        review.click("#fault")
        assert review.evaluate("document.documentElement.scrollWidth") <= width
    board = review.locator("#board").bounding_box()
    assert board["width"] == pytest.approx(board["height"], abs=1)
    assert board["width"] >= 280
