"""An option that names a file gives what the file holds when the option is set."""

import os
import shutil

import chess
import pytest
from chess.engine import Limit

import zermelo
from engine.board import Board
from engine.eval.nnue.file import DEFAULT_PATH as NETWORK_PATH
from engine.human.file import read_model
from engine.human.loading import DEFAULT_PATH
from engine.human.repertoire import ENTRY, RATINGS, key_of
from engine.searcher import Searcher
from tests.searcher.test_book import write_book


def write_model(path, move):
    """A model that always opens with this move. Each has the same size and time, and is written in place."""
    entry = ENTRY.pack(key_of(Board()), move.encode(), *[1e9] * len(RATINGS))
    path.write_bytes(read_model(DEFAULT_PATH)._replace(repertoire=entry).encode())
    os.utime(path, (0, 0))


def test_a_model_that_is_written_again_is_read_again(tmp_path):
    path = tmp_path / "club.human"
    with zermelo.Engine() as configured, zermelo.Engine() as per_call:
        options = {"HumanFile": str(path), "UCI_LimitStrength": True, "UCI_Elo": 800}
        for move in ("h2h4", "a2a3"):
            write_model(path, move)
            assert next(iter(zermelo.human_moves(chess.Board(), 800, model=path))).uci() == move
            configured.configure(options)
            assert configured.play(chess.Board(), Limit()).move.uci() == move
            assert per_call.play(chess.Board(), Limit(), options=options).move.uci() == move
    path.unlink()
    with pytest.raises(ValueError, match="cannot load"):
        zermelo.human_moves(chess.Board(), 800, model=path)


def test_a_network_that_is_written_again_is_read_again(tmp_path):
    path = tmp_path / "my.nnue"
    shutil.copy(NETWORK_PATH, path)
    with zermelo.Engine() as engine:
        engine.configure({"EvalFile": str(path)})
        (tmp_path / "new").write_text("no network")
        (tmp_path / "new").replace(path)
        with pytest.raises(chess.engine.EngineError, match="cannot load"):
            engine.configure({"EvalFile": str(path)})


def test_an_option_holds_until_its_file_changes(tmp_path):
    searcher, start = Searcher(), chess.Board()
    book = write_book(tmp_path / "book.bin", (start, "g2g4", 1))
    searcher.set_option("BookFile", book)
    assert searcher.holds("BookFile", book) and searcher.holds("Hash", 16) and searcher.holds("EvalFile", "")
    write_book(tmp_path / "book.bin", (start, "b2b4", 1))
    assert not any([searcher.holds("BookFile", book), searcher.holds("Hash", 8), searcher.holds("Clear Hash", None)])
