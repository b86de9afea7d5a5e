import json
import shutil
import sys

import chess
import numpy as np
import pytest

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from tests.training.boards import board_of
from tests.training.conftest import generate
from zermelo.client.players import Player
from zermelo.training.datagen.dataset import Dataset
from zermelo.training.datagen.shards import read_shard, shard_path
from zermelo.training.datagen.teacher import Teacher

# Answers for whatever position it was last given when it gets round to it, as an engine that does not queue does.
HASTY_TEACHER = """
import sys, threading
latest = ""
def answer():
    print(f"info score cp {len(latest)} pv {MOVE}\\nbestmove {MOVE}\\n", end="", flush=True)
for line in sys.stdin:
    if line.startswith("position"): latest = line
    elif line.startswith("go"): threading.Timer(0.02, answer).start()
    else: print({"uci": "uciok", "isready": "readyok"}.get(line.strip(), ""), flush=True)
"""


def hasty_teacher(folder, move):
    (folder / "hasty.py").write_text(f"MOVE = {move!r}" + HASTY_TEACHER)
    return f'"{sys.executable}" "{folder / "hasty.py"}"'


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
        (lambda whole: whole[:50], "cut off in its header"),
        (lambda whole: whole[:-1] + b"\xff", "checksum"),
        (lambda whole: whole[:8] + b"\2" + whole[9:], "format version 2"),
        (lambda whole: b"[Event", "not a shard"),
    ],
)
def test_a_damaged_shard_is_named_and_not_trained_on(data, tmp_path, damage, cause):
    bad, warnings = tmp_path / "bad.shard", []
    bad.write_bytes(damage(shard_path(data, 0).read_bytes()))
    assert Dataset([data, bad], warnings.append).size == 8000
    assert "bad.shard" in warnings[0]
    assert cause in warnings[0]
    with pytest.raises(InputError, match="none of the shards"):
        Dataset([bad], warnings.append)


def test_held_out_games_are_never_in_a_batch(data):
    dataset = Dataset([data], print)
    batch = next(dataset.batches(20_000, np.random.default_rng(0)))
    assert set(dataset.held_out["game"])
    assert set(dataset.held_out["game"]).isdisjoint(batch["game"])


def test_only_a_teacher_that_queues_its_commands_is_sent_a_stream(tmp_path):
    trial = [f"position startpos{moves}\ngo depth 1\n".encode() for moves in ("", " moves e2e4", " moves e2e4 e7e5")]
    for command, streams in [("zermelo", True), (hasty_teacher(tmp_path, "e2e4"), False)]:
        teacher = Teacher(Player(command), 1, trial)
        try:
            assert teacher.streams == streams
            assert teacher.answer(trial).count(b"bestmove") == 3
        finally:
            teacher.close()


def test_a_teacher_that_gives_an_illegal_move_ends_the_run(tmp_path, capsys):
    assert generate(tmp_path / "out", "--teacher", hasty_teacher(tmp_path, "a1h7")) == 2
    assert "illegal move" in capsys.readouterr().err
    assert not list((tmp_path / "out").iterdir())
