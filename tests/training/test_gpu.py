"""`tools/gpu`, with its kernels compiled as plain loops, against the trainer and teacher for the processor."""

import chess
import numpy as np
import pytest

torch = pytest.importorskip("torch")

from engine.board import Board  # noqa: E402
from engine.eval.nnue.file import read_network  # noqa: E402
from tests.training.boards import board_of  # noqa: E402
from tools.gpu.batch import BUCKET_FOR_EACH_SQUARE, Batch  # noqa: E402
from tools.gpu.kernels import Kernels  # noqa: E402
from tools.gpu.student import LOSS_SCALE, Student  # noqa: E402
from tools.gpu.teacher import Teacher  # noqa: E402
from tools.gpu.train import main  # noqa: E402
from tools.gpu.training import Games  # noqa: E402
from zermelo.cli.main import invoke  # noqa: E402
from zermelo.training.datagen._games import random_starts  # noqa: E402
from zermelo.training.datagen.shards import read_shard, shard_path  # noqa: E402
from zermelo.training.datagen.stockfish_file import read_stockfish_network  # noqa: E402
from zermelo.training.nnue.learner import Learner  # noqa: E402
from zermelo.training.nnue.model import Model  # noqa: E402


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    return Kernels("cpu", tmp_path_factory.mktemp("kernels"))


@pytest.fixture(scope="module")
def records(teacher, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    assert (
        invoke(["train", "generate", str(folder), "--teacher", str(teacher), "--shards", "1", "--shard-size", "9000"])
        == 0
    )
    return read_shard(shard_path(folder, 0)).records[:300]


def batch_of(kernels, records, king_buckets):
    """Every other board is turned round, so that Black is to move."""
    boards = [board_of(record).mirror() if index % 2 else board_of(record) for index, record in enumerate(records)]
    rows = np.array([(*Board(board.fen()).bitboards, 0, not board.turn) for board in boards], np.uint64)
    return Batch(kernels, kernels.tensor(rows.view(np.int64), torch.int64), king_buckets)


def judge_of(row):
    *bitboards, castling_rooks, turn = row.view(np.uint64).tolist()
    return chess.Board(Board.from_bitboards(bitboards, not turn, castling_rooks, chess960=True).fen(), chess960=True)


def test_the_labels_are_those_of_the_teacher_on_the_processor(kernels, teacher, records):
    labels = Teacher(kernels, read_stockfish_network(teacher)).labels(
        batch_of(kernels, records, BUCKET_FOR_EACH_SQUARE)
    )
    assert labels.numpy() == pytest.approx(records["score"], abs=1.5)


@pytest.mark.parametrize("threat_width", [0, 128])
def test_the_loss_and_its_gradient_are_those_of_the_trainer_on_the_processor(kernels, records, threat_width):
    model = Model.random(256, 16, seed=0).with_weight_step(3).with_threats(threat_width)
    for numbers, spread in (model.inputs, 0.1), (model.threats, 0.05), (model.hidden, 0.1), (model.heads, 0.2):
        numbers[:] = np.random.default_rng(0).normal(0, spread, numbers.shape)
    student, learner = Student(kernels, model), Learner(model, len(records), 1)
    _, loss = student.learn(batch_of(kernels, records, model.king_buckets), kernels.tensor(records["score"]))
    assert float(loss) == pytest.approx(learner.loss(records), rel=1e-3)

    gradient = Learner(model, 1, 1)

    def keep(tile, by_input, by_hidden):
        gradient.inputs[tile], gradient.hidden[tile] = by_input[: len(model.inputs)], by_hidden
        gradient.threats[tile : tile + 1] = by_input[len(model.inputs) :]
        by_input[:] = by_hidden[:] = 0

    learner.learn(records, keep)
    wanted = gradient.model()
    by_layer = wanted.inputs[:-1], wanted.inputs[-1], wanted.hidden, learner.head_gradient, wanted.threats
    for layer, numbers in zip(student.layers, by_layer, strict=True):
        found = layer.own.grad.numpy().ravel() / LOSS_SCALE
        assert not numbers.size or np.linalg.norm(found - numbers.ravel()) < 0.03 * np.linalg.norm(numbers)


def test_games_offer_quiet_positions_and_a_try_is_a_legal_move(kernels):
    random = np.random.default_rng(0)
    games = Games(kernels, kernels.tensor(random_starts(300, 0).view(np.int64), torch.int64), 300, random)
    before, plain_tries = [judge_of(row) for row in games.advance().numpy()], 0
    for start, tried in zip(before, map(judge_of, games.advance().numpy()), strict=True):
        if tried.occupied.bit_count() == start.occupied.bit_count() and not any(
            map(start.gives_check, start.legal_moves)
        ):
            followers = set()
            for move in start.legal_moves:
                start.push(move)
                followers.add(start.board_fen())
                start.pop()
            assert tried.board_fen() in followers
            plain_tries += 1
    assert plain_tries > 50
    for _ in range(20):
        games.scores = kernels.tensor(random.normal(0, 50, 300))
        for board in map(judge_of, games.advance().numpy()[:50]):
            assert not board.is_check()
            assert not board.was_into_check()


def test_the_command_writes_a_network(teacher, tmp_path, capsys):
    start, games, out = tmp_path / "start.nnue", tmp_path / "games.pgn", tmp_path / "out.nnue"
    start.write_bytes(Model.random(128, 1, seed=0).to_file("").encode())
    games.write_text("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 *\n" * 20)
    flags = ["--start", start, "--out", out, "--weight-step", 2, "--threat-width", 128, "--seconds", 0.001]
    main(list(map(str, [teacher, games, *flags, "--batch", 64, "--device", "cpu"])))
    assert capsys.readouterr().out.startswith("64 positions")
    network = read_network(out)
    assert (network.weight_step, network.threat_width, network.credit[:22]) == (2, 128, "labelled by Stockfish'")
