import dataclasses
import gc
import inspect
import os
import shlex
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.engine
import chess.variant
import pytest
from chess.engine import Cp, EngineError, EngineTerminatedError, Limit, Mate, SimpleAnalysisResult, SimpleEngine

import zermelo
from tests.fake_engine import FAKE
from tests.processes import eventually

MIDDLEGAME = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PATIENCE = 60


def timeless(info):
    return {key: value for key, value in info.items() if key not in ("time", "nps", "string")}


def is_searching(engine):
    return engine._turns._lock.locked() and not engine._turns._latest.stopped


def background_threads():
    return [thread for thread in threading.enumerate() if thread.name in ("analysis", "ponder")]


@pytest.mark.parametrize(("ours", "theirs"), [(zermelo.Engine, SimpleEngine), (zermelo.Analysis, SimpleAnalysisResult)])
def test_every_method_is_our_own_and_takes_python_chesss_keywords(ours, theirs):
    for name, member in vars(theirs).items():
        if not name.startswith(("_", "popen_")):
            assert name in vars(ours)
            if inspect.isfunction(member):
                mine, model = (inspect.signature(each).parameters.values() for each in (vars(ours)[name], member))
                assert [(p.name, p.kind, p.default) for p in mine] == [(p.name, p.kind, p.default) for p in model]


def test_it_answers_as_the_uci_engine_does_through_python_chess(engine):
    castling = chess.Board("1r2k1r1/pppq1ppp/8/8/8/8/PPPQ1PPP/1R2K1R1 w GBgb - 0 1", chess960=True)
    with SimpleEngine.popen_uci([sys.executable, "-m", "engine"], timeout=PATIENCE) as piped:
        assert engine.id == piped.id
        # A level waits before its moves in a GUI, and not in a script.
        assert (engine.options["Human Pace"].default, piped.options["Human Pace"].default) == (False, True)
        for name, option in engine.options.items():
            option = dataclasses.replace(option, default=True) if name == "Human Pace" else option
            assert option == piped.options[name] or option.type == piped.options[name].type == "string"
        for board in (chess.Board(MIDDLEGAME), castling, chess.Board("8/1P4k1/8/8/8/8/6p1/K7 b - - 0 1")):
            keywords = {"multipv": 3, "options": {"UCI_ShowWDL": True}}
            ours, theirs = (each.analyse(board, Limit(depth=7), **keywords) for each in (engine, piped))
            for mine, other in zip(ours, theirs, strict=True):
                assert {key: mine[key] for key in timeless(other)} == timeless(other)
            ours, theirs = (each.play(board, Limit(nodes=5000)) for each in (engine, piped))
            assert (ours.move, ours.ponder, ours.info) == (theirs.move, theirs.ponder, theirs.info)


def test_a_new_game_or_a_fresh_engine_repeats_a_search(engine):
    board, limit = chess.Board(MIDDLEGAME), Limit(depth=8)
    first = timeless(engine.analyse(board, limit))
    assert timeless(engine.analyse(board, limit)) != first
    assert timeless(engine.analyse(board, limit, game="next")) == first
    with zermelo.Engine() as fresh:
        assert timeless(fresh.analyse(board, limit)) == first


def test_the_move_stack_offers_a_draw_by_repetition(engine):
    board = chess.Board("6k1/8/8/8/8/1q6/r7/6NK w - - 0 1")
    for san in ["Nf3", "Kh8", "Ng1", "Kg8", "Nf3", "Kh8", "Ng1", "Kg8"]:
        board.push_san(san)
    assert engine.analyse(board, Limit(depth=5))["score"].white() == Cp(0)
    assert engine.analyse(board.copy(stack=False), Limit(depth=5), game=2)["score"].white() < Cp(-200)


def test_a_finished_game_has_a_score_and_no_move(engine):
    mated, stalemated = chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1"), chess.Board("7k/5Q2/8/8/8/8/8/4K3 b - - 0 1")
    assert engine.play(mated, Limit(depth=3), ponder=True).move is None
    assert engine.analyse(mated, Limit(depth=3))["score"].relative == Mate(0)
    assert engine.analyse(stalemated, Limit(depth=3), multipv=2)[0]["score"].relative == Cp(0)
    assert engine.analysis(mated, Limit(depth=3)).wait().move is None


def test_root_moves_confine_the_search(engine):
    board, wanted, illegal = chess.Board(), chess.Move.from_uci("h2h3"), chess.Move.from_uci("e2e5")
    assert engine.play(board, Limit(depth=4), root_moves=iter([illegal, wanted])).move == wanted
    assert engine.play(board, Limit(depth=4), root_moves=[]).move is None
    with pytest.raises(ValueError, match="e2e5"):
        engine.play(board, Limit(depth=4), root_moves=[illegal])


@pytest.mark.parametrize(
    "limit",
    [
        Limit(time=0),
        Limit(depth=0),
        Limit(nodes=1e3),
        Limit(mate=1),
        Limit(white_clock=-1, black_clock=5),
        Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, remaining_moves=10),
        Limit(black_clock=0.5),
    ],
    ids=repr,
)
def test_every_kind_of_limit_ends_with_a_legal_move(engine, limit):
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert engine.play(board, limit).move in board.legal_moves


def test_info_flags_select_the_keys(engine):
    board, limit = chess.Board(), Limit(depth=2)
    assert engine.play(board, limit).info == {}
    assert {"score", "pv"} & engine.analyse(board, limit, info=chess.engine.INFO_SCORE).keys() == {"score"}
    assert {"depth", "score", "pv"} & engine.analyse(board, limit, info=chess.engine.INFO_BASIC).keys() == {"depth"}


