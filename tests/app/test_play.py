"""A game against the engine, on the page."""

import socket

import chess

from engine.human.levels import HIGHEST_ELO
from tests.app.running import arrived, downloaded, press, running_app, tab_to, type_in, type_move, visit, wait_for
from tests.browser import DESKTOP, is_on_screen, on_both_screens, texts
from tests.display.games import board_after
from tests.game_review.pages import faint_text, pieces_of, pieces_on
from zermelo.api.people import level_resigns

PROMOTION = "7k/P5pp/8/8/8/8/8/K7 w - - 0 1"
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 20"


def start(page, server, *, side="white", clock="", start="", position=None, level="800"):
    visit(page, server, "view=new")
    page.fill("#level", level)
    page.check(f"#new-game [name=side][value={side}]")
    page.check(f"[name=clock][value={'other' if clock else repr('')}]")
    if clock:
        page.fill("[name=otherClock]", clock)
    page.select_option("[name=start]", "position" if position else start)
    if position:
        page.fill("[name=position]", position)
    page.click("#begin")
    page.locator("body[data-view=play]").wait_for()


def played(page, plies):
    page.locator(f"[data-ply='{plies}']").wait_for()
    return " ".join(texts(page, "#moves > button > span"))


@on_both_screens
def test_moves_a_hint_a_take_back_a_draw_offer_and_resigning(page, server, move):
    start(page, server, clock="60+5")
    move("e2", "e4", drags=True)
    opening = played(page, 2)
    assert pieces_on(page) == pieces_of(board_after(opening))
    assert page.inner_text("#top-player .name") == "Zermelo 800"
    assert page.locator("#white-clock.running").count() == 1
    page.click("#draw")
    wait_for(page, ".advice", "Zermelo declines")
    page.click("#hint")
    wait_for(page, ".advice", "Hint: ")
    assert board_after(opening).parse_san(page.inner_text(".advice").split()[1].rstrip("."))
    assert page.locator(".arrow").count() == 1
    assert not faint_text(page)
    page.click("#undo")
    wait_for(page, ".advice", "Took back 1. e4")
    assert pieces_on(page) == pieces_of(chess.Board())
    page.click("#resign")
    page.click("#agree")
    wait_for(page, ".advice", "White resigns: Zermelo wins, 0-1.")


@on_both_screens
def test_a_promotion_mates_and_one_click_reviews_the_game(page, server, move):
    start(page, server, position=PROMOTION)
    move("a7", "a8")
    page.click("#promotion [aria-label=rook]")
    wait_for(page, "#verdict", "Checkmate: you win, 1-0.")
    assert is_on_screen(page, "#verdict h2")
    page.click("#review-game")
    wait_for(page, "#bottom-player", "accuracy")
    assert texts(page, "#bottom-player .name, [data-ply='1'] span")[0] == "You"
    assert played(page, 1).startswith("a8=R#")


@on_both_screens
def test_odds_black_a_hint_a_take_back_resigning_and_the_review_by_keyboard_alone(page, server):
    visit(page, server, "view=new")
    tab_to(page, "#new-game [name=side]:checked")
    for _ in "random", "black":
        page.keyboard.press("ArrowRight")
    tab_to(page, "[name=start]")
    page.keyboard.press("ArrowDown")
    press(page, "#begin")
    played(page, 1)
    assert "#white-queen" not in pieces_on(page).values()
    page.keyboard.type("mKe7\n")
    wait_for(page, "#status", "Ke7 is illegal")
    page.keyboard.type("Nf6\n")
    assert played(page, 3).split()[1] == "Nf6"
    for key in "Escape", "u":
        page.keyboard.press(key)
    wait_for(page, ".advice", "Took back 1... Nf6")
    page.keyboard.press("h")
    wait_for(page, ".advice", "Hint: ")
    for button in "#resign", "#agree":
        press(page, button)
    wait_for(page, ".advice", "Black resigns")
    press(page, "#review-game")
    wait_for(page, "#top-player", "accuracy")


@on_both_screens
def test_a_level_resigns_a_lost_game_and_a_take_back_undoes_the_move_before_by_keyboard_alone(page, server):
    moves = "e4 e5 Nf3 Qh4 Nxh4"
    steps = next(count for count in range(8, 48) if level_resigns(board_after(moves), HIGHEST_ELO - 50 * count))
    visit(page, server, "view=new")
    tab_to(page, "#level")
    for key in "End", *["ArrowLeft"] * (steps + 1):
        page.keyboard.press(key)
    tab_to(page, "[name=start]")
    page.keyboard.press("End")
    type_in(page, "[name=position]", moves)
    page.keyboard.press("Enter")
    wait_for(page, "#verdict", "Black resigns: you win, 1-0.")
    assert is_on_screen(page, ".advice")
    press(page, "#undo")
    wait_for(page, ".advice", "Took back 3. Nxh4.")


def test_the_server_says_when_the_flag_has_fallen(page, server):
    start(page, server, clock="0.02")
    wait_for(page, ".advice", "White ran out of time: Zermelo wins, 0-1.")
    assert page.inner_text("#white-clock") == "0:00.0"


def test_a_position_that_cannot_arise_is_refused_in_the_form(page, server):
    visit(page, server, "view=new")
    page.select_option("[name=start]", "position")
    page.fill("[name=position]", "8/8/8/8/8/8/8/K7 w")
    page.click("#begin")
    wait_for(page, "#new-game .problem", "a king is missing")


def test_a_game_survives_a_reload_and_a_kill_and_a_level_on_a_clock_takes_its_time(browser, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with browser.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        with running_app(tmp_path, "--port", port) as first:
            assert first.port == int(port)
            start(page, first, side="black", clock="30")
            played(page, 1)
            type_move(page, "Nc6")
            moves = played(page, 3)
            page.reload()
            arrived(page)
            assert played(page, 3) == moves
            first.kill()
            first.wait()
        with running_app(tmp_path, waits=True) as second:
            visit(page, second)
            assert played(page, 3) == moves
            assert texts(page, ".player .name") == ["Zermelo 800", "You"]
            assert page.inner_text("#black-clock").startswith("2")
            start(page, second, side="black", clock="1", position=MIDDLEGAME)
            played(page, 1)
            # The level's own search takes milliseconds, and a busy machine can only make the wait longer.
            assert page.inner_text("#white-clock") < "0:59"


def test_a_game_of_chess960_starts_from_the_form_and_is_answered(page, server):
    start(page, server, start="chess960")
    arrived(page)
    shown = pieces_on(page)
    (board,) = (each for each in map(chess.Board.from_chess960_pos, range(960)) if pieces_of(each) == shown)
    type_move(page, "e4")
    for san in played(page, 2).split():
        board.push_san(san)
    assert pieces_on(page) == pieces_of(board)
    page.click("#resign")
    page.click("#agree")
    wait_for(page, ".advice", "White resigns")
    visit(page, server, "view=games")
    games = downloaded(page, "#export")
    assert any(game.headers.get("Variant") == "Chess960" and game.end().board() == board for game in games)
