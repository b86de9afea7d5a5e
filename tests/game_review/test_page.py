from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import chess
import pytest

from tests.browser import CAN_EMULATE, PHONE, fragment, is_on_screen, on_both_screens, texts, touch
from tests.display.games import OPERA, SCHOLARS_MATE, board_after
from tests.game_review.pages import faint_text, pieces_of, pieces_on
from zermelo.cli.main import invoke

NAME = "</script><img src=x onerror=alert(1)> & <b>'{{ 7 * 7 }}'</b>"
COMMENT = "<!-- <script>alert(2)</script> <i>careless</i> &amp;"
ESSAY = "A long thought about the centre. " * 60 + "The end."
GAMES = f"""[White "Morphy"]
[Black "Allies"]
[Date "1858.11.02"]

{OPERA}

[White "{NAME}"]
[Black "\\" autofocus onfocus=\\"alert(3)"]
[Event "{NAME}"]
[WhiteElo "<u>9</u>"]

{SCHOLARS_MATE.replace("Nf6", "Nf6 {" + COMMENT + "}")}

[FEN "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"]

40... a1=Q+ *

[White "שחק"]
[Black "لعب"]
[Date "1997.??.15"]
[Result "1-0"]

1-0

[White "Spoilt"]

1. e4 e5 2. Ke3 *

[White "Réti"]
[Date "1925.04.16"]

1. Nf3! $14 {{{ESSAY}}} ({{Or else}} 1. e4 c5 (1... e5 {{Open.}} 2. Nf3) 2. c3!?) 1... d5 *

[Variant "Chess960"]
[FEN "rk2r3/6P1/8/8/3p4/8/4P3/5KR1 w Ga - 0 1"]

1. e4 dxe3 2. O-O O-O-O 3. g8=N *
"""
OPERA_PLIES = 33


def page_of(games, folder):
    (folder / "games.pgn").write_text(games, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder))
        assert invoke(["review", str(folder / "games.pgn"), "--depth", "3", "--html", str(folder / "review.html")]) == 0
    return (folder / "review.html").as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return page_of(GAMES, tmp_path_factory.mktemp("page"))


@pytest.fixture
def review(page, address):
    page.goto(address)
    return page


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


def test_special_moves_leave_the_board_as_the_rules_say(review):
    review.select_option("#games", index=5)
    board = chess.Board("rk2r3/6P1/8/8/3p4/8/4P3/5KR1 w Ga - 0 1", chess960=True)
    for san in "e4", "dxe3", "O-O", "O-O-O", "g8=N":
        board.push_san(san)
        review.keyboard.press("ArrowRight")
        assert pieces_on(review) == pieces_of(board)


@on_both_screens
def test_the_place_survives_reload_back_and_a_change_of_game(review):
    review.click("[data-ply='10']")
    review.reload()
    assert_all_show(review, 10)
    review.focus("#games")
    review.select_option("#games", index=1)
    review.keyboard.press("End")
    assert fragment(review) == "game=2&ply=7"
    review.go_back()
    assert_all_show(review, 10)
    assert review.input_value("#games") == "1. Morphy - Allies 1-0 · 1858.11.02"
    review.keyboard.press("PageDown")
    assert fragment(review) == "game=2&ply=7"


@on_both_screens
def test_a_fault_has_its_reason_and_each_arrow_is_named_and_playable(review, address, tmp_path):
    review.goto(f"{address}#game=2&ply=6")
    assert review.inner_text("#opening").startswith("C23 Bishop's Opening")
    # The blunder comes first here. Were 3. Qh5 judged a fault, the arrow before it would be the reply to that.
    fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3"
    review.goto(page_of(f'[FEN "{fen}"]\n\n3... Nf6 4. Qxf7# 1-0', tmp_path) + "#game=1&ply=1")
    assert "Allows mate in 1" in review.inner_text(".advice")
    assert texts(review, ".line.reply > *") == ["➜ White's best reply", "4. Qxf7#"]
    assert review.locator(".arrow.reply").count() == 1
    better = review.locator(".line.better button").first.inner_text().split()[-1]
    review.click("#back")
    score_before = review.inner_text("#verdict .score")
    assert review.locator(".arrow.better").count() == 1
    assert f"The arrow is {better}" in review.inner_text("#verdict")
    review.click("#forward")
    review.locator(".line.better button").first.click()
    assert texts(review, "#verdict .word, #verdict .score") == ["Better than Nf6??", score_before]
    assert is_on_screen(review, "#leave")
    review.click("#leave")
    assert texts(review, "#verdict .word, #verdict .score") == ["Blunder", "#1"]


@on_both_screens
def test_the_files_variations_glyphs_and_long_comments_show(review, address):
    review.goto(f"{address}#game=6&ply=1")
    assert review.inner_text("[data-ply='1'] span") == "Nf3! +="
    assert review.inner_text(".comment") == ESSAY
    assert review.locator("#verdict").evaluate("card => card.scrollHeight <= card.clientHeight")
    assert "".join(review.inner_text(".variation").split()) == "Orelse1.e4c5(1...e5Open.2.Nf3)2.c3!?"
    review.click(".nested >> text=e5")
    review.keyboard.press("ArrowRight")
    assert pieces_on(review) == pieces_of(board_after("e4 e5 Nf3"))
    assert texts(review, "#verdict .word, #verdict .score") == ["The file's variation", ""]


