"""A Stockfish network as the teacher. The installed Stockfish writes out its own, and says how it scores boards."""

import json
import random
import re
import struct

import chess
import numpy as np
import pytest

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.eval.nnue._network import available_kernels
from tests.games import random_positions
from tests.training.boards import board_of
from tests.training.stockfish import ask
from zermelo.cli.main import invoke
from zermelo.training.datagen._stockfish_network import StockfishNetwork, decode_leb128
from zermelo.training.datagen.shards import read_shard, shard_path
from zermelo.training.datagen.stockfish_file import read_stockfish_network

BUCKET_IN_USE = re.compile(r"\| +([-+ ]) *([\d.]+) +\| +([-+ ]) *([\d.]+) +\|[^|]+\| <-- this bucket is used")


def test_its_outputs_are_those_of_stockfishs_eval(teacher):
    boards = [board.fen() for board in random_positions(random.Random(1), 250) if not board.is_check()][::4]
    # Stockfish prints pawns, by a scale that depends on the material; so a board's two outputs share one.
    said = BUCKET_IN_USE.findall(ask("".join(f"position fen {fen}\neval\n" for fen in boards)))
    printed = np.array([[float(a + b), float(c + d)] for a, b, c, d in said])
    file = read_stockfish_network(teacher)
    found = {tuple(map(StockfishNetwork(file, kernel).outputs, map(Board, boards))) for kernel in available_kernels()}
    (ours,) = map(np.array, found)
    scales = (ours * printed).sum(axis=1) / np.maximum((ours * ours).sum(axis=1), 1)
    assert len(boards) > 20
    assert ours * scales[:, None] == pytest.approx(printed, abs=0.011)
    assert 1 / scales[abs(printed).max(axis=1) > 1] == pytest.approx(361, rel=0.12)


def test_it_labels_quiet_positions_from_the_games_given(teacher, tmp_path, capsys):
    games = [tmp_path / "one.pgn", tmp_path / "two.pgn"]
    for path in games:
        path.write_text("1. h4 a5 2. h5 a4 3. a3 h6 4. Nf3 Nc6 5. g3 b6 6. Bg2 Bb7 7. d3 e6 *\n")
    command = ["train", "generate", str(tmp_path / "out"), "--teacher", str(teacher), "--games", *map(str, games)]
    assert invoke([*command, "--shards", "1", "--shard-size", "20000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["positions"] == 20_000
    shard = read_shard(shard_path(tmp_path / "out", 0))
    assert re.fullmatch(r"Stockfish's nn-[0-9a-f]{12}\.nnue", shard.teacher)
    assert len({bytes(record)[:24] for record in shard.records}) > 0.97 * len(shard.records)
    records = shard.records[:500]
    boards = [board_of(record) for record in records]
    assert all(not board.is_check() and not board.was_into_check() and any(board.legal_moves) for board in boards)
    assert np.corrcoef([Evaluator().score(Board(board.fen())) for board in boards], records["score"])[0, 1] > 0.7
    # Both rook's pawns so far up are all but unheard of, except in those games.
    far = [(chess.BB_H5, chess.BB_A4), (chess.BB_A5, chess.BB_H4)]
    sides = [(board.pieces_mask(chess.PAWN, True), board.pieces_mask(chess.PAWN, False)) for board in boards]
    assert np.mean([any(ours & one and theirs & other for one, other in far) for ours, theirs in sides]) > 0.15


def test_a_file_of_games_is_not_taken_for_the_folder(tmp_path, capsys):
    one, two = tmp_path / "one.pgn", tmp_path / "two.pgn"
    two.write_text("1. e4 *\n")
    assert invoke(["train", "generate", "--games", str(one), str(two), str(tmp_path / "out")]) == 2
    assert "before --games" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: b"", "cut short"),
        (lambda whole: whole[: len(whole) // 9], "cut short"),
        (lambda whole: whole + b"\0", "later layers"),
        (lambda whole: b"ZERMNNUE", "not a network of Stockfish"),
        (lambda whole: whole[:8] + struct.pack("<II", 0, 12345), "its inputs are not"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(teacher, tmp_path, damage, cause):
    (tmp_path / "bad.nnue").write_bytes(damage(teacher.read_bytes()))
    with pytest.raises(InputError, match=rf"bad\.nnue.*{cause}"):
        read_stockfish_network(tmp_path / "bad.nnue")


def test_compressed_numbers_are_signed_leb128():
    data, numbers = np.frombuffer(bytes.fromhex("02 7e ff00 817f c0bb78 8080808078"), np.uint8), np.zeros(6, np.int32)
    assert decode_leb128(data, numbers)
    assert numbers.tolist() == [2, -2, 127, -127, -123456, -(2**31)]
    assert not decode_leb128(data, numbers[:5])
    assert not decode_leb128(data[:-1], numbers)


def test_a_searchs_flags_are_refused_for_a_network(tmp_path, capsys):
    assert invoke(["train", "generate", str(tmp_path), "--teacher", "big.nnue", "--depth", "3"]) == 2
    assert "without a search" in capsys.readouterr().err
