import io
import re
from pathlib import Path

import chess.pgn
import pytest
from chess.engine import Limit

from engine.errors import InputError
from zermelo.cli.main import invoke
from zermelo.play import opponent
from zermelo.play.terminal import session

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Plays in an empty folder with these lines piped in, and returns the status and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = invoke(["play", "--depth", "3", *arguments])
        return status, "".join(capsys.readouterr())

    return run


def saved():
    (path,) = Path().glob("zermelo-*.pgn")
    return chess.pgn.read_game(io.StringIO(path.read_text()))


def test_a_hint_finds_the_mate_and_playing_it_wins(play):
    status, output = play(MATE_IN_ONE, "--elo", "400", typed="hint\nra8\n")
    assert status == 0
    assert "Hint: Ra8#. It mates in 1." in output
    assert "Checkmate: you win, 1-0." in output
    assert (saved().headers["FEN"], saved().headers["Result"]) == (MATE_IN_ONE, "1-0")


def test_why_gives_the_verdict_on_the_last_move_and_its_reason(play):
    _, output = play("4k3/8/8/3r4/8/8/7P/4KQ2 w - - 0 1", typed="why\nQb5+\nwhy\n")
    assert "You have made no move yet." in output
    assert "1. Qb5+ was a blunder. Leaves the queen on b5 undefended." in " ".join(output.split())


def test_the_engine_moves_first_when_it_is_its_turn(play):
    assert "Checkmate: Zermelo wins, 1-0." in play(MATE_IN_ONE, "--colour", "black")[1]
    assert (saved().headers["White"], saved().headers["Black"]) == ("Zermelo", "You")


def test_an_illegal_move_is_told_why_and_changes_nothing(play):
    _, output = play("4k3/4r3/8/8/8/8/4N3/4K3 w - - 0 1", typed="Nc3\nhepl\nundo\nhelp\nmoves\n")
    for words in ("pinned", "Did you mean help?", "no move to take back", "resign  give up", "Kd1 Kd2 Kf1 Kf2"):
        assert words in output
    assert not list(Path().iterdir())


def test_a_lost_game_can_be_resumed_and_taken_back(play):
    assert "Zermelo wins, 0-1" in play("f3 e5", "--pgn", "game.pgn", typed="g4\n")[1]
    _, output = play("--resume", "game.pgn", typed="e4\nundo\nquit\n")
    assert "The game is over." in output
    assert Path("game.pgn").read_text().endswith("1. f3 e5 *\n\n")


def test_a_game_from_elsewhere_is_played_on_in_a_new_file(play):
    text = '[White "Anna"]\n[Result "0-1"]\n\n1. e4 e5 0-1\n'
    Path("theirs.pgn").write_text(text)
    play("--resume", "theirs.pgn", typed="Nf3\n")
    assert Path("theirs.pgn").read_text() == text
    assert len(list(saved().mainline())) == 4


def test_each_new_game_gets_a_file_of_its_own(play):
    play(typed="e4\n")
    play(typed="d4\n")
    assert len(list(Path().iterdir())) == 2


def test_a_game_that_cannot_be_saved_goes_on_and_is_printed(play, monkeypatch):
    def full_disk(game, path):
        raise InputError("no space left")

    monkeypatch.setattr(session, "save", full_disk)
    _, output = play(typed="a3\nh3\n")
    assert "Not saved: no space left" in output
    assert '[Event "Casual game"]' in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--elo", "399"], "400"),
        (["--colour", "green"], "white, black or random"),
        (["--clock", "fast"], "minutes"),
        (["--pgn", "kept.pgn"], "already exists"),
        (["--pgn", "nowhere/game.pgn"], "does not exist"),
        (["--resume", "missing.pgn"], "missing.pgn"),
        (["e4", "--resume", "kept.pgn"], "not both"),
        (["f3 e5 g4 Qh4#"], "already over"),
        (["e4 e4"], "e4"),
    ],
)
def test_bad_input_gets_one_line(play, arguments, cause):
    Path("kept.pgn").write_text("1. e4 *")
    status, output = play(*arguments)
    assert (status, output.count("\n")) == (2, 1)
    assert cause in output
    assert Path("kept.pgn").read_text() == "1. e4 *"


