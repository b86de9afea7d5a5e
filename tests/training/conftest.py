import re

import pytest

from tests.training.stockfish import STOCKFISH, ask
from zermelo.cli.main import invoke


def generate(folder, *flags):
    return invoke(["train", "generate", str(folder), "--shard-size", "4000", *flags])


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    """Two small shards that Zermelo has labelled."""
    folder = tmp_path_factory.mktemp("shards")
    assert generate(folder, "--shards", "2") == 0
    return folder


@pytest.fixture(scope="package")
def teacher(tmp_path_factory):
    if not STOCKFISH or not re.match(r"Stockfish 1(5\.1|6|7)", ask("quit\n")):
        pytest.skip("needs Stockfish 15.1 to 17.1")
    folder = tmp_path_factory.mktemp("teacher")
    ask("export_net teacher.nnue small.nnue\n", folder)
    return folder / "teacher.nnue"
