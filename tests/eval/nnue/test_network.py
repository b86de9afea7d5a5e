import struct

import numpy as np
import pytest
from hypothesis import given, settings

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.eval.nnue._network import Network, available_kernels, choose_kernel
from engine.eval.nnue.file import DEFAULT_PATH, read_network
from engine.searcher import Control, Request, Techniques, ThreadPool
from tests.games import random_positions, seeds
from zermelo.training.nnue.model import Model

SHIPPED = read_network(DEFAULT_PATH)


def with_random_threats():
    """Its pieces' weights have 16 bits, where the shipped ones have 8."""
    model = Model.of_file(SHIPPED).with_threats(256).with_weight_step(0)
    model.threats += np.random.default_rng(0).normal(0, 0.02, model.threats.shape)
    return model.to_file("")


each_network = pytest.mark.parametrize("file", [SHIPPED, with_random_threats()], ids=["shipped", "threats"])


@each_network
def test_every_kernel_searches_the_same_tree(file):
    found = set()
    for kernel in available_kernels():
        line = ThreadPool(Network(file, kernel), 1).search(Request(Board(), Control(), depth=9))[0]
        found.add((line.nodes, line.score, *line.moves))
    assert len(found) == 1


def test_weights_of_8_bits_and_of_16_search_the_same_tree():
    files = SHIPPED, Model.of_file(SHIPPED).with_weight_step(0).to_file("")
    narrow, wide = (ThreadPool(Network(file), 1).search(Request(Board(), Control(), depth=9))[0] for file in files)
    assert len(files[0].weights) < len(files[1].weights)
    assert (narrow.nodes, narrow.score) == (wide.nodes, wide.score)


@each_network
@settings(max_examples=6)
@given(seeds)
def test_sums_carried_along_a_line_equal_sums_made_afresh(file, random):
    network = Network(file)
    pool = ThreadPool(network, 1)
    pool.set_techniques(Techniques(pruning=False, table=False, quiescence=False))
    for judge in random_positions(random, 120, chess960=random.random() < 0.5):
        board = Board(judge.fen(), judge.chess960)
        line = pool.search(Request(board, Control(), depth=3))[0]
        for move in line.moves:
            board.push(move)
        if len(line.moves) == 3 and not board.ending():
            assert line.score == -Evaluator(network).score(board)


def test_the_environment_forces_a_kernel(monkeypatch):
    monkeypatch.setenv("ZERMELO_KERNEL", "baseline")
    assert Network(SHIPPED).kernel == "baseline"
    monkeypatch.setenv("ZERMELO_KERNEL", "mmx")
    with pytest.raises(InputError, match="runs only baseline"):
        choose_kernel()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: b"", "empty"),
        (lambda whole: whole[:20], "cut short in its header"),
        (lambda whole: whole[:-1], "cut short"),
        (lambda whole: whole + b"\0", "too long"),
        (lambda whole: b"\x20\x2f\xf3\x7a" + whole, "not a network of Zermelo's"),
        (lambda whole: whole[:8] + struct.pack("<I", 4) + whole[12:], "format version 4"),
        (lambda whole: whole[:16] + struct.pack("<I", 100) + whole[20:], "describes no network"),
        (lambda whole: whole[:19] + b"\5" + whole[20:], "describes no network"),
        (lambda whole: whole[:8] + struct.pack("<I", 2) + whole[12:], "describes no network"),
        (lambda whole: whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:], "checksum"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(tmp_path, damage, cause):
    (tmp_path / "bad").write_bytes(damage(SHIPPED.encode()))
    with pytest.raises(InputError, match=cause):
        read_network(tmp_path / "bad")


def test_what_is_no_file_is_refused_with_the_reason(tmp_path):
    for path, cause in [(tmp_path, "folder"), (tmp_path / "missing", "No such file"), ("a\0b", "null")]:
        with pytest.raises(InputError, match=cause):
            read_network(path)


def test_the_shipped_network_names_its_teacher():
    assert "Stockfish" in SHIPPED.credit
