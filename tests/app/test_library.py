"""The library, the report and the practice, on the page."""

import re
from itertools import islice, product

import chess
import chess.pgn
import pytest
from chess.engine import Cp, PovScore

from tests.app.running import (
    LICHESS_USER,
    arrived,
    downloaded,
    paste_games,
    press,
    tab_to,
    type_in,
    type_move,
    visit,
    wait_for,
)
from tests.browser import PHONE, on_both_screens, texts
from tests.game_review.pages import faint_text, pieces_of, pieces_on
from zermelo.game_review.evaluation import Evaluation, GameAnalysis
from zermelo.game_review.findings import Finding
from zermelo.library.export import PART
from zermelo.library.games import PAGE, Library

# Rd8+ mates in two, and any other move leaves the queen to decide.
MATE_IN_TWO = chess.Board("r5k1/5ppp/8/8/8/2q5/3R1PPP/3R2K1 w - - 0 30")


def game_text(white, black, date, moves="1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"):
    return f'[White "{white}"]\n[Black "{black}"]\n[Date "{date}"]\n[Result "{moves.split()[-1]}"]\n\n{moves}\n\n'


def call_me(page, name):
    page.click("#you")
    page.fill("#names", name)
    page.click("#profile .primary")
    page.locator("#profile").wait_for(state="hidden")
    arrived(page)


def search(page, words, count):
    page.fill("#find", words)
    wait_for(page, "#count", re.compile(f"^{count} (of|game)"))