def test_a_calls_options_last_for_that_call_and_configured_ones_for_good(engine):
    board, limit = chess.Board(), Limit(depth=2)
    assert "wdl" in engine.analyse(board, limit, options={"uci_showwdl": True})
    assert "wdl" not in engine.analyse(board, limit)
    engine.configure({"UCI_ShowWDL": "true", "Clear Hash": None})
    assert "wdl" not in engine.analyse(board, limit, options={"UCI_ShowWDL": False})
    assert "wdl" in engine.analyse(board, limit)
    assert engine.protocol.config["uci_showwdl"] is True


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"Skill": 3}, "no option 'Skill'"),
        ({"Hash": "lots"}, "whole number"),
        ({"UCI_Elo": 399}, "from 400"),
        ({"multipv": 2}, "automatically managed"),
        ({"EvalFile": "no-such.nnue"}, "no-such.nnue"),
    ],
)
def test_a_bad_option_is_refused_with_those_beside_it(engine, bad, cause):
    with pytest.raises(EngineError, match=cause):
        engine.configure({"UCI_ShowWDL": True, **bad})
    assert "wdl" not in engine.analyse(chess.Board(), Limit(depth=1))


def test_what_cannot_be_searched_is_named(engine):
    with pytest.raises(ValueError, match="Black is in check but is not to move"):
        engine.play(chess.Board("R5k1/8/8/8/8/8/8/4K3 w - - 0 1"), Limit(depth=1))
    with pytest.raises(EngineError, match="not crazyhouse"):
        engine.analysis(chess.variant.CrazyhouseBoard())
    with pytest.raises(EngineError, match="MultiPV"):
        engine.analyse(chess.Board(), Limit(depth=1), multipv=0)
    with pytest.raises(TypeError, match="Limit"):
        engine.play(chess.Board(), 0.1)


def test_an_analysis_reports_each_depth_and_then_completes(engine):
    analysis = engine.analysis(chess.Board(), Limit(depth=5), multipv=2)
    reports = [(info["depth"], info["multipv"]) for info in analysis if "pv" in info]
    assert sorted(set(reports)) == [(depth, line) for depth in range(1, 6) for line in (1, 2)]
    assert analysis.wait().move == analysis.info["pv"][0] != analysis.multipv[1]["pv"][0]
    assert analysis.empty() and not analysis.would_block() and analysis.next() is None
    with pytest.raises(chess.engine.AnalysisComplete):
        analysis.get()


def test_the_next_call_ends_an_analysis_which_keeps_its_own_position(engine):
    board = chess.Board()
    analysis = engine.analysis(board)
    board.push_san("e4")
    assert engine.play(board, Limit(depth=2)).move in board.legal_moves
    assert analysis.wait().move in chess.Board().legal_moves


def test_a_failure_on_the_analysis_thread_reaches_its_reader(engine, monkeypatch):
    monkeypatch.setattr("engine.searcher.Searcher.search", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        list(engine.analysis(chess.Board()))


def test_pondering_goes_on_until_the_next_call_or_the_engines_end():
    engine, board = zermelo.Engine(), chess.Board()
    played = engine.play(board, Limit(depth=6), ponder=True)
    assert background_threads()
    board.push(played.move)
    board.push(played.ponder)
    assert engine.play(board, Limit(depth=6), ponder=True).move in board.legal_moves
    del engine
    gc.collect()
    assert not background_threads()


def test_threads_that_share_an_engine_each_get_a_whole_search(engine):
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda _: engine.analyse(chess.Board(MIDDLEGAME), Limit(depth=6), game=object()), range(9))
        assert len({(info["depth"], info["nodes"]) for info in found}) == 1


def test_a_search_without_a_limit_gives_way_to_another_threads_call(engine):
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(engine.play, chess.Board(), Limit())
        eventually(lambda: is_searching(engine))
        engine.ping()
        assert playing.result(PATIENCE).move in chess.Board().legal_moves


def test_closing_ends_a_search_on_another_thread_and_all_later_calls(engine):
    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(engine.play, chess.Board(), Limit(depth=200))
        eventually(lambda: is_searching(engine))
        engine.transport.kill()
        assert isinstance(playing.exception(PATIENCE), EngineTerminatedError)
    assert engine.returncode.result(0) == engine.transport.get_returncode() == 0
    for call in (engine.ping, engine.quit, lambda: engine.id, lambda: engine.options):
        with pytest.raises(EngineTerminatedError):
            call()


def test_ctrl_c_reaches_the_caller_and_leaves_the_engine_usable(engine):
    def interrupt():
        eventually(lambda: is_searching(engine))
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        engine.analyse(chess.Board(), Limit(depth=200))
    assert engine.play(chess.Board(), Limit(depth=2)).move


def test_news_of_the_opponent_and_the_result_changes_no_move(engine):
    board, limit = chess.Board(MIDDLEGAME), Limit(depth=6)
    expected = engine.play(board, limit).move
    opponent = chess.engine.Opponent("Ann", None, 900, False)
    engine.send_game_result(board, chess.WHITE)
    engine.send_opponent_information(opponent=opponent, engine_rating=3000)
    assert engine.play(board, limit, game=2, opponent=opponent, draw_offered=True).move == expected


def test_the_popen_constructors_give_an_engine_in_this_process():
    with zermelo.Engine.popen_uci("zermelo", timeout=3) as engine:
        assert isinstance(engine, zermelo.Engine) and engine.timeout == 3


def test_the_popen_constructors_start_the_engine_that_is_named():
    with zermelo.Engine.popen_uci(shlex.split(FAKE), timeout=PATIENCE) as other:
        assert "Zermelo" not in other.id["name"] and other.transport.get_pid() != os.getpid()
    with pytest.raises(FileNotFoundError):
        zermelo.Engine.popen_uci("no-such-engine")
