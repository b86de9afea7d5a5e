import gzip
import json
from pathlib import Path

import pytest
from chess.engine import Limit

from tests.display.games import OPERA, SCHOLARS_MATE, board_after
from tests.terminal import Terminal
from zermelo.cli.main import invoke
from zermelo.formats.epd.tactics import read_problems
from zermelo.game_review.as_json import game_json
from zermelo.game_review.batch import FileReview
from zermelo.game_review.verdicts import FAULT_MARKS

GAMES = f"""[White "Anna \x1b[2J[bold]"]
[Black "Bela"]

{SCHOLARS_MATE}

[White "Broken"]

1. e4 e5 2. Ke3 *

[Variant "Chess960"]
[FEN "1r2k2r/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBhb - 0 1"]

1. O-O O-O-O *
"""


@pytest.fixture
def review(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(GAMES)

    def run(*arguments):
        return invoke(["review", "--nodes", "2000", *arguments]), *capsys.readouterr()

    return run


def test_json_has_every_move_and_counts_the_game_that_was_skipped(review):
    status, output, errors = review("games.pgn", "--json")
    result = json.loads(output)
    assert (status, result["reviewed"], result["skipped"]) == (0, 2, 1)
    assert "games.pgn, line 8" in errors
    assert "Ke3" in errors
    first, third = result["games"]
    assert [move["san"] for move in first["moves"]] == ["e4", "e5", "Bc4", "Nc6", "Qh5", "Nf6", "Qxf7#"]
    blunder = first["moves"][5]
    assert (blunder["verdict"], blunder["score"], blunder["win_chance"]) == ("blunder", {"cp": None, "mate": 1}, 100)
    assert first["black"]["accuracy"] < first["white"]["accuracy"]
    assert (third["number"], [move["uci"] for move in third["moves"]]) == (3, ["f1g1", "e8b8"])


def test_the_summary_names_the_blunder_and_keeps_names_as_text(review):
    _, output, _ = review("games.pgn")
    assert "3... Nf6??" in output
    assert "[bold]" in output
    assert "\x1b" not in output
    assert output.endswith("2 games reviewed, 1 skipped.\n")


def test_the_reason_and_the_opening_are_in_every_output(review):
    _, output, _ = review("games.pgn", "--pgn", "out.pgn")
    for words in ("Allows mate in 1.", "C23", "Bishop's Opening"):
        assert words in output
        assert words in " ".join(Path("out.pgn").read_text().split())
    first, third = json.loads(review("games.pgn", "--json")[1])["games"]
    assert (first["opening"]["eco"], first["opening"]["name"], third["opening"]) == ("C23", "Bishop's Opening", None)
    assert first["moves"][5]["reason"] == {
        "text": "Allows mate in 1.",
        "themes": ["mate"],
        "missed": False,
        "line": ["Nf6", "Qxf7#"],
    }
    assert first["moves"][6]["reason"] is None


def test_a_players_faults_that_have_one_answer_become_puzzles_that_a_suite_takes(review):
    Path("games.pgn").write_text(GAMES + '\n[White "Bela"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 *')
    result = json.loads(review("games.pgn", "--player", "bELA", "--puzzles", "out.pgn", "--json")[1])
    assert (result["reviewed"], result["player"]["games"], result["player"]["themes"][0]["theme"]) == (2, 2, "mate")
    # As Black, Bela had several ways to stop the mate.
    assert result["games"][0]["moves"][5]["verdict"] in FAULT_MARKS
    (problem,) = read_problems("out.pgn")
    assert [problem.board.san(problem.best[0])] == result["games"][1]["moves"][6]["better"] == ["Qxf7#"]
    assert problem.board == board_after("e4 e5 Bc4 Nc6 Qh5 Nf6")


def test_a_terminal_gets_a_progress_bar_that_leaves_no_trace(tmp_path):
    (tmp_path / "games.pgn").write_text(f"{SCHOLARS_MATE}\n\n" * 2)
    with Terminal(["review", "games.pgn", "--depth", "2"], tmp_path, rows=60) as terminal:
        assert terminal.exit_status() == 0
        assert b"0/2" in terminal.written
        assert terminal.text.count("Nf6??") == 2
        assert "Reviewing" not in terminal.text


def test_ctrl_c_leaves_no_half_written_page(tmp_path):
    (tmp_path / "games.pgn").write_text(OPERA)
    with Terminal(["review", "games.pgn", "--time", "1000", "--html", "out.html"], tmp_path) as terminal:
        terminal.wait_for("Reviewing")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
    assert [path.name for path in tmp_path.iterdir()] == ["games.pgn"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_cut_archive_gives_the_games_before_the_cut(review, jobs):
    packed = gzip.compress(f"{SCHOLARS_MATE}\n\n{SCHOLARS_MATE}\n\n{OPERA}".encode(), compresslevel=0)
    Path("cut.pgn.gz").write_bytes(packed[:-100])
    status, output, errors = review("cut.pgn.gz", "--json", "--pgn", "out.pgn", "--html", "out.html", "--jobs", jobs)
    assert (status, json.loads(output)["reviewed"], Path("out.pgn").read_text().count("[Event ")) == (1, 2, 2)
    assert Path("out.html").read_text().count('class="game"') == 2
    assert "cut.pgn.gz is cut short" in errors


def test_an_encoding_can_be_named_and_results_count_as_people_type_them(review):
    results = ["\N{VULGAR FRACTION ONE HALF}-\N{VULGAR FRACTION ONE HALF}", "1:0", "0 - 1", "0.5-0.5", "1\N{EN DASH}0"]
    games = "".join(f'[White "Ren\u00e9 \u0160ulc"]\n[Result "{result}"]\n\n1. e4\n\n' for result in results)
    Path("games.pgn").write_text(games, encoding="utf-16-be")
    player = json.loads(review("games.pgn", "--encoding", "utf-16-be", "--player", "ren\u00e9 \u0161ulc", "--json")[1])[
        "player"
    ]
    assert (player["wins"], player["draws"], player["losses"]) == (2, 2, 1)
    Path("games.pgn").write_text('[White "Таль"]\n\n1. e4 *', encoding="cp1251")
    assert "Таль - Black" in review("games.pgn", "--encoding", "cp1251")[1]


def test_python_callers_get_what_the_command_prints(review):
    first, skipped, third = FileReview(Path("games.pgn"), Limit(nodes=2000)).games()
    printed = json.loads(review("games.pgn", "--json")[1])["games"]
    assert json.loads(json.dumps([game_json(first), game_json(third)])) == printed
    assert "Ke3" in skipped.cause


def test_two_jobs_give_what_one_gives(review):
    assert review("games.pgn", "--json", "--jobs", "2") == review("games.pgn", "--json")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.pgn"], "missing.pgn"),
        (["."], "folder"),
        (["broken.pgn", "--html", "out.html", "--pgn", "out.pgn"], "Ke3"),
        (["games.pgn", "--pgn", "games.pgn"], "same file"),
        (["games.pgn", "--html", "games.pgn"], "same file"),
        (["games.pgn", "--html", "out", "--pgn", "out"], "same file"),
        (["games.pgn", "--puzzles", "out", "--pgn", "out"], "same file"),
        (["games.pgn", "--player", "Carl"], "'Bela'"),
        (["games.pgn", "--player", " "], "needs a name"),
        (["games.pgn", "--option", "Hush=1"], "Hash"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_output(review, arguments, cause):
    Path("broken.pgn").write_text("1. e4 e5 2. Ke3 *")
    status, output, errors = review(*arguments, "--json")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert sorted(path.name for path in Path().iterdir()) == ["broken.pgn", "games.pgn"]
    assert Path("games.pgn").read_text() == GAMES
