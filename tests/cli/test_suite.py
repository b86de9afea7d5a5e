import gzip
import json
import shutil

import pytest

from tests.terminal import Terminal
from zermelo.cli.main import invoke
from zermelo.formats.epd.tactics import read_problems
from zermelo.suites.tactics import BUILT_IN

STOCKFISH = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
needs_stockfish = pytest.mark.skipif(not STOCKFISH, reason="Stockfish is not installed")

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
SUITE = f"""{BACK_RANK} bm Ra8#; id "right";
{BACK_RANK} bm Kd1; id "[red]wrong";
{BACK_RANK} bm Sf3;
{BACK_RANK} dm 1;
{BACK_RANK} bm #2;
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "suite.epd").write_text(SUITE)
    return lambda *arguments: (invoke(["suite", *arguments]), *capsys.readouterr())


@needs_stockfish
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_json_counts_solved_skipped_and_false_mates(run, jobs):
    status, out, err = run("suite.epd", "--engine", STOCKFISH, "--depth", "4", "--jobs", jobs, "--json")
    result = json.loads(out)
    assert (status, result["solved"], result["total"], result["skipped"], result["false_mates"]) == (0, 2, 4, 1, 1)
    assert [position["solved"] for position in result["positions"]] == [True, False, True, False]
    assert "suite.epd, line 3: in bm, 'Sf3' is not a move" in err
    assert "suite.epd, line 5: the engine claimed #1, but the file gives #2" in err


@needs_stockfish
@pytest.mark.parametrize(("required", "expected_status"), [("1", 0), ("2", 1)])
def test_too_few_solved_fails_the_check(run, required, expected_status):
    status, out, _ = run("suite.epd", "--engine", STOCKFISH, "--depth", "4", "--first", "2", "--at-least", required)
    assert status == expected_status
    assert "missed [red]wrong: played Ra8# (#1), expected Kd1" in out
    assert "Solved 1 of 2" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["suite.epd", "absent.epd"], "absent.epd: no such file"), (["--engine", "./absent"], "no such file")],
)
def test_bad_input_is_one_line_before_any_search(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_with_no_file_zermelo_runs_the_built_in_suite(run):
    status, out, err = run("--nodes", "20000", "--at-least", "20", "--json")
    result = json.loads(out)
    assert (status, err, result["total"], result["errors"], result["false_mates"]) == (0, "", 30, 0, 0)


def mates_within(board, moves):
    return moves > 0 and any(forces_mate(board, move, moves) for move in list(board.legal_moves))


def forces_mate(board, move, moves):
    after = board.copy(stack=False)
    after.push(move)
    if moves == 1 or not any(after.legal_moves):
        return after.is_checkmate()
    for reply in list(after.legal_moves):
        after.push(reply)
        if not mates_within(after, moves - 1):
            return False
        after.pop()
    return True


def test_the_built_in_mates_are_forced_and_none_is_shorter_by_brute_force():
    mates = [problem for problem in read_problems(BUILT_IN) if problem.mate]
    assert mates
    for problem in mates:
        assert forces_mate(problem.board, problem.best[0], problem.mate), problem.name
        assert not mates_within(problem.board, problem.mate - 1), problem.name


def test_a_miss_is_printed_above_the_progress_bar_and_not_into_it(tmp_path):
    (tmp_path / "suite.epd").write_text(f'{BACK_RANK} bm Kd1; id "first";\n{BACK_RANK} bm Kd2; id "second";\n')
    with Terminal(["suite", "suite.epd", "--depth", "3"], tmp_path) as terminal:
        assert terminal.exit_status() == 0
        assert terminal.text.splitlines()[:2] == [
            "missed first: played Ra8# (#1), expected Kd1",
            "missed second: played Ra8# (#1), expected Kd2",
        ]


def test_a_cut_archive_in_another_encoding_is_run_up_to_the_cut(run, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(f'{BACK_RANK} bm Ra8#; id "Мат";\n'.encode("cp1251"))[:-6])
    status, out, err = run("cut.gz", "--encoding=windows-1251", "--depth=2", "--json")
    assert (status, [(each["id"], each["solved"]) for each in json.loads(out)["positions"]]) == (1, [("Мат", True)])
    assert "cut.gz is cut short" in err
