import json
import signal

import numpy as np
import pytest

from engine._eval import TERM_SIZES, Evaluator
from engine.board import Board
from engine.network._network import Network, available_kernels
from engine.network.file import DEFAULT_PATH, SCORE_SCALE, read_network
from engine.terms.file import read_terms
from tests.training.boards import board_of
from zermelo.cli.app import invoke
from zermelo.training._layers import Learner
from zermelo.training.checkpoint import resume, save_checkpoint
from zermelo.training.dataset import Dataset
from zermelo.training.model import Model
from zermelo.training.shards import RECORD, encode_shard
from zermelo.training.trainer import Plan, Progress, learn, loss, outputs, train


@pytest.fixture(scope="module")
def dataset(data):
    return Dataset([data], print)


@pytest.fixture
def records(dataset):
    return next(dataset.batches(300, np.random.default_rng(0)))


@pytest.mark.parametrize("kernel", available_kernels())
def test_the_gradient_is_the_slope_of_the_loss(records, kernel, monkeypatch):
    monkeypatch.setenv("ZERMELO_KERNEL", kernel)
    model, random = Model.random(128, 4, seed=1), np.random.default_rng(2)
    model.weights[:, :-16] *= 4  # so that some activations are clipped at each end
    learner = Learner(model.weights, model.regions)
    _, bias_gradient = learn(model, learner, records)

    def slope(numbers, direction, step=2e-3):
        losses, start = [], numbers.copy()
        for sign in (1, -1):
            numbers[:] = start + sign * step * direction
            losses.append(loss(model, records) * len(records))
        numbers[:] = start
        return (losses[0] - losses[1]) / (2 * step)

    for rows in (slice(0, 768), slice(768, -17), slice(-17, -16), slice(-16, None)):
        gradient = learner.gradient[:, rows]
        direction = np.sign(gradient) * (random.random(gradient.shape) < 0.2)
        assert slope(model.weights[:, rows], direction) == pytest.approx(np.sum(gradient * direction), rel=0.02)
    assert slope(model.output_biases, np.sign(bias_gradient)) == pytest.approx(abs(bias_gradient).sum(), rel=0.02)


def test_the_engines_integers_agree_with_the_trainers_floats(records):
    shipped = read_network(DEFAULT_PATH)
    model, evaluator = Model.of_file(shipped), Evaluator(Network(shipped))
    records = records[[board_of(record).occupied.bit_count() > 10 for record in records]]
    scores = [evaluator.score(Board(board_of(record).fen())) for record in records]
    assert scores == pytest.approx(outputs(model, records) * SCORE_SCALE, abs=1.5)
    assert model.to_file(shipped.credit).encode() == shipped.encode()


def scattered_pieces(count):
    """Kings and six other pieces at random, scored by material. Each is a game of its own, so many are held out."""
    random, records = np.random.default_rng(0), np.zeros(count, RECORD)
    squares = random.random((count, 64)).argsort()[:, :8].astype(np.uint64)
    pieces = random.permuted(np.hstack([random.integers(10, size=(count, 6)), np.tile([10, 11], (count, 1))]), axis=1)
    records["occupied"] = (np.uint64(1) << squares).sum(axis=1)
    records["pieces"][:, :4] = pieces[:, ::2] | pieces[:, 1::2] << 4
    records["score"] = np.array([20, -20, 60, -60, 60, -60, 100, -100, 180, -180, 0, 0])[pieces].sum(axis=1)
    records["game"] = np.arange(count)
    return records


def test_training_lowers_the_loss_and_its_network_loads(tmp_path, capsys):
    data, out = tmp_path / "material.shard", tmp_path / "small.nnue"
    data.write_bytes(encode_shard(scattered_pieces(20_000).tobytes(), 0, "go depth 1", "Counter"))
    flags = ["--positions", "100000", "--width", "128", "--regions", "4", "--batch", "500", "--threads", "2"]
    assert invoke(["train", "network", str(data), "--out", str(out), "--json", *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["held_out_loss"] < result["held_out_loss_before"] / 2
    assert Network(read_network(out)).credit.startswith("labelled by Counter")

    assert invoke(["train", "network", str(data), "--out", str(out), "--seed", "1", *flags]) == 2
    assert "other flags" in capsys.readouterr().err
    (tmp_path / "small.nnue.checkpoint").write_bytes(b"PK")
    assert invoke(["train", "network", str(data), "--out", str(out), *flags]) == 2
    assert "not a whole checkpoint" in capsys.readouterr().err


def test_a_run_goes_on_from_its_checkpoint(dataset, tmp_path):
    plan = Plan(steps=10, batch=200, rate=0.01, seed=0)
    killed, resumed = (Progress.start(Model.random(128, 1, seed=0)) for _ in range(2))
    for _ in train(killed, plan, dataset, threads=1):
        if killed.step == 6:
            break
    save_checkpoint(tmp_path / "run", killed, plan)
    resume(tmp_path / "run", resumed, plan)
    assert [len(list(train(run, plan, dataset, threads=1))) for run in (killed, resumed)] == [4, 4]
    assert np.array_equal(resumed.model.weights, killed.model.weights)


def test_ctrl_c_waits_for_the_step_in_hand(dataset, monkeypatch):
    monkeypatch.setattr("zermelo.training.trainer._step_biases", lambda *_: signal.raise_signal(signal.SIGINT))
    run = Progress.start(Model.random(128, 1, seed=0))
    with pytest.raises(KeyboardInterrupt):
        list(train(run, Plan(steps=10, batch=200, rate=0.01, seed=0), dataset, threads=2))
    assert run.step == 1


def test_fitted_terms_value_a_queen_above_a_knight_above_a_pawn(data, tmp_path):
    assert invoke(["train", "terms", str(data), "--out", str(tmp_path / "terms.txt"), "--rounds", "1"]) == 0
    pawn, knight, _, _, queen = map(sum, read_terms(TERM_SIZES, tmp_path / "terms.txt")[:5])
    assert 0 < pawn < knight < queen
