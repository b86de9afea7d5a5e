import json
import signal

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine._eval import Evaluator
from engine.board import Board
from engine.eval.hce._hce import TERM_SIZES, TERM_WEIGHTS
from engine.eval.hce.file import read_terms
from engine.eval.nnue._network import Network, available_kernels
from engine.eval.nnue.file import SCORE_SCALE, NetworkFile, read_network
from tests.training.boards import board_of
from tests.training.reference import PlainNetwork
from zermelo.cli.main import invoke
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.datagen.shards import RECORD, encode_shard
from zermelo.training.loss import mean_loss
from zermelo.training.nnue.head import Head
from zermelo.training.nnue.learner import Learner, tiled_hidden, tiled_inputs
from zermelo.training.nnue.model import Model
from zermelo.training.nnue.sparsity import sparse_order
from zermelo.training.nnue.trainer import Plan, Training


@pytest.fixture(scope="module")
def dataset(data):
    return Dataset([data])


@pytest.fixture
def records(dataset):
    return next(dataset.batches(300, np.random.default_rng(0)))


def lively_model():
    """Some of its activations are clipped at each end, and its weights are ones that the engine's integers can hold."""
    model, random = Model.random(256, 4, seed=1).with_threats(128), np.random.default_rng(2)
    model.inputs[:] = random.normal(0.01, 0.1, model.inputs.shape)
    model.threats[:] = random.normal(0, 0.03, model.threats.shape)
    model.hidden[:] = random.normal(0, 0.1, model.hidden.shape)
    model.heads[:] = random.normal(0, 0.2, model.heads.shape)
    return Model.of_file(model.to_file(""))


def engine_scores(file, records):
    evaluator = Evaluator(Network(file))
    return [evaluator.score(Board(board_of(record).fen())) for record in records]


@pytest.fixture
def middlegames(records):
    return records[[board_of(record).occupied.bit_count() > 16 for record in records]]


@pytest.mark.parametrize("kernel", available_kernels())
def test_the_gradient_is_the_slope_of_the_loss(records, kernel, monkeypatch):
    monkeypatch.setenv("ZERMELO_KERNEL", kernel)
    model, random = lively_model(), np.random.default_rng(2)
    learner, plain = Learner(model, len(records), 2), PlainNetwork(model, records)
    assert learner.outputs(records) == pytest.approx(plain.outputs(), abs=1e-4)
    by_inputs, by_hidden = np.zeros_like(learner.inputs), np.zeros_like(learner.hidden)
    by_threats, rows = np.zeros_like(learner.threats), learner.inputs.shape[1]

    def keep(tile, by_input, by_tiles_hidden):
        by_inputs[tile], by_hidden[tile] = by_input[:rows], by_tiles_hidden
        by_threats[tile : tile + 1] = by_input[rows:]
        by_input[:] = by_tiles_hidden[:] = 0

    learner.learn(records, keep)

    def slope(numbers, direction, step=1e-6):
        losses, start = [], numbers.copy()
        for sign in (1, -1):
            numbers[:] = start + sign * step * direction
            losses.append(mean_loss(plain.outputs(), records) * len(records))
        numbers[:] = start
        return (losses[0] - losses[1]) / (2 * step)

    for numbers, tiled, found, rows in [
        (plain.inputs, tiled_inputs, by_inputs, slice(0, 768)),
        (plain.inputs, tiled_inputs, by_inputs, slice(768, -1)),
        (plain.inputs, tiled_inputs, by_inputs, slice(-1, None)),
        (plain.threats, tiled_inputs, by_threats, slice(0, 6400)),
        (plain.threats, tiled_inputs, by_threats, slice(6400, None)),
        (plain.hidden, tiled_hidden, by_hidden, slice(None)),
        (plain.heads, np.asarray, learner.head_gradient, slice(None)),
    ]:
        gradient, direction = np.zeros_like(numbers), np.zeros_like(numbers)
        gradient.ravel()[tiled(np.arange(numbers.size).reshape(numbers.shape))] = found
        direction[rows] = np.sign(gradient[rows]) * (random.random(gradient[rows].shape) < 0.2)
        assert slope(numbers, direction) == pytest.approx(np.sum(gradient * direction), rel=0.02)


@pytest.mark.parametrize("weight_step", [0, 1, 3])
def test_the_engines_integers_agree_with_the_trainers_floats(middlegames, weight_step):
    model = lively_model().with_weight_step(weight_step)
    file, outputs = model.to_file("a credit"), Learner(model, 100, 1).outputs(middlegames)
    assert engine_scores(file, middlegames) == pytest.approx(outputs * SCORE_SCALE, abs=2.5)
    assert Model.of_file(file).to_file(file.credit).encode() == file.encode()


