"""Play with tables. ZERMELO_TEST_SYZYGY may name a folder with the real ones for three and four pieces."""

import os
import random
import shutil

import chess
import chess.syzygy
import pytest

from engine.board import Board
from engine.searcher import Control, Request, Searcher
from engine.syzygy import fathom
from engine.syzygy.folders import survey
from tests.syzygy.tables import BLESSED_LOSS, CURSED_WIN, DRAW, PROBERS, needs_fathom, table_of_blocks, write_table
from tests.uci.client import Client

REAL = os.environ.get("ZERMELO_TEST_SYZYGY", "")
needs_real_tables = pytest.mark.skipif(not REAL, reason="ZERMELO_TEST_SYZYGY names no folder of tables")
QUEEN = "8/8/8/4k3/8/8/8/1Q2K3 w - - 0 1"
ROOK = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"
PROVEN_CENTIPAWNS = 19_000


def centipawns(info):
    return int(info["score"].removeprefix("cp "))


@pytest.fixture(params=PROBERS)
def zermelo(request):
    with Client(ZERMELO_FATHOM=request.param) as client:
        client.prober = "python-chess ranks" if request.param else "through libfathom"
        yield client


def test_it_says_what_it_found_and_the_tables_give_the_score(zermelo, tmp_path):
    said = zermelo.set("SyzygyPath", write_table(write_table(tmp_path, "KQvK"), "KRvK", DRAW, DRAW))
    assert "2 WDL and 2 DTZ" in said and zermelo.prober in said
    won, drawn = zermelo.search("depth 2", QUEEN).best, zermelo.search("depth 2", ROOK).best
    assert centipawns(won) > PROVEN_CENTIPAWNS and int(won["tbhits"]) > 0
    assert centipawns(drawn) == 0
    zermelo.set("SyzygyPath", "<empty>")
    assert centipawns(zermelo.search("depth 2", ROOK).best) > 0


def test_a_refused_path_keeps_the_old_tables(zermelo, tmp_path):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KRvK", DRAW, DRAW))
    assert "absent" in zermelo.set("SyzygyPath", tmp_path / "absent")
    assert centipawns(zermelo.search("depth 2", ROOK).best) == 0


def test_a_cut_file_is_named_and_never_probed(zermelo, tmp_path):
    (write_table(tmp_path, "KQvK") / "KRvK.rtbw").write_bytes(table_of_blocks("KRvK", 500)[:80])
    (tmp_path / "KQvK.rtbz").write_bytes(b"")
    said = zermelo.set("SyzygyPath", tmp_path)
    assert "KRvK.rtbw is cut short" in said and "KQvK.rtbz is cut short" in said and zermelo.prober in said
    assert "KRvK" in zermelo.search("depth 4", ROOK).notices
    assert int(zermelo.search("depth 4", QUEEN).best["tbhits"]) > 0


def test_files_that_vanish_do_not_stop_play(zermelo, tmp_path):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KQvK"))
    for file in tmp_path.iterdir():
        file.unlink()
    answer = zermelo.search("depth 3", QUEEN)
    assert answer.move != "(none)" and "failed" not in answer.notices


def test_multipv_shows_every_move_with_those_that_keep_the_win_first(zermelo, tmp_path):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KQvK"))
    zermelo.set("MultiPV", 99)
    board = chess.Board(QUEEN)
    infos = zermelo.search("depth 1", board).infos
    hanging = {"b1e4", "b1f5"}
    assert len(infos) == board.legal_moves.count()
    assert {info["pv"][:4] for info in infos[-2:]} == hanging == {i["pv"][:4] for i in infos if not centipawns(i)}


def test_searchmoves_is_kept_to_even_when_it_throws_the_win_away(zermelo, tmp_path):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KQvK"))
    answer = zermelo.search("depth 2 searchmoves b1e4", QUEEN)
    assert (answer.move, answer.best["score"]) == ("b1e4", "cp 0")


def test_python_chess_is_left_alone_when_the_clock_is_short(tmp_path):
    with Client(ZERMELO_FATHOM="off") as zermelo:
        zermelo.set("SyzygyPath", write_table(tmp_path, "KQvK"))
        for limits in ("movetime 20", "wtime 200 winc 5000"):
            assert zermelo.search(limits, QUEEN).best["tbhits"] == "0"


@needs_fathom
def test_libfathom_is_probed_inside_the_tree_by_every_thread(tmp_path):
    with Client(ZERMELO_FATHOM="") as zermelo:
        zermelo.set("Threads", 2)
        zermelo.set("SyzygyPath", write_table(tmp_path, "KRvK"))
        answer = zermelo.search("depth 4", "n7/8/8/4k3/8/8/8/R3K3 w - - 0 1")
        assert answer.move == "a1a8" and centipawns(answer.best) > PROVEN_CENTIPAWNS


@needs_fathom
def test_two_searchers_with_different_tables_keep_their_own(tmp_path, monkeypatch):
    monkeypatch.delenv("ZERMELO_FATHOM", raising=False)
    winning, drawing = Searcher(), Searcher()
    winning.set_option("SyzygyPath", write_table(tmp_path / "won", "KRvK"))
    drawing.set_option("SyzygyPath", write_table(tmp_path / "drawn", "KRvK", DRAW, DRAW))
    won, drawn = (searcher.search(Request(Board(ROOK), Control(), depth=2))[0] for searcher in (winning, drawing))
    assert won.centipawns > PROVEN_CENTIPAWNS and drawn.centipawns == 0


