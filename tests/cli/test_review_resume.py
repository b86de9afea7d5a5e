import json
import lzma
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import platformdirs
import pytest

from tests.display.games import OPERA, SCHOLARS_MATE
from zermelo.app.server import Server
from zermelo.cli.main import invoke
from zermelo.game_review.reviewer import Reviewer
from zermelo.library import database

CHESS960 = '[Variant "Chess960"]\n[FEN "1r2k2r/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBhb - 0 1"]\n\n1. O-O O-O-O *'
GAMES = [SCHOLARS_MATE, "1. e4 e5 2. Ke3 *", CHESS960, OPERA]
ARGUMENTS = ["review", "games.pgn", "--nodes", "300", "--html", "out.html", "--pgn", "out.pgn", "--puzzles", "p.pgn"]


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    """Runs a review that is interrupted when it has searched `most` games. Gives its outputs and searches."""
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text("\n\n".join(GAMES))
    search = Reviewer.analyse

    def run(*arguments, most=None):
        searched = []

        def counted(reviewer, start, moves):
            if len(searched) == most:
                raise KeyboardInterrupt
            searched.append(len(moves))
            return search(reviewer, start, moves)

        monkeypatch.setattr(Reviewer, "analyse", counted)
        status = invoke([*ARGUMENTS, *arguments])
        printed, run.errors = capsys.readouterr()
        files = {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "games.pgn"}
        for name in files:
            os.remove(name)
        return (status, printed, files), searched

    return run


def state_folder():
    return platformdirs.user_state_path("zermelo", appauthor=False)


def journal_path():
    return database.default_path()


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_stopped_review_goes_on_to_the_same_bytes_and_searches_each_game_once(review, flags):
    unbroken, plies = review(*flags)
    (status, _, files), _ = review(*flags, most=1)
    assert (status, files) == (130, {})
    assert "Stopped after 1 finished game. To go on, add --resume" in review.errors
    assert review(*flags, "--resume", most=1)[1] == plies[1:2]
    assert review(*flags, "--resume") == (unbroken, plies[2:])
    assert review(*flags, "--resume") == (unbroken, plies)
    assert "No finished game" in review.errors


def test_a_review_that_is_killed_leaves_nothing_but_its_journal(review):
    unbroken, _ = review()
    command = [sys.executable, "-m", "zermelo", *ARGUMENTS]
    Path("games.pgn").write_text("\n\n".join(GAMES + [OPERA] * 1000))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert any(line.startswith("Game 4") for line in process.stdout)
        process.kill()
    assert os.listdir() == ["games.pgn"]
    Path("games.pgn").write_text("\n\n".join(GAMES))
    assert review("--resume") == (unbroken, [])


def test_forgetting_to_resume_loses_nothing_and_a_changed_game_is_searched_again(review):
    review(most=2)
    review(most=0)
    assert "--resume would go on after 2 finished games" in review.errors
    Path("games.pgn").write_text("\n\n".join(["1. d4 *", *GAMES[1:3]]))
    assert review("--resume")[1] == [1]


def test_other_settings_are_refused_by_name(review):
    review(most=1)
    (status, _, _), searched = review("--resume", "--hash", "1")
    assert (status, searched) == (2, [])
    assert "option hash was not given and is now 1" in review.errors
    assert review("--resume")[1] == [2, 33]


@pytest.mark.parametrize("trouble", ["damaged", "newer"])
def test_a_journal_that_cannot_be_used_is_named_once_and_left_alone(review, trouble, monkeypatch):
    unbroken, plies = review()
    journal_path().unlink()
    with monkeypatch.context() as patch:
        patch.setattr(database, "VERSION", database.VERSION + 1)
        review(most=1)
    if trouble == "damaged":
        journal_path().write_bytes(b"not a journal" * 100)
    before = journal_path().read_bytes()
    assert review("--resume") == (unbroken, plies)
    assert review.errors.count(str(journal_path())) == 1
    assert journal_path().read_bytes() == before


