"""A reviewed game in the app, as `review --serve` opens it."""

import re

import chess
import pytest

from tests.app.running import type_move, visit, wait_for
from tests.browser import PHONE, is_on_screen, on_both_screens, texts
from tests.display.games import board_after
from tests.game_review.pages import faint_text, pieces_of, pieces_on
from zermelo import human_moves

BEFORE_THE_BLUNDER = "e4 e5 Bc4 Nc6 Qh5"


@pytest.fixture
def server(reviewed):
    return reviewed


@on_both_screens
def test_a_move_by_click_drag_or_keyboard_gets_a_verdict_a_reason_and_the_reply(page, server, move):
    visit(page, server, "game=1&ply=5")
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
    visit(page, server, "game=2&ply=0")
    move("e1", "h1")
    wait_for(page, "#verdict h2", "1. O-O")
    page.click("#back")
    move("b7", "b8", drags=True)
    page.click("#promotion [aria-label=knight]")
    wait_for(page, "#verdict h2", "1. b8=N")


@on_both_screens
def test_the_players_report_has_counts_plots_and_links_to_its_games(page, server, device):
    visit(page, server)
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
    page.locator("#by-opening [open] a").wait_for()


def test_a_stopped_server_is_named(page, server):
    visit(page, server, "game=1")
    page.route("**/keep?*", lambda route: route.abort())
    type_move(page, "d4")
    wait_for(page, "#status", "still running?")


@on_both_screens
def test_a_fault_is_measured_against_peers_and_its_reason_is_played_by_keyboard_alone(page, server):
    visit(page, server, "game=1&ply=5")
    page.keyboard.press("w")
    board = board_after(BEFORE_THE_BLUNDER)
    sentence = r"Of 100 players rated (\d+), (\d+) would find (\S+) and (\d+) would play Nf6\."
    found = re.fullmatch(sentence, page.inner_text(".peers"))
    chances = human_moves(board, int(found[1]))
    assert int(found[2]) == pytest.approx(100 * chances[board.parse_san(found[3])], abs=10)
    assert int(found[4]) == pytest.approx(100 * chances[board.parse_san("Nf6")], abs=10)
    assert "Black's worst move" in page.inner_text(".advice")
    assert texts(page, "[data-ply='1'] .tag, [data-ply='6'] .tag") == ["book", "worst"]
    assert [line for line in page.inner_text("#game").splitlines() if "%" in line] == texts(page, ".expected")
    assert "expected score" in page.inner_text("#meaning")
    assert not faint_text(page)
    for show in lambda: page.keyboard.press("s"), lambda: page.click("#why"):
        show()
        wait_for(page, "#verdict h2", "4. Qxf7#What Nf6?? allows")
        assert pieces_on(page) == pieces_of(board_after(f"{BEFORE_THE_BLUNDER} Nf6 Qxf7#"))
        page.keyboard.press("Escape")


def spoiled(people):
    """As if the short search had misjudged every move."""
    return people | {"moves": [move | {"score": "-9.99", "mark": "??"} for move in people["moves"]]}


def test_peoples_moves_give_the_games_move_the_reviews_score_and_mark(page, server):
    visit(page, server, "game=1&ply=1")
    shown = page.inner_text("#verdict h2 .score")
    page.click("#back")
    asked = {"fen": chess.STARTING_FEN, "moves": ""}  # Firefox does not pass on the request's own body.
    page.route("**/people?*", lambda route: route.fulfill(json=spoiled(route.fetch(post_data=asked).json())))
    page.click("#engine-switch")
    wait_for(page, ".choice", "e4")
    choices = dict(zip(texts(page, ".choice button"), texts(page, ".choice .score"), strict=True))
    page.click("#engine-switch")
    page.unroute("**/people?*")
    assert (choices["1. e4"], choices["1. d4??"]) == (shown, "-9.99")


def test_a_tried_line_is_kept_through_steps_back_and_a_reload_until_it_is_deleted(page, server):
    visit(page, server, "game=1&ply=1")
    for san in "c5", "Nf3":
        type_move(page, san)
        wait_for(page, "#verdict h2", san)
    for key in "Escape", "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert pieces_on(page) == pieces_of(board_after("e4 c5 Nf3"))
    page.reload()
    wait_for(page, "#verdict h2", "2. Nf3Variation: ")
    assert texts(page, "[data-ply='2'] + .variation button") == ["1... c5", "2. Nf3"]
    page.keyboard.press("Delete")
    wait_for(page, "#verdict h2", "1... c5")
    assert texts(page, "[data-ply='2'] + .variation button") == ["1... c5"]


def test_a_line_may_go_on_from_the_last_move_without_becoming_the_game(page, server):
    visit(page, server, "game=2&ply=2")
    type_move(page, "Kd2")
    wait_for(page, "#verdict h2", "2. Kd2")
    assert page.locator("#moves > button").count() == 2
    assert page.locator(".variation [aria-current]").inner_text().startswith("2. Kd2")


@pytest.mark.parametrize("device", [PHONE])
@pytest.mark.parametrize(("width", "height"), [(768, 1024), (1024, 768)])
def test_a_tablet_has_room_for_six_rows_of_moves_beside_a_fault(page, server, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, server, "game=1&ply=6")
    moves = page.locator("#moves").bounding_box()
    assert min(moves["height"], height - moves["y"]) >= 6 * page.locator("[data-ply='1']").bounding_box()["height"]
    assert is_on_screen(page, ".advice")


@pytest.mark.parametrize("game", ["77", "x"])
def test_a_link_to_a_missing_game_says_so(page, server, game):
    visit(page, server, f"game={game}")
    wait_for(page, "#notice", f"The library has no game {game}")


@pytest.mark.parametrize("device", [PHONE])
@pytest.mark.parametrize(("width", "height"), [(667, 375), (640, 360), (360, 640)])
def test_a_small_screen_shows_every_button_and_a_tried_moves_verdict(page, server, move, width, height):
    page.set_viewport_size({"width": width, "height": height})
    visit(page, server, "game=1&ply=5")
    assert all(is_on_screen(page, f"#{name}") for name in ("first", "back", "forward", "last", "fault", "flip"))
    move("b7", "b6")
    wait_for(page, "#verdict h2", "3... b6??")
    assert all(is_on_screen(page, part) for part in ("#verdict h2", ".advice", "#board", "#leave", "#flip"))
    assert page.evaluate("document.documentElement.scrollWidth") <= width
