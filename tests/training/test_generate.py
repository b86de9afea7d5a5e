import json
import shutil

import chess
import numpy as np
import pytest

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from tests.fake_engine import FAKE
from tests.training.boards import board_of
from tests.training.conftest import generate
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.datagen.shards import read_shard, shard_path


def test_records_are_quiet_positions_labelled_for_the_side_to_move(data):
    shard = read_shard(shard_path(data, 0))
    assert (len(shard.records), shard.go) == (4000, "go depth 1")
    assert shard.teacher.startswith("Zermelo")
    boards = [board_of(record) for record in shard.records[::8]]
    # A shuffled home rank may put both bishops on one colour.
    assert {board.status() for board in boards} <= {chess.Status.VALID, chess.Status.TOO_MUCH_MATERIAL}
    assert not any(board.is_check() for board in boards)
    scores = [Evaluator().score(Board(board.fen())) for board in boards]
    assert np.corrcoef(scores, shard.records["score"][::8])[0, 1] > 0.7


def test_a_game_gives_few_positions_and_more_with_more_lines(data, tmp_path):
    assert generate(tmp_path, "--shards", "1", "--lines", "8") == 0
    alone, in_rows = (len(set(read_shard(shard_path(folder, 0)).records["game"])) for folder in (data, tmp_path))
    assert alone > 4000 / 10
    assert in_rows < alone / 3


def test_a_second_run_makes_only_what_is_missing_or_damaged_and_makes_it_the_same(data, tmp_path, capsys):
    folder = shutil.copytree(data, tmp_path / "shards")
    whole = shard_path(folder, 1).read_bytes()
    shard_path(folder, 1).write_bytes(whole[:-5])
    assert generate(folder, "--shards", "2", "--json") == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["made"] == 1
    assert "00000001.shard" in err
    assert shard_path(folder, 1).read_bytes() == whole


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: whole[:-32], "holds 3,999 positions of 4,000"),
        (lambda whole: whole[:50], "cut short in its header"),
        (lambda whole: whole[:-1] + b"\xff", "checksum"),
        (lambda whole: whole[:8] + b"\3" + whole[9:], "format version 3"),
        (lambda whole: b"[Event", "not a shard"),
    ],
)
def test_a_damaged_shard_is_named_and_not_trained_on(data, tmp_path, caplog, damage, cause):
    bad = tmp_path / "bad.shard"
    bad.write_bytes(damage(shard_path(data, 0).read_bytes()))
    assert Dataset([data, bad]).size == 8000
    assert "bad.shard" in caplog.messages[0]
    assert cause in caplog.messages[0]
    with pytest.raises(InputError, match="none of the shards"):
        Dataset([bad])


def test_held_out_games_are_never_in_a_batch(data):
    dataset = Dataset([data])
    batch = next(dataset.batches(20_000, np.random.default_rng(0)))
    assert set(dataset.held_out["game"])
    assert set(dataset.held_out["game"]).isdisjoint(batch["game"])


def test_shards_of_another_recipe_are_not_kept(data, tmp_path, capsys):
    folder = shutil.copytree(data, tmp_path / "shards")
    (tmp_path / "game.pgn").write_text("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 *")
    for flags, difference in [
        (["--teacher", FAKE], "--teacher was Zermelo"),
        (["--depth", "2"], "effort was go depth 1 and is now go depth 2"),
        (["--option", "Use NNUE=false"], "option Use NNUE was not given"),
        (["--proposer", "default"], "--proposer was not given"),
        (["--games", str(tmp_path / "game.pgn")], "--games was not given"),
    ]:
        assert generate(folder, "--shards", "3", *flags) == 2
        assert difference in " ".join(capsys.readouterr().err.split())
    assert [path.read_bytes() for path in sorted(folder.iterdir())] == [
        path.read_bytes() for path in sorted(data.iterdir())
    ]
    assert str(tmp_path.parent).encode() not in shard_path(data, 0).read_bytes()


def test_a_teacher_that_gives_an_illegal_move_ends_the_run(tmp_path, capsys):
    answer = "info score cp 1 pv a1h7|bestmove a1h7"
    assert generate(tmp_path / "out", "--teacher", FAKE, "--option", f"Answers={answer}") == 2
    assert "illegal move" in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())


def test_a_teacher_that_scores_every_position_as_decided_ends_the_run(tmp_path, capsys):
    assert generate(tmp_path / "out", "--teacher", FAKE, "--option", "Score=5000") == 2
    assert "labels in a row were mates or beyond 2,500 centipawns" in " ".join(capsys.readouterr().err.split())
    assert not list((tmp_path / "out").iterdir())
