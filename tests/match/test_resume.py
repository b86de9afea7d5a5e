"""Resuming a match and counting its games, through the command."""

import gzip
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests import fake_engine
from tests.fake_engine import FAKE
from tests.matches import A_WINS, games_in, moves_in
from zermelo.cli.main import invoke
from zermelo.match import run

BOOK = "1. e4 *\n1. d4 *\n1. c4 *\n"
SOURCE = Path(fake_engine.__file__).read_text()
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


@pytest.fixture
def match(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.pgn").write_text(BOOK)

    def play(*flags, engines=(FAKE, FAKE), status=0):
        found = invoke(["match", *engines, "--json", "--pgn=out.pgn", *map(str, flags)])
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else json.loads(out)

    return play


def test_a_match_resumes_with_only_its_engines_and_files_typed_again(match):
    name = ' -"Zo\u00eb" & 100%\\ ' + "x" * 300
    flags = ["--games=4", *A_WINS, "--tc=99", "--name-a", name, "--sprt=0,5", "--sprt-model=normalised"]
    whole = match(*flags, "--openings=book.pgn")
    text = Path("out.pgn").read_text()
    Path("out.pgn").write_text(text[: text.index('[Round "3"]')])
    Path("book.pgn").rename("my book.pgn")
    assert match("--resume", "--openings=my book.pgn") == whole
    assert whole["sprt"]["model"] == "normalized"
    assert max(len(line) for line in text.splitlines() if line.startswith("[Zermelo")) < 255
    # What is typed now holds from then on.
    for more in (["--games=5"], []):
        assert match("--resume", "--openings=my book.pgn", *more)["games"] == 5


def test_another_match_is_not_taken_for_this_one_and_both_can_go_on(match):
    match("--games=2", *A_WINS)
    assert "A's limit was 8+0.08 and is now 9" in match(*A_WINS, "--tc=9", "--resume", status=2)
    match("--games=1", *A_WINS, "--tc=9")
    match("--games=3", *A_WINS, "--tc=8+0.08", "--resume")
    assert [game.headers["Round"] for game in games_in(Path("out.pgn"))] == list("1213")


@pytest.mark.parametrize(
    ("change", "flags", "difference"),
    [
        ("book.pgn", [], "--openings was contents"),
        ("net", [], "B's option Gate was contents"),
        (None, ["--seed=2"], "--seed was 1 and is now 2"),
        (None, ["--draw=off"], "--draw was 10,8,40 and is now off"),
        (None, ["--option-a=score=901"], "A's option Score was 900 and is now 901"),
    ],
)
def test_other_inputs_or_settings_are_refused_by_name(match, change, flags, difference):
    Path("net").write_text("weights")
    Path("ungated.py").write_text(SOURCE.replace('os.path.exists(settings["Gate"])', "False"))
    same = ["--depth=1", *A_WINS, "--openings=book.pgn", "--option-b=Gate=net"]
    match("--games=1", *same, engines=(FAKE, "ungated.py"))
    log = Path("out.pgn").read_text()
    if change:
        Path(change).write_text(BOOK + "1. f4 *\n")
    assert difference in match("--games=2", "--resume", *same, *flags, engines=(FAKE, "ungated.py"), status=2)
    assert Path("out.pgn").read_text() == log


@pytest.mark.parametrize(
    ("command", "changed"),
    [
        ("far/away/core.py", "far/away/core.py"),
        ("debug.py", "debug.py"),
        ("launcher.py", "far/away/core.py"),
        ("launcher.py", "far/away/network.bin"),
        pytest.param("./replaced.sh", "far/away/core.py", marks=posix_only),
        pytest.param("./parent.sh", "far/away/core.py", marks=posix_only),
    ],
)
def test_an_engine_that_was_built_again_is_refused_whatever_launches_it(match, command, changed):
    Path("far/away").mkdir(parents=True)
    script = shlex.join([sys.executable, "far/away/core.py"])
    files = {
        "debug.py": SOURCE,
        "far/away/__init__.py": "",
        "far/away/core.py": SOURCE,
        "far/away/network.bin": "weights",
        "launcher.py": "import sys; sys.path.append('far'); from away.core import main; main()",
        "replaced.sh": f"#!/bin/sh\nexec {script}\n",
        "parent.sh": f"#!/bin/sh\n{script}\nexit\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
        Path(name).chmod(0o755 if name.endswith(".sh") else 0o644)
    flags, engines = ["--depth=1", *A_WINS, "--resume", "--option-b=Log=heard"], (FAKE, command)
    match("--games=1", *flags, engines=engines)
    os.utime(changed)
    assert match("--games=2", *flags, engines=engines)["games"] == 2
    Path(changed).write_text(files[changed] + "\n# Built again.\n")
    error = match("--games=3", *flags, engines=engines, status=2)
    assert "the build of engine B was" in error and "engine A" not in error


def test_another_build_of_zermelo_is_refused(match, monkeypatch):
    flags, engines = ["--nodes=20", "--hash=1", "--resign=1,1", "--resume"], ("zermelo", FAKE)
    match("--games=1", *flags, engines=engines)
    monkeypatch.setattr(run, "this_build", lambda: "2.0")
    assert re.search("Zermelo was .* and is now 2.0", match("--games=2", *flags, engines=engines, status=2))


def test_a_log_holds_no_path(match, tmp_path):
    (script := tmp_path / "nameless.py").write_text(SOURCE.replace("id name Fake", "hello"))
    flags = [f"--openings={tmp_path / 'book.pgn'}", f"--option=Log={tmp_path / 'heard'}", f"--option=Gate={tmp_path}/x"]
    match("--games=1", *A_WINS, *flags, engines=(FAKE, str(script)))
    text = re.sub(r'"\]\n\[Zermelo\w+\d "', "", Path("out.pgn").read_text())
    assert not any(part in text for part in (tmp_path.name, "fake_engine", Path(sys.executable).name))


def test_a_log_is_asked_for_no_command_file_or_address(match):
    match("--games=1", *A_WINS)
    log = Path("out.pgn").read_text()
    added = "--option=Log=written&--openings=absent&--pgn=other.pgn&--cluster=nowhere&--&absent.py&absent.py"
    Path("out.pgn").write_text(re.sub(r'(\[ZermeloSettings1 ".*)"', rf'\1&{added}"', log))
    assert "name them with --resume too" in match("--resume", engines=(), status=2)
    assert match("--resume", "--games=2")["games"] == 2
    # A file's name may look like a number.
    Path("out.pgn").write_text(log.replace('Settings1 "', 'Settings1 "--option=Log=1&'))
    assert "'Log' is not taken from a log" in match("--resume", status=2)
    assert sorted(os.listdir()) == ["book.pgn", "out.pgn"]


def test_a_log_of_version_1_resumes_with_its_command_and_then_needs_only_the_engines(match):
    shutil.copy(Path(__file__).parents[1] / "promises/1.0.0/match.pgn", "out.pgn")
    engines = ("zermelo", "zermelo")
    flags = [
        "--nodes",
        "300",
        "--hash",
        "1",
        "--resign",
        "200,1",
        "--option-b",
        "Pruning=false",
        "--name-a",
        "A",
        "--name-b",
        "B",
    ]
    assert "no game of this match; give the whole command again" in match("--resume", engines=engines, status=2)
    assert match("--games=5", *flags, "--resume", engines=engines)["games"] == 5
    assert match("--games=6", "--resume", engines=engines)["games"] == 6
    assert [game.headers["Round"] for game in games_in(Path("out.pgn"))] == list("123456")


def test_a_log_of_version_2_resumes_and_its_repeated_games_do_not_count(match, monkeypatch):
    # The second release played eight games from the three openings.
    text = (Path(__file__).parent / "stored/version_2.pgn").read_text()
    engines, flags = ("zermelo", "zermelo"), ["--resume", "--openings=book.pgn"]
    Path("out.pgn").write_text(text)
    assert match(*flags, "--games=6", engines=engines)["wins"] == 3
    assert Path("out.pgn").read_text() == text
    openings = [moves[0] for _, moves in moves_in(Path("out.pgn"))]
    with monkeypatch.context() as patch:
        patch.setattr(run, "stream", lambda executor, job, items: (job(x) for x in items if not isinstance(x, tuple)))
        assert match(*flags, engines=engines)["games"] == 6
    Path("out.pgn").write_text(text[: text.rindex("[Event", 0, text.index('[Round "4"]'))])
    assert match(*flags, "--games=5", engines=engines)["games"] == 5
    assert [moves[0] for _, moves in moves_in(Path("out.pgn"))] == openings[:5]
    monkeypatch.setattr(run, "this_build", lambda: "2.0")
    assert "Zermelo was" in match(*flags, engines=engines, status=2)


@pytest.mark.parametrize("limit", ["--depth=1", "--nodes=9 --jobs=2", "--nodes-a=9 --depth-b=1"])
def test_at_a_fixed_limit_no_game_counts_twice(match, limit):
    # Three positions: one stands twice, and one is reached by two orders of moves.
    Path("book.pgn").write_text("1. e4 *\n1. d4 *\n1. e4 *\n1. c4 e6 2. Nc3 *\n1. Nc3 e6 2. c4 *\n")
    flags = [*limit.split(), *A_WINS, "--openings=book.pgn", "--sprt=0,100", "--resume"]
    result = match(*flags)
    assert (result["games"], result["pairs"], result["sprt"]["accepted"]) == (6, [0, 0, 0, 0, 3], None)
    assert match(*flags) == result
    assert len(games_in(Path("out.pgn"))) == 6


def test_engines_that_vary_their_play_go_on_past_the_end_of_the_book(match):
    varied = SOURCE.replace("import os", "import os, random\nrandom.seed(1)")
    Path("varied.py").write_text(varied.replace("zlib.crc32(board.epd().encode())", "random.randrange(999)"))
    result = match("--depth=1", "--games=10", *A_WINS, "--openings=book.pgn", engines=("varied.py", FAKE))
    assert result["games"] == len({tuple(moves) for _, moves in moves_in(Path("out.pgn"))}) == 10


def test_a_book_may_be_in_another_encoding_or_cut_short(match):
    Path("book.pgn").write_text(BOOK, encoding="utf-16-le")
    assert match("--games=2", *A_WINS, "--openings=book.pgn", "--encoding=utf-16-le")["games"] == 2
    Path("book.gz").write_bytes(gzip.compress(BOOK.encode())[:-6])
    assert "book.gz is cut short" in match("--games=2", *A_WINS, "--openings=book.gz", status=1)
    assert len(games_in(Path("out.pgn"))) == 4
