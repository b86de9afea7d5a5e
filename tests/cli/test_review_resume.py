import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import platformdirs
import pytest

from tests.display.games import OPERA, SCHOLARS_MATE
from zermelo.cli.app import invoke
from zermelo.formats.pgn import read_game_texts
from zermelo.review.journal import FORMAT_VERSION, Journal
from zermelo.review.reviewer import Reviewer

CHESS960 = '[Variant "Chess960"]\n[FEN "1r2k2r/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBhb - 0 1"]\n\n1. O-O O-O-O *'
GAMES = [SCHOLARS_MATE, "1. e4 e5 2. Ke3 *", CHESS960, OPERA]
ARGUMENTS = ["review", "games.pgn", "--nodes", "300", "--html", "out.html", "--pgn", "out.pgn", "--puzzles", "p.pgn"]


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    """Runs a review that is interrupted when it has searched `most` games. Gives its outputs and searches."""
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text("\n\n".join(GAMES))
    search = Reviewer.review

    def run(*arguments, most=None):
        searched = []

        def counted(reviewer, start, moves):
            if len(searched) == most:
                raise KeyboardInterrupt
            searched.append(len(moves))
            return search(reviewer, start, moves)

        monkeypatch.setattr(Reviewer, "review", counted)
        status = invoke([*ARGUMENTS, *arguments])
        printed, run.errors = capsys.readouterr()
        files = {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "games.pgn"}
        for name in files:
            os.remove(name)
        return (status, printed, files), searched

    return run


def journal_path():
    return platformdirs.user_state_path("zermelo", appauthor=False) / "reviews.sqlite"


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
    assert "was begun with --nodes 300" in review.errors


@pytest.mark.parametrize("trouble", ["damaged", "newer"])
def test_a_journal_that_cannot_be_used_is_named_once_and_left_alone(review, trouble):
    unbroken, plies = review()
    if trouble == "damaged":
        journal_path().write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(journal_path())) as database:
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = journal_path().read_bytes()
    assert review("--resume") == (unbroken, plies)
    assert review.errors.count(str(journal_path())) == 1
    assert journal_path().read_bytes() == before


def test_the_first_format_of_the_journal_is_read(tmp_path):
    (tmp_path / "games.pgn").write_text("1. e4 *")
    (text,) = read_game_texts(tmp_path / "games.pgn")
    journal_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(journal_path())) as database, database:
        database.executescript("CREATE TABLE games (file, settings, game, findings); PRAGMA user_version = 1;")
        digest = "2e977bd953d99558f4f1b1de69789391101343b3aecdedf1438940f82a84d509"
        findings = '{"nodes":7,"opinions":[[20,null,"e2e4 e7e5"],[null,-3,""]]}'
        database.execute("INSERT INTO games VALUES (?, ?, ?, ?)", ("'a'", "b", digest, findings))
    with closing(Journal("a", "b", pytest.fail)) as journal:
        first, last = journal.find(text).opinions
    assert (first.score.score(), first.moves[1].uci(), last.score.mate()) == (20, "e7e5", -3)
