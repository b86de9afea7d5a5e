import gzip
import json

import chess
import pytest

from tests.suites.test_perft import without_en_passant  # noqa: F401 (fixture)
from zermelo.cli.main import invoke
from zermelo.suites import perft

SUITE = f"{chess.STARTING_FEN} ;D1 20 ;D2 400 ;D3 8902\n8/8/8/8/8/8/8/K7 w - - ;D1 3\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.epd").write_text(SUITE)
    (tmp_path / "wrong.epd").write_text(SUITE.replace("400", "401"))
    (tmp_path / "bare.epd").write_text(chess.STARTING_FEN)
    return lambda *arguments: (invoke(["perft", *arguments]), *capsys.readouterr())


@pytest.mark.parametrize(
    ("arguments", "nodes"),
    [
        ([], 4865609),
        (["--depth", "0"], 1),
        (["--depth", "3", "--jobs", "2"], 8902),
        ([*chess.STARTING_FEN.split(), "--depth", "2"], 400),
        (["e4", "e5", "--depth", "1"], 29),
        (["1. f3 e5 2. g4 Qh4#", "--verify"], 0),
        (["bare.epd", "--depth", "3"], 8902),
    ],
)
def test_counts_are_the_published_ones(run, arguments, nodes):
    status, out, _ = run(*arguments, "--json")
    assert (status, json.loads(out)["nodes"]) == (0, nodes)


def test_divide_gives_each_first_move(run):
    _, out, _ = run("--divide", "--depth", "2")
    assert out.splitlines()[:20] == sorted(f"{move}: 20" for move in chess.Board().legal_moves)


def test_verify_alone_runs_the_shipped_suites(run):
    status, out, _ = run("--verify", "--json")
    result = json.loads(out)
    assert (status, result["failed"], result["skipped"], result["left_out"]) == (0, 0, 0, 0)
    assert [file["file"] for file in result["files"] if file["counts"]] == ["built-in standard", "built-in chess960"]


def test_an_impossible_position_is_named_and_skipped(run):
    status, out, err = run("good.epd", "--max-nodes", "400", "--json")
    result = json.loads(out)
    assert (status, result["nodes"], result["left_out"], result["skipped"]) == (0, 420, 1, 1)
    assert "good.epd, line 2: the position cannot arise in play: a king is missing" in err


def test_a_mismatch_fails_the_check_and_verify_says_who_is_wrong(run):
    status, out, _ = run("wrong.epd", "--verify")
    assert status == 1
    assert "wrong.epd, line 1: depth 2 has 400 nodes, not 401" in out
    assert "the file's count is wrong" in out


@pytest.mark.usefixtures("without_en_passant")
def test_verify_names_the_position_that_differs(run, monkeypatch):
    monkeypatch.setattr(perft, "perft", lambda board, depth: sum(perft.divide(board, depth).values()))
    status, out, _ = run("e4 a6 e5", "--depth", "2", "--verify")
    assert status == 1
    assert "after d7d5, in rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3, Zermelo lacks e5d6" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.epd"], "absent.epd: no such file"),
        (["."], "is a folder"),
        (["6"], "did you mean --depth 6?"),
        (["e5"], "e5 is illegal"),
        (["--depth", "-1"], "--depth is from 0"),
        (["good.epd", "--divide"], "takes a position"),
        (["bare.epd"], "no perft counts"),
        (["good.epd", "--max-nodes", "5"], "nothing was checked"),
    ],
)
def test_bad_input_is_an_error_that_names_the_cause(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert cause in err.splitlines()[-1]


def test_a_file_may_be_in_another_encoding_or_cut_short(run, tmp_path):
    (tmp_path / "wide.epd").write_text(SUITE, encoding="utf-16-be")
    assert json.loads(run("wide.epd", "--encoding=utf-16-be", "--json")[1])["nodes"] == 9322
    (tmp_path / "cut.gz").write_bytes(gzip.compress(SUITE.encode())[:-6])
    status, out, err = run("cut.gz", "good.epd", "--json")
    assert (status, json.loads(out)["nodes"]) == (1, 2 * 9322)
    assert "cut.gz is cut short" in err