def test_the_head_starts_no_threads_beyond_those_asked_for(middlegames, monkeypatch):
    forward, threads = Head.forward, []

    def watched(head, sums):
        threads.append(
            max((pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"), default=1)
        )
        return forward(head, sums)

    monkeypatch.setattr(Head, "forward", watched)
    with threadpool_limits(2):
        Learner(lively_model(), 100, 1).outputs(middlegames)
    assert set(threads) == {1}


def test_a_network_that_is_grown_or_reordered_gives_the_same_scores(middlegames):
    model = lively_model()
    changed = [model.grown(384, 16, seed=0), model.by_activity(np.random.default_rng(0).random((50, 128)) < 0.2)]
    changed.append(model.with_threats(256))
    assert (changed[0].width, max(changed[0].king_buckets)) == (384, 15)
    for other in changed:
        assert engine_scores(other.to_file(""), middlegames) == engine_scores(model.to_file(""), middlegames)


def test_pairs_that_are_active_together_become_neighbours():
    random = np.random.default_rng(0)
    families = random.permutation(64) // 4
    active = (random.random((500, 16)) < 0.3)[:, families] & (random.random((500, 64)) < 0.8)
    order = sparse_order(active)
    assert sorted(order) == list(range(64))
    assert not np.ptp(families[order].reshape(-1, 4), axis=1).any()


def test_a_network_of_version_1_is_learnt_on_from_where_it_was(middlegames):
    random = np.random.default_rng(0)
    inputs, outputs = random.integers(-30, 35, (769, 128)), random.integers(-40, 40, (16, 128))
    weights = np.vstack([inputs, outputs]).astype("<i2").tobytes() + np.full(8, 10**6, "<i4").tobytes()
    old = NetworkFile(128, bytes(32), "", weights, version=1)
    before, after = (engine_scores(file, middlegames) for file in (old, Model.of_file(old).to_file("")))
    assert np.std(np.subtract(after, before)) < np.std(before) / 20


def scattered_pieces(count):
    """Kings and six other pieces at random, scored by material. Each is a game of its own, so many are held out."""
    random, records = np.random.default_rng(0), np.zeros(count, RECORD)
    squares = random.random((count, 48)).argsort()[:, :8].astype(np.uint64) + 8  # a pawn may stand on each
    pieces = random.permuted(np.hstack([random.integers(10, size=(count, 6)), np.tile([10, 11], (count, 1))]), axis=1)
    records["occupied"] = (np.uint64(1) << squares).sum(axis=1)
    records["pieces"][:, :4] = pieces[:, ::2] | pieces[:, 1::2] << 4
    records["score"] = np.array([20, -20, 60, -60, 60, -60, 100, -100, 180, -180, 0, 0])[pieces].sum(axis=1)
    records["game"] = np.arange(count)
    return records


def test_training_lowers_the_loss_and_its_network_loads(tmp_path, capsys):
    data, out = tmp_path / "material.shard", tmp_path / "small.nnue"
    data.write_bytes(encode_shard(scattered_pieces(20_000).tobytes(), 0, "go depth 1", "Counter"))
    flags = ["--positions", "100000", "--width", "128", "--king-buckets", "4", "--batch", "500", "--threads", "2"]
    assert invoke(["train", "network", str(data), "--out", str(out), "--json", *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["held_out_loss"] < result["held_out_loss_before"] / 2
    assert Network(read_network(out)).credit.startswith("labelled by Counter")

    assert invoke(["train", "network", str(data), "--out", str(out), "--seed", "1", *flags]) == 2
    assert "--seed was 0 and is now 1" in capsys.readouterr().err
    other = tmp_path / "other.shard"
    other.write_bytes(encode_shard(scattered_pieces(20_000)[::-1].tobytes(), 0, "go depth 1", "Counter"))
    assert invoke(["train", "network", str(other), "--out", str(out), *flags]) == 2
    assert "the data was 20,000 positions with checksum" in capsys.readouterr().err
    for differing in ["--threat-width", "128"], ["--weight-step", "2"], ["--start", "default"]:
        assert invoke(["train", "network", str(data), "--out", str(out), *flags, *differing]) == 2
        assert "the starting network was" in capsys.readouterr().err
    (tmp_path / "small.nnue.checkpoint").write_bytes(b"PK")
    assert invoke(["train", "network", str(data), "--out", str(out), *flags]) == 2
    assert "not a whole checkpoint" in capsys.readouterr().err


@pytest.mark.parametrize("weight_step", [0, 2])
def test_a_run_goes_on_from_its_checkpoint(dataset, tmp_path, weight_step):
    model = Model.random(128, 1, seed=0).with_threats(128).with_weight_step(weight_step)
    plan = Plan(steps=10, batch=200, rate=0.01, seed=0)
    unbroken, killed = (Training(model, dataset, plan, tmp_path / name, 1) for name in ("unbroken", "killed"))
    for _ in killed.run():
        if killed.step == 6:
            break
    killed.save()
    resumed = Training(model, dataset, plan, tmp_path / "killed", 1)
    assert resumed.loss_before == unbroken.loss_before
    assert [len(list(training.run())) for training in (unbroken, resumed)] == [10, 4]
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "unbroken").read_bytes()
    assert resumed.learner.threats.any()
    written = read_network(tmp_path / "killed")
    assert written.weight_step == weight_step
    assert Learner(Model.of_file(written), 200, 1).loss(dataset.held_out) == pytest.approx(
        resumed.held_out_loss(), 1e-3
    )
    assert np.array_equal(resumed.learner.inputs, unbroken.learner.inputs)
    assert np.array_equal(resumed.learner.heads, unbroken.learner.heads)


def test_a_run_from_the_shipped_network_goes_on_when_another_is_shipped(data, tmp_path, monkeypatch, capsys):
    shipped = tmp_path / "default.nnue"
    monkeypatch.setattr("zermelo.cli.train.DEFAULT_PATH", shipped)
    command = ["train", "network", str(data), "--out", str(tmp_path / "out"), "--positions", "400", "--batch", "200"]
    for king_buckets in (1, 4):
        shipped.write_bytes(Model.random(128, king_buckets, seed=0).to_file("").encode())
        assert invoke([*command, "--start", "default"]) == 0
        assert max(read_network(tmp_path / "out").king_buckets) == 0
    assert "Going on from step 2" in capsys.readouterr().err
    assert invoke([*command, "--start", "default", "--width", "256"]) == 2
    assert "the starting network was" in capsys.readouterr().err


def test_ctrl_c_waits_for_the_step_in_hand(dataset, tmp_path, monkeypatch):
    run = Training(Model.random(128, 1, seed=0), dataset, Plan(10, 200, 0.01, 0), tmp_path / "out", 2)
    learn = run.learner.learn
    monkeypatch.setattr(run.learner, "learn", lambda *given: signal.raise_signal(signal.SIGINT) or learn(*given))
    with pytest.raises(KeyboardInterrupt):
        list(run.run())
    assert run.step == 1


def test_a_pass_draws_each_position_once(tmp_path):
    (tmp_path / "all.shard").write_bytes(encode_shard(scattered_pieces(20_000).tobytes(), 0, "", ""))
    batches = Dataset([tmp_path]).batches(200, np.random.default_rng(0))
    assert len({game for _ in range(99) for game in next(batches)["game"]}) == 19_800


def test_fitted_terms_value_a_queen_above_a_knight_above_a_pawn(data, tmp_path):
    assert invoke(["train", "terms", str(data), "--out", str(tmp_path / "terms.txt"), "--rounds", "1"]) == 0
    pawn, knight, _, _, queen = map(sum, read_terms(TERM_SIZES, tmp_path / "terms.txt")[:5])
    assert 0 < pawn < knight < queen


def test_terms_that_are_worse_on_held_out_data_are_not_written(data, tmp_path, capsys):
    out = tmp_path / "terms.txt"
    assert invoke(["train", "terms", str(data), "--out", str(out), "--positions", "20", "--rounds", "1", "--json"]) == 0
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert report["held_out_loss"] == report["held_out_loss_before"]
    assert read_terms(TERM_SIZES, out) == TERM_WEIGHTS
    assert "no better on held-out data" in " ".join(printed.err.split())


def test_terms_that_are_better_are_written_without_a_warning(tmp_path, capsys, monkeypatch):
    data = tmp_path / "material.shard"
    data.write_bytes(encode_shard(scattered_pieces(8000).tobytes(), 0, "", ""))
    monkeypatch.setattr("zermelo.training.hce.fit.TERM_WEIGHTS", np.zeros_like(TERM_WEIGHTS))
    out = tmp_path / "terms.txt"
    assert invoke(["train", "terms", str(data), "--out", str(out), "--rounds", "1", "--json"]) == 0
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert report["held_out_loss"] < report["held_out_loss_before"]
    pawn, knight, _, _, queen = map(sum, read_terms(TERM_SIZES, out)[:5])
    assert 0 < pawn < knight < queen
    assert "held-out data" not in printed.err