def test_a_flipped_bit_costs_at_most_one_game(review):
    unbroken, _ = review()
    review(most=2)
    path = journal_path()
    with closing(sqlite3.connect(path)) as database:
        database.execute("VACUUM")  # Only some builds of SQLite wipe the rows that they delete.
    whole = path.read_bytes()
    first, second = (found.start() for found in re.finditer(b'"evaluations"', whole))
    for place in first, first + 17, first + 40, second - 3, second + 17, second - 60:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        outputs, searched = review("--resume")
        assert (outputs, len(searched) <= 2) == (unbroken, True)


def test_a_network_is_known_by_its_contents(review, tmp_path_factory):
    first, second = (tmp_path_factory.mktemp("networks") / "own.nnue" for _ in range(2))
    one, another = (
        lzma.decompress(path.read_bytes()) for path in Path(__file__).parents[1].glob("promises/*/network.nnue.xz")
    )
    first.write_bytes(one)
    review("--option", f"EvalFile={first}", most=1)
    first.rename(second)
    assert review("--resume", "--option", f"EvalFile={second}", most=1)[1] == [2]
    first.write_bytes(another)
    (status, _, _), searched = review("--resume", "--option", f"EvalFile={first}")
    assert (status, searched) == (2, [])
    assert "option evalfile was contents" in review.errors


@pytest.mark.parametrize("most", [None, 2])
def test_a_plain_review_leaves_the_games_of_a_served_one(review, monkeypatch, most):
    monkeypatch.setattr(Server, "run", lambda server, *arguments, **flags: server._listener.close())
    review("--serve", most=most)
    review()
    review("--resume")
    assert review("--serve", "--resume")[1] == []


@pytest.fixture
def second_release(review):
    """The rows that the second release stored of a served review of these games, at this test's path."""
    rows = json.loads(Path(__file__).with_name("review_journal_1.json").read_text())
    state_folder().mkdir(parents=True)
    with closing(sqlite3.connect(state_folder() / "reviews.sqlite", isolation_level=None)) as old:
        old.executescript("CREATE TABLE games (file, settings, game, findings); PRAGMA user_version = 1;")
        old.executemany(
            "INSERT INTO games VALUES (?, ?, ?, ?)", [(ascii(os.path.abspath("games.pgn")), *row) for row in rows]
        )
        yield old, [json.loads(findings) for *_, findings in rows]


def test_the_first_format_of_the_journal_is_read(review, second_release):
    (status, printed, _), searched = review("--resume", "--json")
    assert (status, searched) == (0, [])
    for game, stored in zip(json.loads(printed)["games"], second_release[1], strict=True):
        assert game["nodes"] == stored["nodes"]
        for move, (before, after) in zip(game["moves"], pairwise(stored["opinions"]), strict=True):
            sign = -1 if move["side"] == "white" else 1
            assert [move["score"]["cp"], move["score"]["mate"]] == [number and sign * number for number in after[:2]]
            assert len(move["better"]) in (0, len(before[2].split()))
    assert review("--resume", "--nodes", "301")[0][0] == 2
    assert "it was begun with --nodes 300" in review.errors


@pytest.mark.parametrize(("sound", "damaged"), [("[[", "[z"), ("h5f7", "h5f6"), ("opinions", "opinionr"), ('"],[', "")])
def test_a_damaged_game_of_the_first_format_is_searched_again(review, second_release, sound, damaged):
    second_release[0].execute("UPDATE games SET findings = replace(findings, ?, ?) WHERE rowid = 1", (sound, damaged))
    (status, _, _), searched = review("--resume")
    assert (status, searched) == (0, [7])


def test_a_first_format_that_is_no_database_is_named(review):
    state_folder().mkdir(parents=True)
    (state_folder() / "reviews.sqlite").write_bytes(b"not a database" * 100)
    assert review("--resume")[1] == [7, 2, 33]
    assert review.errors.count("reviews.sqlite") == 1