@on_both_screens
def test_a_file_is_added_once_reviewed_searched_exported_and_deleted(page, server, device, tmp_path):
    name = f"Zoë{device['viewport']['width']} <i>"
    games = game_text(name, "Early", "1997.??.15") + "1. e4 e5 2. Ke3 *\n\n" + game_text("Late", name, "2020.02.03")
    (tmp_path / "mine.pgn").write_text(games + " " * 300_000, encoding="utf-8")
    visit(page, server, "view=games")
    for outcome in "2 games added, 1 skipped.", "0 games added, 2 already here, 1 skipped.":
        page.set_input_files("#file", tmp_path / "mine.pgn")
        wait_for(page, "#imported", f"mine.pgn: {outcome}")
    assert "Ke3 is illegal" in page.inner_text("#imported")
    search(page, name.replace("ë", "e"), 2)
    page.locator(".reviewed", has_text="accuracy").nth(1).wait_for()
    assert [text.split(" · ")[0] for text in texts(page, ".who > small")] == ["2020.02.03", "1997"]
    assert not faint_text(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    game, _ = downloaded(page, "#export")
    assert (game.headers["White"], chess.pgn.NAG_BLUNDER in game.end().parent.nags) == (name, True)
    for button in "li:first-child > .remove", "#agree":
        press(page, button)
    wait_for(page, "#count", re.compile("^1 (of|game)"))
    assert "Early" in page.inner_text("#list")


def test_a_file_is_read_in_the_encoding_that_was_chosen(page, server, tmp_path):
    (tmp_path / "old.pgn").write_text(game_text("Таль", "Ботвинник", "1960.03.15", "*"), encoding="windows-1251")
    visit(page, server, "view=games")
    for encoding, outcome in ("gb18030", "not gb18030; choose another encoding"), ("windows-1251", "1 game added."):
        page.select_option("#encoding", encoding)
        page.set_input_files("#file", tmp_path / "old.pgn")
        assert not page.input_value("#file")  # so it is ready for the same file before the server has answered
        wait_for(page, "#imported", outcome)
    wait_for(page, "#list a", "Таль - Ботвинник")


@pytest.mark.parametrize("device", [PHONE])
def test_a_user_name_fetches_games_and_a_second_search_replaces_the_first_by_keyboard_alone(page, server):
    visit(page, server, "view=new")
    page.keyboard.press("3")
    for user, outcome in ("nobody", re.compile("nobody.*Lichess", re.S)), (LICHESS_USER, "1 game added."):
        type_in(page, "#user", user)
        page.keyboard.press("Enter")
        wait_for(page, "#imported", outcome)
    for words in "2021-05 carla", "online":
        tab_to(page, "#export")
        page.keyboard.type(f"/{words}\n")
        page.locator("#list a:focus").wait_for()
        assert page.input_value("#find") == words
    page.keyboard.press("Enter")
    wait_for(page, "#title", "carla - Online")


@on_both_screens
def test_the_report_covers_the_library_and_shows_its_change(page, server):
    clean = game_text("Other", "Rita", "2019.03.01", "1. f3 e5 2. g4 Qh4# 0-1")
    paste_games(page, server, game_text("Other", "Rita", "2019.01.01") + clean)
    call_me(page, "Rita")
    visit(page, server, "view=report")
    assert page.inner_text("#report h1").startswith("Rita: ")
    page.click("#over-time summary")
    rows = {row.split("\t")[0]: row.split("\t") for row in page.locator("#over-time tr").all_inner_texts()}
    blunders = rows["Period"].index("Blunders in 100 moves")
    assert [rows[month][blunders] for month in ("2019-01", "2019-03")] == ["33.3", "0.0"]
    assert "Mate" in page.inner_text("#by-theme")
    assert not faint_text(page)


def test_an_only_move_that_was_found_is_marked(page, server):
    game = game_text("Finder", "Other", "2017.01.01", "30. Rd8+ Rxd8 31. Rxd8# 1-0")
    paste_games(page, server, f'[FEN "{MATE_IN_TWO.fen()}"]\n{game}')
    search(page, "Finder", 1)
    page.click("#list a")
    page.click("[data-ply='1']:has(.only)")
    assert texts(page, "#verdict h2 > :not(.score)") == ["30. Rd8+!", "Only move"]


def practise(page, server, board, san):
    """Starts a round on a game of this one move."""
    name = f"Solver {board.fen()}"
    white, black = (name, "Other") if board.turn else ("Other", name)
    tags = f'[FEN "{board.fen()}"]\n[WhiteElo "1400"]\n[BlackElo "1400"]\n'
    paste_games(page, server, tags + game_text(white, black, "2018.01.01", f"{san} *"))
    call_me(page, name)
    search(page, name, 1)
    page.click("#list a")
    page.locator(".accuracy").wait_for()
    page.keyboard.press("p")
    wait_for(page, "#verdict", "Position 1 of 1")


def test_a_line_is_played_to_its_point_by_keyboard_alone_and_comes_back_later(page, server):
    practise(page, server, MATE_IN_TWO, "h3")
    assert "You played 30. h3. Find the better move." in page.inner_text("#verdict")
    assert "Rd8" not in page.inner_text("body")
    assert page.locator(".arrow, #graph:visible, #moves:visible").count() == 0
    page.keyboard.type("mRd8\n")
    wait_for(page, "#verdict", "Right.")
    page.locator("#forward:disabled").wait_for()
    page.keyboard.type("Rxd8\n")
    wait_for(page, "#verdict h2", "Solved")
    assert "Of 100 players rated" in page.inner_text(".peers")
    press(page, "#next")
    wait_for(page, "#outcome", "You solved 1 of 1 without help")
    assert re.search("comes back (tomorrow|in \\d+ days)", page.inner_text("#outcome"))


@pytest.mark.parametrize("device", [PHONE])
def test_a_failed_try_counts_even_after_a_reload_and_the_position_is_found_by_its_theme(page, server, move):
    board = MATE_IN_TWO.mirror()
    practise(page, server, board, "h6")
    move("d7", "c7")
    wait_for(page, ".advice", "Rc7 is not it.")
    assert pieces_on(page) == pieces_of(board)
    assert "Rd1" not in page.inner_text("body")
    assert not faint_text(page)
    page.reload()
    wait_for(page, "#verdict", "counts as missed")
    page.click("#answer")
    wait_for(page, "#verdict h2", "The answer")
    assert texts(page, "#verdict .line button") == ["30... Rd1+", "31. Rxd1", "Rxd1#"]
    page.click("#next")
    wait_for(page, "#outcome", "You solved 0 of 1 without help")
    assert "comes back in 10 minutes" in page.inner_text("#outcome").replace("in 9 ", "in 10 ")
    page.select_option("[name=theme]", "mate")
    page.click("#start-early")
    wait_for(page, "#verdict", "Position 1 of")


def test_a_hint_counts_as_a_miss_and_the_position_is_exported(page, server):
    board = chess.Board(MATE_IN_TWO.fen().replace("2q5", "1q6"))
    practise(page, server, board, "h3")
    page.click("#round-hint")
    wait_for(page, ".advice", "Move the piece on d2.")
    type_move(page, "Rd8")
    wait_for(page, "#verdict", "Right.")
    page.locator("#forward:disabled").wait_for()
    type_move(page, "Rxd8")
    wait_for(page, "#verdict h2", "The answer")
    page.click("#next")
    wait_for(page, "#outcome", "You solved 0 of 1 without help")
    (puzzle,) = (game for game in downloaded(page, "text=All as PGN") if game.board() == board)
    assert [node.san() for node in puzzle.mainline()] == ["Rd8+", "Rxd8", "Rxd8#"]


@pytest.mark.parametrize("device", [PHONE])
def test_a_round_is_started_and_ended_early_and_puzzles_are_exported_in_parts_by_keyboard_alone(page, server):
    # The positions differ in where White's king and pawn stand.
    with Library(server.library) as library:
        for king, pawn in islice(product(["a1", "b1", "h1", "g1", "f1", "e1", "h2", "g2", "f2"], "abcdefgh"), PART + 1):
            board = chess.Board("k7/8/8/3r4/8/2N5/8/8 w - - 0 30")
            board.set_piece_at(chess.parse_square(king), chess.Piece.from_symbol("K"))
            board.set_piece_at(chess.parse_square(f"{pawn}6"), chess.Piece.from_symbol("P"))
            capture, game = board.parse_san("Nxd5"), chess.pgn.Game.from_board(board)
            game.add_variation(board.parse_san("Na4"))
            scores = Evaluation(PovScore(Cp(500), chess.WHITE), (capture,)), Evaluation(PovScore(Cp(0), chess.BLACK))
            game_id = library.add_game(game, "file", side=chess.WHITE, needs_review=False)
            library.store_review(game_id, game, GameAnalysis(scores, 0, {0: Finding(solution=(capture,))}))
    visit(page, server, "view=new")
    page.keyboard.press("4")
    first, second = (downloaded(page, f"text=Part {part}") for part in (1, 2))
    assert len(first) == PART
    assert len({game.board().fen() for game in first + second}) == int(texts(page, "#counts b")[-1])
    press(page, "#start-round")
    wait_for(page, "#verdict", "Position 1 of 10")
    page.keyboard.press("a")
    wait_for(page, "#verdict h2", "The answer")
    press(page, "#end-round")
    wait_for(page, "#outcome", "You solved 0 of 1 without help")
    assert not page.is_visible("#go-on")
    with Library(server.library) as library:
        library.delete(range(game_id - PART, game_id + 1))


def test_games_come_from_chess_com_and_a_long_list_shows_more(page, server):
    visit(page, server, "view=games")
    page.select_option("[name=site]", "chess-com")
    page.fill("#user", "Anna")
    page.click("#from-site button")
    wait_for(page, "#imported", "Anna: 2 games added.")
    # Games without moves need no review.
    paste_games(
        page, server, "".join(game_text("Many", f"No. {number}", "2016.01.01", "*") for number in range(PAGE + 1))
    )
    search(page, "Many", PAGE + 1)
    assert page.locator("#list a").count() == PAGE
    page.click("#more-games")
    page.locator("#more-games").wait_for(state="hidden")
    assert len(set(texts(page, "#list .who > span"))) == page.locator("#list a").count() == PAGE + 1
