"""A file that is written again under the same name is read again."""

import lzma
import shutil
from pathlib import Path

import chess
import pytest
from chess.engine import Limit

import zermelo

RELEASE = Path(__file__).parents[1] / "promises" / "e8aec4b"
MODEL, NETWORK = (next(Path(__file__).parents[2].glob(f"engine/**/default.{kind}")) for kind in ("human", "nnue"))


def other(name):
    return lzma.decompress((RELEASE / name).read_bytes())


def test_human_moves_follows_its_model(tmp_path):
    path, board = Path(shutil.copy(MODEL, tmp_path)), chess.Board()
    before = zermelo.human_moves(board, 1500, model=path)
    assert before == zermelo.human_moves(board, 1500)
    for file in (path, tmp_path / "fresh"):
        file.write_bytes(other("model.human.xz"))
    assert zermelo.human_moves(board, 1500, model=path) == zermelo.human_moves(board, 1500, model=file) != before
    path.unlink()
    with pytest.raises(ValueError, match="No such file"):
        zermelo.human_moves(board, 1500, model=path)


@pytest.mark.parametrize("for_one_call", [False, True])
def test_an_option_that_is_given_again_loads_what_its_file_holds_now(tmp_path, for_one_call):
    def score(engine):
        if not for_one_call:
            engine.configure(options)
        given = options if for_one_call else {}
        return engine.analyse(chess.Board(), Limit(depth=2), game=object(), options=given)["score"]

    options = {"EvalFile": shutil.copy(NETWORK, tmp_path)}
    with zermelo.Engine() as engine, zermelo.Engine() as fresh:
        before = score(engine)
        Path(options["EvalFile"]).write_bytes(other("network.nnue.xz"))
        assert score(engine) == score(fresh) != before