@pytest.mark.parametrize(
    ("piece", "colour", "pieces", "castling"),
    [
        ("queen", "white", "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "KQkq"),
        ("Rook", "black", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR", "Kkq"),
        ("knight", "black", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR", "KQkq"),
    ],
)
def test_at_odds_the_engine_lacks_the_piece(play, piece, colour, pieces, castling):
    assert play("--odds", piece, "--colour", colour, typed="e4\n" * (colour == "white"))[0] == 0
    assert saved().headers["FEN"] == f"{pieces} w {castling} - 0 1"


def test_odds_turn_the_opponent_model_on_and_so_does_resuming(play, monkeypatch):
    ratings = []
    monkeypatch.setattr("engine.searcher.searcher.play_against", lambda *arguments: ratings.append(arguments[-1]))
    play("--odds", "queen", "--rating", "1100", "--pgn", "game.pgn", typed="a3\n")
    play("--resume", "game.pgn", typed="h3\n")
    play("--odds", "queen", typed="a3\n")
    play(typed="a3\n")
    assert ratings == [1100, 1100, 1500]


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--odds", "king"], "queen, rook or knight"), (["--odds", "rook", "e4"], "without a")]
)
def test_impossible_odds_are_refused(play, arguments, cause):
    status, output = play(*arguments)
    assert status == 2 and cause in output


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ([], "declines: there is still much to play for"),
        (["--odds", "queen"], "declines: there is still much to play for"),
        (["3qk3/p7/8/8/8/8/P7/4K3 w - - 0 50"], "declines: it thinks that it stands better"),
        (["rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"], "accepts your offer: a draw, 1/2-1/2"),
        (["4k3/8/8/p7/P7/8/8/4K3 w - - 0 50"], "accepts your offer: a draw, 1/2-1/2"),
    ],
)
def test_the_offer_of_a_draw_is_weighed(play, arguments, answer):
    assert f"Zermelo {answer}." in play(*arguments, typed="draw\n")[1]


def test_an_agreed_draw_is_saved_and_can_be_taken_back(play):
    play("4k3/8/8/p7/P7/8/8/4K3 w - - 0 50", typed="draw\n")
    assert (saved().headers["Result"], saved().headers["ZermeloEnd"]) == ("1/2-1/2", "agreement")
    (path,) = Path().glob("zermelo-*.pgn")
    assert "The game goes on." in play("--resume", str(path), typed="undo\n")[1]
    assert saved().headers["Result"] == "*"


@pytest.mark.parametrize("mirrored", [False, True], ids=["white", "black"])
@pytest.mark.parametrize(
    ("fen", "is_ahead"), [("4k3/p7/8/8/8/8/PP6/R3K3 w - - 0 50", True), ("r3k3/pp6/8/8/8/8/P7/4K3 w - - 0 50", False)]
)
def test_a_hint_and_a_draw_offer_know_who_is_a_rook_ahead(play, monkeypatch, fen, is_ahead, mirrored):
    for name in ("HINT_LIMIT", "OFFER_LIMIT"):
        monkeypatch.setattr(opponent, name, Limit(nodes=3000))
    board = chess.Board(fen).mirror() if mirrored else chess.Board(fen)
    _, output = play(board.fen(), typed="hint\ndraw\n")
    chances = int(re.search(r"expected score is then (\d+)%", output)[1])
    assert chances > 80 if is_ahead else chances < 20
    assert ("accepts your offer" if is_ahead else "it stands better") in output


@pytest.mark.parametrize(
    ("fen", "move", "verdict"),
    [
        ("4k3/8/8/3r4/8/8/7P/4KQ2 w - - 0 1", "Qb5+", "a blunder"),
        ("4kq2/7p/8/8/3R4/8/8/4K3 b - - 0 1", "Qb4+", "a blunder"),
        ("4k3/p7/8/3r4/8/8/7P/3QK3 w - - 0 1", "Qxd5", "best"),
        ("3qk3/7p/8/8/3R4/8/P7/4K3 b - - 0 1", "Qxd4", "best"),
    ],
)
def test_why_judges_both_colours(play, fen, move, verdict):
    assert re.search(rf"{re.escape(move)} was (the )?{verdict}", play(fen, typed=f"{move}\nwhy\n")[1])


def test_a_saved_game_can_be_read_in_a_named_encoding(play):
    Path("game.pgn").write_text('[Site "Рига"]\n[ZermeloSave "1"]\n\n1. e4 e5 *', encoding="cp1251")
    assert play("--resume", "game.pgn", "--encoding", "windows-1251")[0] == 0
    assert '[Site "Рига"]' in Path("game.pgn").read_text("utf-8")
