"""The page as `zermelo tree --html` writes it: what it says, and how it behaves under a reader's hands."""

import itertools
import json

import pytest

from tests.browser import PHONE, is_on_screen, on_both_screens, texts, touch
from tests.textbook.trees import THREE_PLIES, uniform_tree
from zermelo.cli.main import invoke

LEAVES_27, LEAVES_81 = (json.dumps(uniform_tree(3, depth, itertools.count().__next__)) for depth in (3, 4))
NODES_OUTSIDE_THE_STAGE = """() => {
    const stage = document.getElementById("stage").getBoundingClientRect();
    return [...document.querySelectorAll(".node")].map((node) => node.getBoundingClientRect()).filter((box) =>
        box.left < stage.left || box.right > stage.right || box.top < stage.top || box.bottom > stage.bottom).length;
}"""


@pytest.fixture
def show(page, tmp_path):
    def show(*arguments):
        path = tmp_path / f"tree-{len(list(tmp_path.iterdir()))}.html"
        assert invoke(["tree", *arguments, "--html", str(path)]) == 0
        page.goto(path.as_uri())
        return page

    return show


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_chance_node_shows_its_sum_as_it_grows_and_at_the_end(show):
    page = show("--values", '[{"chance":[[0.6,2],[0.4,-3]]},-1]')
    page.locator("#slider").fill("3")
    assert page.inner_text("#story").endswith("The sum so far is 0.6 \u00d7 2 = 1.2.")
    page.locator("#slider").fill("5")
    assert page.inner_text("#value") == "0.6 \u00d7 2 + 0.4 \u00d7 (-3) = 0 so far"
    page.keyboard.press("End")
    assert texts(page, ".node.chance .value, .node.chance .note") == ["0", "0.6 \u00d7 2 + 0.4 \u00d7 (-3)"]
    show("--game", "dice", "--depth", "2").keyboard.press("End")
    assert texts(page, ".node.chance .note")[0] == " + ".join(f"0.25 \u00d7 0.{lead}" for lead in (2, 4, 6, 8))


@on_both_screens
def test_fit_shows_all_of_a_wide_or_deep_tree_and_no_button_covers_it(show):
    for values, nodes in (LEAVES_27, 40), (LEAVES_81, 121), ("[" * 30 + "7" + "]" * 30, 31):
        page = show("--values", values)
        page.click("#zoom-fit")
        page.keyboard.press("End")
        assert (page.locator(".node").count(), page.evaluate(NODES_OUTSIDE_THE_STAGE)) == (nodes, 0)
    stage = page.locator("#stage").bounding_box()
    for top, bottom in page.locator("button").evaluate_all(
        "buttons => buttons.map((button) => button.getBoundingClientRect()).map((box) => [box.top, box.bottom])"
    ):
        assert bottom <= stage["y"] or top >= stage["y"] + stage["height"]
    assert is_on_screen(page, "nav")


def test_zoom_keeps_the_place_under_the_pointer_or_in_the_middle(show):
    page = show("--values", LEAVES_27)
    page.keyboard.press("0")
    leaf = '.node[data-id="37"]'
    place, width = centre(page, leaf), page.locator(leaf).bounding_box()["width"]
    page.mouse.move(*place)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -500)
    page.keyboard.up("Control")
    page.wait_for_selector("#stage.zoomed")
    assert page.locator(leaf).bounding_box()["width"] > 2 * width
    assert centre(page, leaf) == pytest.approx(place, abs=4)
    page.locator(leaf).evaluate("leaf => leaf.scrollIntoView({block: 'center', inline: 'center'})")
    for key in "+-":
        page.keyboard.press(key)
        assert is_on_screen(page, leaf, within="#stage")
        assert not is_on_screen(page, ".node.here", within="#stage")


@pytest.mark.parametrize("device", [PHONE])
def test_a_pinch_keeps_the_place_between_the_fingers(show):
    page = show("--values", json.dumps(THREE_PLIES))
    node = '.node[data-id="5"]'
    (x, y), width = centre(page, node), page.locator(node).bounding_box()["width"]
    touch(page, *([(x - spread, y), (x + spread, y)] for spread in (30, 45, 60, 75)))
    page.wait_for_function(f"document.querySelector('{node}').getBoundingClientRect().width > {1.5 * width}")
    assert centre(page, node) == pytest.approx((x, y), abs=6)


def test_a_clicked_node_has_its_own_text(show):
    page = show("--values", json.dumps(THREE_PLIES))
    page.keyboard.press("c")
    for node, text in (
        (3, "Position: 0 → 0 → 0. Its value is 3."),
        (7, "Position: 0 → 1 → 1. It is cut, never read."),
        (8, "Position: 1. It is not reached yet."),
        (1, "Position: 0. Min is to move. Its value is 5 so far, with \u03b1=-∞ β=5."),
    ):
        page.click(f'.node[data-id="{node}"]')
        assert (page.inner_text("#story"), page.get_attribute("#story", "class")) == (text, "")
    page = show("--values", "[1,7]", "--algorithm", "mcts", "--playouts", "5")
    page.locator("#slider").fill("3")
    assert page.is_visible("#choices")
    page.click('.node[data-id="1"]')
    assert page.inner_text("#story") == "Position: 0. Its value is 1, after 1 visit."
    assert not page.is_visible("#choices")


def test_a_clicker_goes_one_step(show):
    page = show("--values", LEAVES_27)
    for key, step in ("PageDown", 2), ("PageDown", 3), ("PageUp", 2), ("Shift+PageDown", 12):
        page.keyboard.press(key)
        assert page.inner_text("#counter").startswith(f"{step} of")


def test_the_address_keeps_up_with_the_fastest_play_and_catches_up_after_a_flood(show, page, page_clock):
    show("--values", LEAVES_81, "--algorithm", "minimax")
    page.clock.pause_at(1_000_000)
    page.select_option("#speed", "16")
    page.keyboard.press("p")
    step_and_address = "[document.getElementById('counter').textContent.split(' ')[0], location.hash]"
    for step in 21, 41, 61:
        page.clock.run_for(1500)
        assert page.evaluate(step_and_address) == [str(step), f"#step={step}"]
    page.evaluate("for (let count = 0; count < 60; count++) document.getElementById('back').click()")
    page.clock.run_for(100)
    assert page.evaluate(step_and_address) == ["1", "#step=1"]
