"""What users stored with a release opens, whole."""

import contextlib
import json
import os
import re
import sqlite3
from pathlib import Path

import chess.pgn
import numpy as np
import pytest

from engine.eval.nnue.file import read_network
from engine.search.tunables import RENAMED
from tests.promises.conftest import RELEASES
from tests.promises.surface import human_chances, network_scores, result_of, run, terms_scores
from zermelo.training.nnue.checkpoint import SHIPPED_SHAPES
from zermelo.training.nnue.model import Model


def releases_with(name):
    return pytest.mark.parametrize(
        "release", [each for each in RELEASES if (each / name).exists()], ids=os.path.basename
    )


def misfit(scores, promised):
    """The largest difference, as a share of the largest score, once a refitted scale of scores is allowed for."""
    scale = np.dot(scores, promised) / np.dot(promised, promised)
    assert 0.5 < scale < 2
    return np.abs(np.divide(scores, scale) - promised).max() / np.abs(promised).max()


def first_game(name):
    with open(name, encoding="utf-8") as file:
        return chess.pgn.read_game(file)


def test_a_network_gives_the_scores_that_it_gave(stored):
    assert misfit(network_scores("network.nnue"), stored["network_scores"]) < 0.03


def test_terms_give_the_scores_that_they_gave(stored):
    assert misfit(terms_scores("terms.txt"), stored["terms_scores"]) < 0.03


def test_a_shard_is_kept_and_learnt_from(stored):
    (shard,) = Path("data").iterdir()
    contents = shard.read_bytes()
    assert result_of("train", "generate", "data", "--shards", 1)["made"] == 0
    assert shard.read_bytes() == contents
    status, _, errors = run("train", "terms", "data", "--out", "new.txt", "--positions", 100, "--rounds", 1)
    (warning,) = errors.splitlines()  # So few positions cannot beat the weights in use. Nothing else may be said.
    assert status == 0 and warning.startswith("warning: the last round's weights are no better on held-out data")
    assert Path("new.txt").read_text().startswith("zermelo terms 1")


@pytest.fixture(params=[[], ["--start", "default"]], ids=["as begun", "from the network shipped then"])
def start(request, stored, monkeypatch):
    """Small networks stand in for the shipped ones: for its release's, the one that the stored run began from."""
    Path("shipped.nnue").write_bytes(Model.random(384, 4, seed=0).with_weight_step(3).to_file("").encode())
    monkeypatch.setattr("zermelo.cli.train.DEFAULT_PATH", "shipped.nnue")
    network = read_network("network.nnue")
    monkeypatch.setitem(SHIPPED_SHAPES, network.version, (network.width, max(network.king_buckets) + 1))
    return request.param


@releases_with("promised.json")
@pytest.mark.parametrize("flag", ["--width 512", "--king-buckets 8", "--threat-width 128", "--weight-step 2"])
def test_a_checkpoint_is_refused_for_a_run_of_another_shape(stored, start, flag):
    status, _, errors = run(*stored["training"]["command"].split(), *start, *flag.split())
    assert status == 2
    assert "the network's shape differs" in errors


@releases_with("promised.json")
def test_only_a_checkpoint_of_version_1_goes_on_at_twice_the_width_of_its_flags(stored):
    network = read_network("network.nnue")
    half = Model.of_file(network).width // 2
    command = stored["training"]["command"].replace("--start network.nnue", f"--width {half} --king-buckets 4")
    status, _, errors = run(*command.split())
    assert (status, "the network's shape differs" in errors) == ((0, False) if network.version == 1 else (2, True))


@releases_with("promised.json")
def test_training_goes_on_from_a_checkpoint(stored, start):
    training = stored["training"]
    status, _, errors = run(*training["command"].split(), *start)
    assert status == 0, errors
    assert f"from step {training['step']} " in errors
    # The steps in the checkpoint moved the scores far more than the last one can.
    promised = stored["resumed_scores"]
    assert misfit(network_scores(training["out"]), promised) < misfit(stored["network_scores"], promised) / 3


def test_a_saved_game_goes_on_with_its_moves_side_level_and_clocks(stored):
    before = first_game("saved.pgn")
    status, _, errors = run("play", "--resume", "saved.pgn", "--option", "Human Pace=false", typed="h6\nquit\n")
    assert (status, errors) == (0, "")
    after = first_game("saved.pgn")
    *earlier, ours, _ = after.mainline()
    assert [(node.move, node.clock()) for node in earlier] == [(node.move, node.clock()) for node in before.mainline()]
    assert ours.san() == "h6"
    for tag in ("ZermeloPerson", "ZermeloElo", "TimeControl"):
        assert after.headers[tag] == before.headers[tag]
    increment = int(before.headers["TimeControl"].partition("+")[2])
    left = float(before.headers["ZermeloClocks"].split()[1])
    assert left < ours.clock() <= left + increment + 1


def test_a_match_counts_its_logged_games_and_plays_on(stored):
    promised = stored["match"]
    resume = [*promised.pop("command").split(), "--pgn", "match.pgn", "--resume", "--games"]
    log, games = Path("match.pgn").read_text(), 2 * sum(promised["pairs"])
    result = result_of(*resume, games)
    assert {key: result[key] for key in promised} == promised
    assert Path("match.pgn").read_text() == log
    assert result_of(*resume, games + 1)["games"] == games + 1
    longer = Path("match.pgn").read_text()
    assert longer.startswith(log)
    assert re.findall(r'\[Round "(\d+)"', longer.removeprefix(log)) == [str(games + 1)]


@releases_with("model.human.xz")
def test_a_model_of_people_gives_the_chances_that_it_gave(stored):
    # Some of its inputs are the shipped network's scores, which change a little from release to release.
    assert human_chances("model.human") == [pytest.approx(chances, abs=0.05) for chances in stored["human_chances"]]


@releases_with("reviews.sqlite.xz")
def test_a_review_goes_on_from_its_journal(stored, monkeypatch):
    for variable in "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
        monkeypatch.setenv(variable, os.getcwd())
    os.renames("reviews.sqlite", "zermelo/reviews.sqlite")
    with contextlib.closing(sqlite3.connect("zermelo/reviews.sqlite", isolation_level=None)) as journal:
        journal.execute("UPDATE games SET file = ?", [ascii(os.path.abspath("games.pgn"))])
        # No search gives this count, so the game that has it was not searched again.
        journal.execute("UPDATE games SET findings = json_set(findings, '$.nodes', 123456789)")
    games = result_of(*stored["review"]["command"].split(), "--resume")["games"]
    assert [len(game["moves"]) for game in games] == stored["review"]["moves"]
    assert [game["nodes"] == 123456789 for game in games] == [True, False]


@releases_with("run.json")
def test_a_tuning_run_keeps_its_values_and_plays_on(stored):
    command, promised = stored["tuning"]["command"].split(), stored["tuning"]["result"]
    result = result_of(*command, "--games", promised["games"])
    for key in ("start", "values"):
        assert result[key] == {RENAMED.get(name, name): value for name, value in promised[key].items()}
    history = json.loads(Path("run.json").read_text())["history"]
    assert result_of(*command, "--games", promised["games"] + 2)["games"] == promised["games"] + 2
    assert json.loads(Path("run.json").read_text())["history"][: len(history)] == history
