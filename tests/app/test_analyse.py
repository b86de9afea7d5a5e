"""Analysis of a position or a game that has no review."""

import chess
import pytest

from tests.app.running import arrived, press, visit, wait_for
from tests.browser import DESKTOP, PHONE, on_both_screens, texts
from tests.game_review.pages import faint_text, pieces_of, pieces_on
from zermelo import human_moves

BACK_RANK = chess.Board("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1")


def paste(page, server, text):
    visit(page, server, "view=analyse")
    page.keyboard.type("o")
    page.keyboard.insert_text(text)
    press(page, "#opener .primary")
    page.locator("#opener").wait_for(state="hidden")
    arrived(page)


@pytest.mark.parametrize(
    ("device", "board", "line"), [(DESKTOP, BACK_RANK, "#11. Ra8#"), (PHONE, BACK_RANK.mirror(), "#-11... Ra1#")]
)
def test_a_pasted_fen_gets_the_engines_lines_and_peoples_moves_by_keyboard_alone(page, server, board, line):
    paste(page, server, board.fen())
    wait_for(page, "#lines .line:first-of-type", line)
    page.locator(".choice").first.wait_for()
    likeliest, chance = next(iter(human_moves(board, int(page.inner_text("#people h3").split()[-1])).items()))
    assert page.inner_text("#choice-0-0").split()[-1] == board.san(likeliest)
    assert page.locator(".choice b").first.inner_text() == str(round(100 * chance))
    assert not faint_text(page)
    press(page, "#line-0-0")
    wait_for(page, "#depth", "the game is over")


@on_both_screens
def test_the_lines_deepen_and_moves_tried_in_a_pasted_game_are_kept(page, server, move):
    paste(page, server, '[White "Pasted"]\n\n1. d4 {Solid.} d5 (1... f5) *')
    wait_for(page, "#depth", "depth")
    depth = page.inner_text("#depth")
    page.locator("#depth", has_not_text=depth).wait_for()
    assert page.locator("#lines .line").count() == 3
    page.click("[data-ply='1']")
    move("g8", "f6")
    wait_for(page, "#verdict h2", "1... Nf6Yours: ")
    page.goto("about:blank")
    visit(page, server, "view=analyse")
    assert texts(page, ".variation button") == ["1... f5", "1... Nf6"]
    assert "Solid." in page.inner_text("#moves")


@on_both_screens
def test_a_position_is_set_up_by_hand_checked_and_played_from(page, server, move):
    visit(page, server, "view=setup")
    page.click("#clear-board")
    move("e1")
    page.click("#hold-black-rook")
    move("a2", "b2", "b2")
    page.click("#editor .primary")
    wait_for(page, "#editor .problem", "a king is missing")
    page.click("#hold-black-king")
    move("e8")
    move("a2", "a7", drags=True)
    page.check("[name=turn][value=b]")
    page.click("#editor .primary")
    wait_for(page, "#lines .line:first-of-type", "1... ")
    fen = "4k3/r7/8/8/8/8/8/4K3 b - - 0 1"
    assert pieces_on(page) == pieces_of(chess.Board(fen))
    page.click("#more")
    page.click("#play-here")
    page.locator("#new-game").wait_for()
    assert page.input_value("[name=position]") == fen
