import math

import chess
import pytest

from tests.browser import PHONE, fragment, is_on_screen, on_both_screens, texts, touch
from tests.textbook.trees import THREE_BY_THREE, THREE_PLIES
from zermelo.textbook import Chess, Dice, Player, TicTacToe, Tree, minimax, to_html, trace


@pytest.fixture
def show(page, tmp_path):
    def show(*args, **options):
        path = tmp_path / f"tree-{len(list(tmp_path.iterdir()))}.html"
        path.write_text(to_html(trace(*args, **options)), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    return show


def test_buttons_and_keys_step_forward_and_back(show):
    page = show(Tree(THREE_BY_THREE))
    start = page.inner_html("main")
    assert page.inner_text("#turn") == "Max"
    page.click("#forward")
    assert page.inner_text("#turn") == "Min"
    page.keyboard.press("ArrowRight")
    assert (page.inner_text("#leaves"), texts(page, ".node.done .value")) == ("1", ["3"])
    page.keyboard.press("ArrowRight")
    assert "β falls to 3" in page.inner_text("#story")
    assert page.inner_text("#note") == "\u03b1=-∞ β=3"
    page.click("#back")
    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    assert page.inner_html("main") == start


def test_a_cut_greys_its_branch_and_says_why_and_the_end_shows_the_best_line(show):
    page = show(Tree(THREE_PLIES))
    assert page.locator(".node.cut").count() == 0
    page.click("#next-cut")
    assert texts(page, ".node.cut .value") == ["9"]
    assert "Max gets at least 6 here, and Min can already hold Max to 5" in page.inner_text("#story")
    assert page.locator(".node.cut .value").evaluate("value => getComputedStyle(value).opacity") == "0.5"
    page.keyboard.press("End")
    assert texts(page, ".node.cut.leaf .value") == ["9", "0", "-1"]
    assert texts(page, ".node.best .value") == ["5"] * 4
    assert texts(page, "#line, #leaves, #minimax-leaves") == ["0 → 0 → 1", "5", "8"]
    page.keyboard.press("Home")
    assert page.locator(".node.cut").count() == 0


def test_negamax_shows_each_value_from_the_movers_side(show):
    page = show(Tree([[4, 7], [2, 9]]), "negamax")
    page.keyboard.press("End")
    assert (texts(page, ".node.min .value"), page.inner_text("#value")) == (["-4", "-2"], "4")


def test_chess_positions_are_boards_and_long_rows_fit_a_phone(show, page):
    page.set_viewport_size({"width": 390, "height": 800})
    show(Chess(chess.Board("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 0 1")), depth=2).keyboard.press("End")
    assert texts(page, "#turn, #value, #line") == ["Max (White)", "#1", "Rd8#"]
    assert page.locator("#position use").count() == 6
    assert page.locator("#position use").first.bounding_box()["width"] > 10
    before = texts(page, ".node .label")
    page.locator(".stub").last.click()
    assert texts(page, ".node .label") != before
    assert page.inner_text("#turn") == "Min (Black)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_large_tree_draws_only_a_few_nodes_at_a_time(show):
    page = show(TicTacToe())
    assert "folded" in page.inner_text(".hint")
    page.locator("#slider").fill("1000")
    assert 10 < page.locator(".node").count() < 50
    page.click("#last")
    assert texts(page, "#value, #leaves, #minimax-leaves") == ["0", "7,330", "255,168"]


def test_a_monte_carlo_tree_grows_by_a_node_a_playout(show):
    page = show(TicTacToe(), "mcts", playouts=30)
    page.locator("#slider").fill("5")
    assert page.locator(".node").count() == 6
    page.click("#last")
    assert page.inner_text("#note") == "30 visits"


def test_chance_nodes_show_their_odds(show):
    page = show(Dice(), "expectimax", 2)
    page.click("#last")
    assert texts(page, ".node .tag").count("p=0.25") == 4


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#tree text")].filter((text) => text.textContent)
    .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


@on_both_screens
def test_a_selection_shows_both_terms_of_ucb1_for_each_child_and_the_end_has_one_value(show):
    page = show(TicTacToe("X...O...X", max_mark="O"), "mcts", playouts=60)
    page.locator("#slider").fill("6")
    for _ in range(20):
        page.keyboard.press("o")
    assert page.inner_text("#leaves") == "26"
    page.click("#forward")
    rows = [[float(cell) for cell in row.split()[1:]] for row in page.locator("#choices tbody tr").all_inner_texts()]
    assert (len(rows), sum(visits for visits, *_ in rows)) == (6, 26)
    for visits, mean, bonus, total in rows:
        assert (bonus, total) == pytest.approx((2 * math.sqrt(math.log(26) / visits), mean + bonus), abs=0.002)
    move, *_, total = texts(page, "#choices .taken td")
    assert float(total) == max(row[-1] for row in rows)
    assert f"Max selects {move}, which has the highest UCB1" in page.inner_text("#story")
    assert texts(page, ".node.taken .tag") == [f"= {total}"]
    assert is_on_screen(page, "#choices table") and is_on_screen(page, ".node.taken", within="#stage")
    page.keyboard.press("End")
    assert "It is the most visited" in page.inner_text("#story")
    assert page.inner_text("#story").endswith(f"the value: {page.inner_text('#value')}.")


@on_both_screens
def test_the_dice_games_rules_and_negamaxs_change_of_sign_are_told(show):
    page = show(Dice(), "expectimax", 2)
    assert "A total above 4 loses at once" in page.inner_text("#rules")
    assert is_on_screen(page, "#rules")
    show(Tree([4, 7]), "negamax")
    assert texts(page, ".leaf .value") == ["4", "7"]
    page.click("#forward")
    assert "worth 4 for Max. Min is to move" in page.inner_text("#story")
    assert texts(page, ".here .value, .here .tag") == ["-4", "Max: 4"]


@on_both_screens
def test_text_is_never_small_and_the_view_follows_the_search(show):
    for game, algorithm, depth in (Tree([THREE_PLIES] * 2), "alphabeta", 4), (Dice(), "expectimax", 7):
        page = show(game, algorithm, depth)
        for key in "-", "Shift+PageDown", "Shift+PageDown", "+", "+", "Shift+PageDown", "o", "End":
            page.keyboard.press(key)
            assert page.evaluate(SMALLEST_TEXT) >= 11.99
            assert is_on_screen(page, ".node.here .shape", within="#stage")
        assert all(is_on_screen(page, part) for part in ("#story", "#stage", "nav"))


def test_the_mouse_zooms_and_pans_without_picking_a_node(show):
    page = show(Tree(THREE_PLIES))
    fitted = page.evaluate(SMALLEST_TEXT)
    page.click("#zoom-in", click_count=4)
    assert page.evaluate(SMALLEST_TEXT) > 2 * fitted
    before = page.locator(".node.here").bounding_box()
    page.locator(".node.here").hover()
    page.mouse.down()
    page.mouse.move(before["x"] + before["width"] / 2 - 100, before["y"] + before["height"] / 2, steps=3)
    page.mouse.up()
    assert page.locator(".node.here").bounding_box()["x"] == pytest.approx(before["x"] - 100, abs=2)
    page.keyboard.press("0")
    assert page.evaluate(SMALLEST_TEXT) == fitted


@pytest.mark.parametrize("device", [PHONE])
def test_a_pinch_zooms(show):
    page = show(Tree(THREE_PLIES))
    touch(page, *([(195 - spread, 400), (195 + spread, 400)] for spread in (40, 60, 80, 100)))
    page.wait_for_function(f"({SMALLEST_TEXT})() > 18")


@on_both_screens
def test_a_folded_node_opens_down_to_the_end_of_the_game(show):
    page = show(TicTacToe("X........", max_mark="O"), "minimax")
    page.click("#last")
    page.locator(".node.folded.best").click()
    for plies in range(5, 9):
        page.keyboard.press("Shift+ArrowDown")
        page.wait_for_function(f"document.getElementById('path').textContent.split('→').length === {plies}")
        game = TicTacToe("X........", max_mark="O")
        for move in page.inner_text("#path").split(" → "):
            game = game.play(int(move[1]))
        assert float(page.inner_text("#value")) == minimax(game).value
        if not game.moves():
            break
    assert page.inner_text("#turn") == "nobody"


@pytest.mark.parametrize(
    ("key", "plies"), [({"key": "ArrowDown", "shiftKey": True}, 5), ({"key": "Home"}, 1)], ids=["down", "home"]
)
def test_a_key_pressed_while_a_fold_opens_acts_after_it(show, key, plies):
    page = show(TicTacToe("X........", max_mark="O"), "minimax")
    page.click("#last")
    page.locator(".node.folded.best").evaluate(
        """async (node, key) => {
            node.dispatchEvent(new MouseEvent("click", {bubbles: true}));
            document.dispatchEvent(new KeyboardEvent("keydown", key));
            await new Promise(setTimeout);
            await folds;
        }""",
        key,
    )
    assert len(page.inner_text("#path").split(" → ")) == plies


@on_both_screens
def test_stepping_over_skips_a_subtree_and_the_address_keeps_the_step(show):
    page = show(Tree(THREE_PLIES))
    page.click("#over")
    story = page.inner_text("#story")
    assert story.startswith("The value 5 backs up from child 0")
    assert fragment(page) == f"step={page.inner_text('#counter').split()[0]}"
    page.reload()
    assert page.inner_text("#story") == story
    page.goto(page.url.split("#")[0] + "#step=nonsense")
    page.locator("#story", has_text="starts at the root").wait_for()


def test_play_runs_to_the_end_and_stops_and_its_speed_can_change(show, page, page_clock):
    show(Tree([1, 2])).click("#play")
    page.clock.run_for(60_000)
    assert texts(page, "#counter, #play") == ["Play", "6 of 6"]
    show(TicTacToe(), depth=3)
    page.clock.pause_at(1_000_000)
    page.keyboard.press("p")
    page.clock.run_for(2500)
    assert page.inner_text("#counter").startswith("3 of")
    for _ in range(3):
        page.keyboard.press("f")
    page.clock.run_for(3000)
    page.keyboard.press("p")
    page.clock.run_for(1000)
    assert (page.input_value("#speed"), fragment(page)) == ("16", "step=43")


class Markup:
    TEXT = "</script><img src=x onerror=alert(1)>"

    def __init__(self, turn=Player.MAX):
        self.turn = turn

    def moves(self):
        return [self.TEXT] if self.turn == Player.MAX else []

    def play(self, move):
        return Markup(Player.MIN)

    def score(self):
        return 1

    def __str__(self):
        return self.TEXT


def test_markup_in_a_users_game_stays_text(show):
    page = show(Markup())
    page.click("#last")
    assert texts(page, "#position text, #line") == [Markup.TEXT] * 2
    assert page.locator("img").count() == 0
