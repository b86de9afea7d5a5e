"""From the page to the server and back, against a plain search that knows nothing of the review."""

import re

import chess
import pytest
from chess.engine import Limit

from tests.app.running import served, type_move, visit, wait_for
from zermelo.api import Engine
from zermelo.display.chances import win_chance
from zermelo.game_review.findings import Finding
from zermelo.library.games import Library

AHEAD = chess.Board("3r2k1/pp3ppp/2n5/8/8/2N2N1P/PP3PP1/4R1K1 w - - 0 20")
BEHIND = chess.Board("3r2k1/pp3ppp/2n5/8/8/2N4P/P4PP1/4R1K1 w - - 0 20")
# Each game is one move, which gives the rook away.
GAMES = {
    "white winning": (AHEAD, "Re8+"),
    "black winning": (AHEAD.mirror(), "Re1+"),
    "white losing": (BEHIND, "Re8+"),
    "black losing": (BEHIND.mirror(), "Re1+"),
}
# Here only Nxd5 is good, and the game's move leaves the rook.
ROOK_AHEAD = chess.Board("6k1/pp3ppp/2n5/3r4/8/2N2N1P/PP3PP1/6K1 w - - 0 20")
ROOK_BEHIND = chess.Board("6k1/pp3ppp/2n5/3r4/8/2N4P/P4PP1/6K1 w - - 0 20")
PUZZLES = {
    "one answer, white winning": (ROOK_AHEAD, "a3"),
    "one answer, black winning": (ROOK_AHEAD.mirror(), "a6"),
    "one answer, white losing": (ROOK_BEHIND, "a3"),
    "one answer, black losing": (ROOK_BEHIND.mirror(), "a6"),
}
# Qe8+ and Re8+ both mate in two.
ALL_GAMES = GAMES | PUZZLES | {"two mates": (chess.Board("2r3k1/5ppp/8/8/Q7/8/1q3PPP/4R1K1 w - - 0 30"), "h3")}
# Points of win chance. Two searches may disagree about a move between these.
SURELY_GOOD, SURELY_A_FAULT = 2, 12
EACH_KIND = 3
FAULTS = ("inaccuracy", "mistake", "blunder")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    games = "".join(f'[FEN "{board.fen()}"]\n\n{san} *\n\n' for board, san in ALL_GAMES.values())
    with served(games, folder, "--nodes", "10000") as run:
        yield run


def plain_search(board):
    """The mover's chances, some moves that are surely good, and some that are surely faults."""
    with Engine() as engine:
        lines = engine.analyse(board, Limit(depth=11), multipv=board.legal_moves.count())
    chances = {board.san(line["pv"][0]): win_chance(line["score"].pov(board.turn)) for line in lines}
    best = max(chances.values())
    good = [san for san, chance in chances.items() if best - chance <= SURELY_GOOD]
    played = [san for start, san in ALL_GAMES.values() if start == board]  # The page does not take these as tries.
    faults = [san for san, chance in chances.items() if best - chance >= SURELY_A_FAULT and san not in played]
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


def number_of(name):
    return list(ALL_GAMES).index(name) + 1


def demand(folder, name, *sans):
    """Makes the game's move a puzzle, as a review does that overlooks the other good moves."""
    board = ALL_GAMES[name][0].copy()
    with Library(folder / "library.sqlite") as library:
        review = library.review(number_of(name))
        findings = {0: Finding(solution=tuple(map(board.push_san, sans)))}
        library.store_review(review.number, review.game, review.report.analysis._replace(findings=findings))


def start_round(page, server, name):
    visit(page, server, f"game={number_of(name)}&ply=0")
    page.locator(".accuracy:visible").first.wait_for()
    page.locator("#typed").blur()
    page.keyboard.press("p")
    wait_for(page, "#verdict", "Find the better move.")


def is_accepted(page, san):
    type_move(page, san)
    wait_for(page, "#verdict", re.compile(f"✓|{re.escape(san)} is not it"))
    is_right = "✓" in page.inner_text("#verdict")
    assert ("counts as missed" in page.inner_text("#verdict")) != is_right
    return is_right


@pytest.mark.parametrize("name", GAMES | PUZZLES)
def test_practice_agrees_with_a_plain_search(page, server, folder, name):
    board, played = ALL_GAMES[name]
    chance, good, faults = plain_search(board)
    assert chance > 70 if "winning" in name else chance < 35
    if name in GAMES:
        demand(folder, name, good[0])
    else:
        assert len(good) == 1
    for san in good:
        start_round(page, server, name)
        assert is_accepted(page, san), san
    start_round(page, server, name)
    for san in dict.fromkeys([*faults, played]):
        assert not is_accepted(page, san), san


def test_practice_takes_a_second_way_to_mate(page, server, folder):
    demand(folder, "two mates", "Re8+", "Rxe8", "Qxe8#")
    start_round(page, server, "two mates")
    assert is_accepted(page, "Qe8+")
    assert page.inner_text("#as-good") == "Qe8+ is good too. The review's move is Re8+."
    page.click("#next")
    wait_for(page, "#outcome", "You solved 1 of 1 without help")
