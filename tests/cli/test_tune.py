import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import engine
from engine.interrupts import KILL
from engine.search.tunables import DEFAULTS
from zermelo.cli.main import invoke
from zermelo.tune import spsa
from zermelo.tune.trials import play_pair

QUICK = ["--nodes=60", "--hash=1", "--jobs=1"]


@pytest.fixture
def tune(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*flags, out="run.json", status=0):
        assert invoke(["tune", "--out", out, "--json", *flags]) == status
        captured = capsys.readouterr()
        return captured.err if status == 2 else json.loads(captured.out)

    return run


def test_at_a_limit_of_nodes_all_is_tuned_but_the_clock_and_no_process_is_started(tune, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    result = tune("--games=4", *QUICK)
    assert list(result["values"]) == [name for name in DEFAULTS if not name.startswith("clock_")]
    assert result["games"] == 4
    assert (tmp_path / "run.html").read_text().count("<polyline") == len(result["values"])


def test_on_a_clock_its_tunables_are_tuned_too_by_several_workers(tune):
    result = tune("--games=4", "--tc=0.05", "--jobs=2", "--only", "clock_h*", "futility_base", "--skip=clock_horizon")
    assert (list(result["values"]), result["games"]) == (["futility_base", "clock_hard_percent"], 4)


@pytest.mark.parametrize("book", [[], ["--openings=book.pgn"]])
def test_a_run_that_is_killed_goes_on_to_the_same_file_with_no_settings_typed_again(tune, tmp_path, monkeypatch, book):
    (tmp_path / "book.pgn").write_text("1. e4 *\n1. d4 *\n1. c4 *\n")
    flags = ["--games=12", "--only=reverse_*", "--option=futility_base=99", "--seed=3", *QUICK, *book]
    tune(*flags, out="whole.json")
    learn = spsa.learn

    def then_kill(run, *rest):
        if run.played == 4:
            signal.raise_signal(KILL)
        learn(run, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(spsa, "learn", then_kill)
        assert tune(*flags, status=130)["games"] == 6
    assert tune("--jobs=1")["games"] == 12
    assert (tmp_path / "run.json").read_bytes() == (tmp_path / "whole.json").read_bytes()
    assert "--nodes was 60 and is now 61" in tune("--nodes=61", status=2)
    assert tune(*flags, "--games=14")["games"] == 14


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--only futility_bas", "did you mean futility_base"),
        ("--only clock_horizon", "give --tc"),
        ("--skip *", "no tunable is left"),
        ("futility_base", "follows no --only"),
        ("--option futility_base=-1", "takes a whole number"),
        ("--option Hsh=1", "no option"),
        ("--rate nan", "--rate"),
        ("--tc soon", "--tc"),
        ("--openings missing.epd", "missing.epd"),
        ("--plot run.json", "same file"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(tune, tmp_path, flags, cause):
    error = tune(*flags.split(), status=2)
    assert cause in error and error.count("\n") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format"', '"form"', "not a tuning run"),
        ('"repeated": 0}', "", "cut short"),
        ('"version": 2', '"version": 3', "format version 3"),
        ('"played": 2', '"played": null', "damaged"),
        ("futility_base", "futile", "does not take"),
    ],
)
def test_a_file_that_cannot_be_taken_up_is_left_as_it_is(tune, tmp_path, old, new, cause):
    tune("--games=2", *QUICK)
    path = tmp_path / "run.json"
    path.write_text(text := path.read_text().replace(old, new))
    assert cause in tune(status=2)
    assert path.read_text() == text


@pytest.mark.parametrize(("name", "flags"), [("run.html", []), ("notes.txt", ["--plot=notes.txt"])])
def test_a_file_that_tuning_did_not_make_is_not_written_over(tune, tmp_path, name, flags):
    (tmp_path / name).write_text(mine := "<!doctype html>\n<title>My notes on Zermelo: tuning, 2 games</title>")
    assert "name another with --plot" in tune("--games=2", *QUICK, *flags, status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == [mine]


def test_a_run_holds_no_path_and_goes_on_only_with_the_same_files_and_build(tune, tmp_path, monkeypatch):
    (book := tmp_path / "far" / "book.pgn").parent.mkdir()
    book.write_text("1. e4 *\n1. d4 *\n")
    network = shutil.copy(next(Path(engine.__file__).parent.rglob("*.nnue")), book.with_name("my.nnue"))
    files = [f"--openings={book}", f"--option=EvalFile={network}"]
    tune("--games=2", *QUICK, *files)
    assert tmp_path.name not in (tmp_path / "run.json").read_text()
    assert "give its files again" in tune("--games=4", status=2)
    assert tune("--games=4", "--jobs=1", *files)["games"] == 4
    shutil.copy(book, tmp_path)
    (tmp_path / "my.nnue").write_bytes(b"another network")
    assert "option evalfile was contents" in tune(status=2)
    shutil.copy(network, tmp_path)
    assert tune("--games=6", "--jobs=1")["games"] == 6
    (tmp_path / "book.pgn").write_text("1. c4 *\n")
    assert "--openings was contents" in tune(status=2)
    monkeypatch.setattr("zermelo.tune.run.this_build", lambda: "2.0")
    assert "and is now 2.0" in tune(*files, status=2)


def test_a_run_of_version_1_goes_on(tune, tmp_path):
    for name in ("run.json", "run.html"):
        shutil.copy(Path(__file__).parents[1] / "promises/e8aec4b" / name, name)
    before = json.loads((tmp_path / "run.json").read_text())
    assert "--seed was 1 and is now 2" in tune("--seed=2", status=2)
    assert tune("--games=6", "--jobs=1")["games"] == 6
    after = json.loads((tmp_path / "run.json").read_text())
    assert "reduction_tt_pv" in after["values"]
    assert (after["version"], after["history"][:2]) == (2, before["history"])


def test_a_trial_that_repeats_an_earlier_one_moves_no_value(tune, tmp_path, monkeypatch):
    (tmp_path / "book.pgn").write_text("1. e4 *\n")
    leads, learn = {}, spsa.learn

    def first_side_wins(settings, task):
        trial, _, digest = play_pair(settings, task)
        return trial, 2, digest

    def noting(run, trial, lead):
        leads.setdefault(frozenset(side["hindsight_reduction"] for side in trial.sides), []).append(lead)
        learn(run, trial, lead)

    monkeypatch.setattr("zermelo.tune.tuner.play_pair", first_side_wins)
    monkeypatch.setattr(spsa, "learn", noting)
    tune("--games=10", "--only=hindsight_reduction", "--openings=book.pgn", *QUICK)
    assert tune("--games=20", "--jobs=1")["repeated"] == 20 - 2 * len(leads) > 0
    assert all(first == 2 and not any(rest) for first, *rest in leads.values())
