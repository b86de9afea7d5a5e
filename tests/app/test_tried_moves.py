"""From the page to the server and back, against a plain search that knows nothing of the review."""

import re

import chess
import pytest
from chess.engine import Limit

from tests.app.running import served, type_move, visit
from zermelo.api import Engine
from zermelo.display.chances import win_chance

AHEAD = chess.Board("3r2k1/pp3ppp/2n5/8/8/2N2N1P/PP3PP1/4R1K1 w - - 0 20")
BEHIND = chess.Board("3r2k1/pp3ppp/2n5/8/8/2N4P/P4PP1/4R1K1 w - - 0 20")
# Each game is one move, which gives the rook away.
GAMES = {
    "white winning": (AHEAD, "Re8+"),
    "black winning": (AHEAD.mirror(), "Re1+"),
    "white losing": (BEHIND, "Re8+"),
    "black losing": (BEHIND.mirror(), "Re1+"),
}
# Points of win chance. Two searches may disagree about a move between these.
SURELY_GOOD, SURELY_A_FAULT = 2, 12
EACH_KIND = 3
FAULTS = ("inaccuracy", "mistake", "blunder")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    games = "".join(f'[FEN "{board.fen()}"]\n\n{san} *\n\n' for board, san in GAMES.values())
    with served(games, tmp_path_factory.mktemp("served"), "--nodes", "10000") as run:
        yield run


def plain_search(board):
    """The mover's chances, some moves that are surely good, and some that are surely faults."""
    with Engine() as engine:
        lines = engine.analyse(board, Limit(depth=9), multipv=board.legal_moves.count())
    chances = {board.san(line["pv"][0]): win_chance(line["score"].pov(board.turn)) for line in lines}
    best = max(chances.values())
    good = [san for san, chance in chances.items() if best - chance <= SURELY_GOOD]
    faults = [san for san, chance in chances.items() if best - chance >= SURELY_A_FAULT]
    assert good
    assert faults
    return best, good[-EACH_KIND:], faults[:EACH_KIND]


def verdict_on(page, san):
    type_move(page, san)
    page.locator("#verdict h2", has_text=re.compile(f"{re.escape(san)}[?!]*Yours: ")).wait_for()
    return page.inner_text("#verdict .word").lower().removeprefix("yours: ")


@pytest.mark.parametrize("name", GAMES)
def test_tried_moves_agree_with_a_plain_search(page, server, name):
    board, start = GAMES[name][0], f"game={list(GAMES).index(name) + 1}&ply=0"
    chance, good, faults = plain_search(board)
    assert chance > 70 if "winning" in name else chance < 35
    for san in good + faults:
        visit(page, server, start)
        assert (verdict_on(page, san) in FAULTS) == (san in faults), san


def test_a_position_that_the_game_never_reached_is_judged_too(page, server):
    board = BEHIND.copy()
    visit(page, server, "game=3&ply=0")
    for _ in chess.COLORS:
        _, good, faults = plain_search(board)
        assert verdict_on(page, faults[-1]) in FAULTS
        page.click("#back")
        assert verdict_on(page, good[-1]) not in FAULTS
        board.push_san(good[-1])