@needs_fathom
def test_the_libfathom_inside_the_package_comes_before_the_systems(tmp_path, monkeypatch):
    package = tmp_path / "пакет [1]"
    package.mkdir()
    carried = shutil.copy(fathom.library_paths()[0], package / fathom.LIBRARY_NAME)
    monkeypatch.setattr(fathom, "PACKAGE_FOLDER", str(package))
    assert os.path.samefile(fathom.library_paths()[0], carried)
    assert all(os.path.isabs(path) and not os.path.islink(path) for path in fathom.library_paths())


@needs_fathom
@pytest.mark.parametrize("damage", [b"", b"x" * 80, table_of_blocks("KRvK", 500)[:80]], ids=["empty", "other", "cut"])
def test_the_tree_never_probes_a_damaged_file_but_takes_its_sound_copy(tmp_path, damage):
    first = write_table(tmp_path / "таблицы 1", "KQvK")
    (first / "KRvK.rtbw").write_bytes(damage)
    white = chess.Board("n7/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    with Client(ZERMELO_FATHOM="") as zermelo:
        assert "through libfathom" in zermelo.set("SyzygyPath", first)
        assert [zermelo.search("depth 4", board).best["tbhits"] for board in (white, white.mirror())] == ["0", "0"]
        zermelo.set("SyzygyPath", f"{first};{write_table(tmp_path / 'second', 'KRvK')}")
        zermelo.send("ucinewgame")
        for board in (white, white.mirror()):
            assert int(zermelo.search("depth 4", board).best["tbhits"]) > 0


@needs_real_tables
def test_no_real_table_is_taken_for_a_damaged_one():
    assert survey(REAL).faults == []


@needs_real_tables
def test_the_move_keeps_the_result_of_random_endings(zermelo):
    zermelo.set("SyzygyPath", REAL)
    chance, judged = random.Random(4), 0
    with chess.syzygy.open_tablebase(REAL) as tables:
        while judged < 40:
            pieces = map(chess.Piece.from_symbol, ["K", "k", *chance.choices("PPNBRQppnbrq", k=2)])
            board = chess.Board(None)
            board.set_piece_map(dict(zip(chance.sample(chess.SQUARES, 4), pieces, strict=True)))
            if board.is_valid() and any(board.legal_moves):
                result = tables.probe_wdl(board)
                board.push_uci(zermelo.search("depth 1", board).move)
                assert -tables.probe_wdl(board) == result, board.root().fen()
                judged += 1


def test_the_probe_limit_holds_at_the_root(zermelo, tmp_path):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KRvK", DRAW, DRAW))
    zermelo.set("SyzygyProbeLimit", 2)
    unprobed = zermelo.search("depth 2", ROOK).best
    assert centipawns(unprobed) > 0 and unprobed["tbhits"] == "0"
    zermelo.set("SyzygyProbeLimit", 3)
    assert centipawns(zermelo.search("depth 2", ROOK).best) == 0


@pytest.mark.parametrize(("turn", "sign"), [("w", 1), ("b", -1)])
def test_without_the_fifty_move_rule_a_cursed_win_at_the_root_is_a_win(zermelo, tmp_path, turn, sign):
    zermelo.set("SyzygyPath", write_table(tmp_path, "KRvK", CURSED_WIN, BLESSED_LOSS))
    fen = ROOK.replace(" w ", f" {turn} ")
    assert centipawns(zermelo.search("depth 2", fen).best) == 0
    zermelo.set("Syzygy50MoveRule", "false")
    assert sign * centipawns(zermelo.search("depth 2", fen).best) > PROVEN_CENTIPAWNS


@needs_fathom
def test_without_the_fifty_move_rule_a_cursed_win_in_the_tree_is_a_win(tmp_path):
    white = chess.Board("n7/8/8/4k3/8/8/8/R3K3 w - - 0 1")
    with Client(ZERMELO_FATHOM="") as zermelo:
        zermelo.set("SyzygyPath", write_table(tmp_path, "KRvK", CURSED_WIN, BLESSED_LOSS))
        for rule in (True, False, True):
            zermelo.set("Syzygy50MoveRule", rule)
            for board in (white, white.mirror()):
                assert (centipawns(zermelo.search("depth 4", board).best) > PROVEN_CENTIPAWNS) != rule


@needs_fathom
@needs_real_tables
def test_the_tree_probes_less_with_a_greater_depth_or_fewer_pieces():
    def hits(depth, pieces):
        zermelo.ask("ucinewgame", f"setoption name SyzygyProbeDepth value {depth}")
        zermelo.set("SyzygyProbeLimit", pieces)
        return int(zermelo.search("depth 12", "8/5k2/8/3r4/8/2P5/1R6/1K6 w - - 0 1").best["tbhits"])

    with Client(ZERMELO_FATHOM="") as zermelo:
        zermelo.set("SyzygyPath", REAL)
        assert hits(1, 7) == hits(1, 4) > hits(6, 7) > hits(100, 7) == 0
        assert hits(1, 4) > hits(1, 3) >= hits(1, 0) == 0
