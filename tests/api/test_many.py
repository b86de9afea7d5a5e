import itertools
import random
import subprocess
import sys
import threading
import weakref

import chess
import chess.variant
import pytest
from chess.engine import INFO_SCORE, EngineError, Limit, Mate

import zermelo
from tests.processes import PATIENCE_SECONDS, eventually, press_ctrl_c
from zermelo.jobs.batches import LARGEST_BATCH

QUICK = Limit(nodes=500)
MATE_IN_ONE = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")


def game(plies, seed=1):
    """One board, which is played on, as scripts go through a game."""
    board, chance = chess.Board(), random.Random(seed)
    for _ in range(plies):
        yield board
        board.push(chance.choice(list(board.legal_moves)))


def timeless(info):
    return {key: value for key, value in info.items() if key not in ("time", "nps")}


def search_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("zermelo ")]


@pytest.mark.parametrize("limit", [Limit(nodes=1500), Limit(depth=5)])
def test_each_result_is_a_fresh_engines_whatever_the_neighbours_and_the_jobs(limit):
    expected = []
    for board in game(24):
        with zermelo.Engine() as engine:
            expected.append(timeless(engine.analyse(board, limit, options={"Hash": 1})))
    for jobs in (1, 3):
        assert [timeless(info) for info in zermelo.analyse_many(game(24), limit, jobs=jobs)] == expected
    backward = [board.copy() for board in game(24)][::-1]
    assert [timeless(info) for info in zermelo.analyse_many(backward, limit, jobs=2)] == expected[::-1]


def test_a_repetition_on_the_move_stack_counts():
    board = chess.Board("6k1/8/8/8/8/8/q7/6K1 w - - 0 1")
    for move in ["Kh1", "Kh8", "Kg1", "Kg8", "Kh1", "Kh8", "Kg1"]:
        board.push_san(move)
    board.push_san("Kg8")
    with_past, without = zermelo.analyse_many([board, board.copy(stack=False)], Limit(depth=2), jobs=2)
    assert without["score"].white().score() < -300 < with_past["score"].white().score()


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_input_is_read_only_a_little_ahead_and_not_kept(jobs):
    alive, read = weakref.WeakValueDictionary(), itertools.count()

    class Counted(chess.Board):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            alive[id(self)] = self

    results = zermelo.analyse_many((Counted() for _ in read), Limit(depth=1), jobs=jobs)
    assert not alive
    assert sum(1 for _ in itertools.islice(results, 3000)) == 3000
    ahead = next(read) - 3000
    assert ahead <= 5 * jobs * LARGEST_BATCH
    assert len(alive) <= ahead + 2 * LARGEST_BATCH
    results.close()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_board_is_named_and_the_rest_is_done(jobs, caplog):
    boards = [MATE_IN_ONE, chess.Board("8/8/8/8/8/8/8/K7 w - - 0 1"), chess.variant.AtomicBoard(), MATE_IN_ONE]
    first, kingless, atomic, last = zermelo.analyse_many(boards, QUICK, jobs=jobs)
    assert first["score"].white() == last["score"].white() == Mate(1)
    assert list(kingless) == list(atomic) == ["string"]
    assert kingless["string"].startswith("board 1: cannot search 8/8/8/8/8/8/8/K7")
    assert "board 2" in atomic["string"] and "atomic" in atomic["string"]
    assert caplog.messages == [kingless["string"], atomic["string"]]


def test_an_error_in_the_input_comes_after_the_results_before_it():
    def boards():
        yield from game(30)
        raise OSError("the disk has gone")

    results = zermelo.analyse_many(boards(), Limit(depth=1), jobs=2)
    assert len(list(itertools.islice(results, 30))) == 30
    with pytest.raises(OSError, match="has gone"):
        next(results)


def test_multipv_info_and_options_are_those_of_analyse():
    keywords = {"multipv": 3, "info": INFO_SCORE, "options": {"UCI_ShowWDL": True, "hash": 2}}
    (lines, refused) = zermelo.analyse_many([chess.Board(), chess.Board(None)], QUICK, **keywords)
    with zermelo.Engine() as engine:
        assert list(map(timeless, lines)) == list(map(timeless, engine.analyse(chess.Board(), QUICK, **keywords)))
    assert (len(lines), "wdl" in lines[0], "pv" in lines[0], len(refused)) == (3, True, False, 1)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"boards": chess.Board()}, TypeError),
        ({"limit": 5}, TypeError),
        ({"limit": Limit()}, ValueError),
        ({"jobs": 0}, ValueError),
        ({"multipv": 0}, EngineError),
        ({"options": {"Hush": 1}}, EngineError),
    ],
)
def test_a_bad_argument_is_refused_at_the_call(arguments, error):
    with pytest.raises(error):
        zermelo.analyse_many(**{"boards": [], "limit": QUICK} | arguments)


def test_leaving_the_loop_ends_the_searches_and_their_threads():
    eventually(lambda: not search_threads())
    checkmate = chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1")
    for info in zermelo.analyse_many([checkmate, *[chess.Board()] * 20], Limit(time=10_000), jobs=2):
        assert info["score"].relative == Mate(0)
        assert len(search_threads()) == 2
        break
    assert not search_threads()


SCRIPT = """
import chess, chess.engine, zermelo
checkmate = chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1")
results = zermelo.analyse_many([checkmate, *[chess.Board()] * 20], chess.engine.Limit(time=10_000), jobs=2)
print(next(results)["depth"], flush=True)
"""


def test_a_script_needs_no_main_guard_and_may_end_with_results_unread(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    ended = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=PATIENCE_SECONDS)
    assert (ended.returncode, ended.stdout.strip(), ended.stderr) == (0, b"0", b"")


def test_ctrl_c_reaches_the_caller():
    command = [sys.executable, "-c", f"{SCRIPT}next(results)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as script:
        script.stdout.readline()
        press_ctrl_c(script)
        assert script.communicate(timeout=PATIENCE_SECONDS)[1].endswith("KeyboardInterrupt\n")