@on_both_screens
def test_games_are_found_by_name_date_and_opening_and_a_skipped_one_is_named(review):
    for words, number in ("philidor", 1), ("1858-11", 1), ("reti 1925", 6):
        review.fill("#search", words)
        assert [text.split(".")[0] for text in texts(review, "#found button")] == [str(number)]
    review.keyboard.press("Enter")
    review.keyboard.press("ArrowRight")
    assert fragment(review) == "game=6&ply=1"
    review.click("#skipped summary")
    assert "game 5: White's move 2: Ke3 is illegal" in review.inner_text("#skipped")


@on_both_screens
def test_the_saved_page_says_how_to_get_the_engine(review):
    review.click("#practise")
    assert (
        review.inner_text("#offer code")
        == f"zermelo review {Path(url2pathname(urlparse(review.url).path)).with_name('games.pgn')} --serve"
    )
    assert is_on_screen(review, "#offer")


@on_both_screens
def test_a_better_line_outlasts_a_step_back_to_the_game_and_a_reload(review, address):
    review.goto(f"{address}#game=2&ply=6")
    review.locator(".line.better button").nth(1).click()
    on_the_line = pieces_on(review)
    for button in "#back", "#back", "#forward", "#forward":
        review.click(button)
    assert pieces_on(review) == on_the_line
    review.reload()
    assert pieces_on(review) == on_the_line


def test_the_worst_move_is_marked_and_a_missing_game_is_named(review, address):
    review.goto(f"{address}#game=2")
    review.keyboard.press("w")
    assert review.locator("[data-ply='6'] .worst").count() == 1
    assert "worst move" in review.inner_text(".advice")
    review.goto(f"{address}#game=5&ply=3")
    assert "no game 5" in review.inner_text("#notice")


def test_a_second_search_replaces_the_first(review):
    for words, number in ("reti", 6), ("morphy", 1):
        review.keyboard.type(f"/{words}\n")
        assert fragment(review) == f"game={number}&ply=0"


def test_right_to_left_names_keep_their_order_and_a_date_shows_only_what_is_known(review, address):
    review.goto(f"{address}#game=4")
    lefts = review.locator("h1").evaluate(
        """(heading) => [..."שل10"].map((sign) => {
            const nodes = [...heading.children].map((child) => child.firstChild), range = new Range();
            const node = nodes.find(({ data }) => data.includes(sign));
            range.setStart(node, node.data.indexOf(sign));
            range.setEnd(node, node.data.indexOf(sign) + 1);
            return range.getBoundingClientRect().left;
        })"""
    )
    assert lefts == sorted(lefts)
    assert review.inner_text("#occasion") == "1997"
    assert review.input_value("#games") == "4. \u2068שחק\u2069 - \u2068لعب\u2069 1-0 · 1997"


def test_a_drag_goes_on_outside_the_graph(review):
    graph = review.locator("#graph").bounding_box()
    review.mouse.move(graph["x"] + 5, graph["y"] + 20)
    review.mouse.down()
    review.mouse.move(graph["x"] + graph["width"] * 20 / OPERA_PLIES, graph["y"] + 300)
    review.mouse.up()
    assert_all_show(review, 20)


@pytest.mark.parametrize("device", [PHONE])
def test_a_phone_scrolls_over_the_graph_has_large_targets_and_fits_on_its_side(review):
    def graph_at(ply):
        review.locator("#graph").scroll_into_view_if_needed()
        graph = review.locator("#graph").bounding_box()
        return graph["x"] + graph["width"] * ply / OPERA_PLIES, graph["y"] + 30

    x, y = graph_at(10)
    touch(review, [(x, y)])
    assert_all_show(review, 10)
    touch(review, *([graph_at(ply)] for ply in (10, 14, 17, 20)))
    assert_all_show(review, 20)
    touch(review, *([(x + step, y - 30 * step)] for step in range(4)))
    assert_all_show(review, 20)
    review.keyboard.press("ArrowDown")
    sizes = "all => all.map(each => Math.min(each.offsetWidth, each.offsetHeight))"
    assert min(review.locator(":is(button, select, input, summary):visible").evaluate_all(sizes)) >= 44
    review.set_viewport_size({"width": 844, "height": 390})
    review.evaluate("scrollTo(0, 0)")
    assert all(is_on_screen(review, part) for part in ("#board", "nav", "#verdict h2"))
    assert review.locator("#board").bounding_box()["height"] > 350


@pytest.mark.parametrize("scheme", ["light", "dark"] if CAN_EMULATE else ["light"])
def test_all_text_has_enough_contrast(review, address, scheme):
    review.emulate_media(color_scheme=scheme)
    for place in "#game=1&ply=18", "#game=6&ply=1", "#game=2&ply=6":
        review.goto(address + place)
        assert not faint_text(review)
    review.locator(".line.better button").first.click()
    assert not faint_text(review)
