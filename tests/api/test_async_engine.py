import asyncio
import functools
import gc
import inspect
import shlex
import threading
import time

import chess
import chess.engine
import pytest
from chess.engine import EngineError, EngineTerminatedError, Limit, Mate

import zermelo
from tests.fake_engine import FAKE
from tests.processes import PATIENCE_SECONDS, ZERMELO, eventually

FOR_EVER = Limit(time=10_000)
MATE_IN_ONE = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
CALLS = [
    "initialize",
    "ping",
    "configure",
    "play",
    "analyse",
    "analysis",
    "send_opponent_information",
    "send_game_result",
    "quit",
]


def with_engine(test):
    """Runs a coroutine that takes an engine as a test. An error in one of the loop's callbacks fails it."""

    async def main(**fixtures):
        errors = []
        asyncio.get_running_loop().set_exception_handler(lambda _, context: errors.append(context))
        async with asyncio.timeout(PATIENCE_SECONDS), zermelo.AsyncEngine() as engine:
            await test(engine, **fixtures)
        assert errors == []

    run = functools.wraps(test)(lambda **fixtures: asyncio.run(main(**fixtures)))
    run.__signature__ = inspect.signature(functools.partial(test, None))
    return run


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith(("zermelo ", "ponder", "analysis"))]


@pytest.mark.parametrize("name", CALLS)
def test_each_call_has_the_parameters_of_python_chess(name):
    ours, theirs = (getattr(cls, name) for cls in (zermelo.AsyncEngine, chess.engine.UciProtocol))
    assert ours is not theirs and inspect.iscoroutinefunction(ours)
    assert list(inspect.signature(ours).parameters) == list(inspect.signature(theirs).parameters)


def test_a_script_gets_what_it_gets_through_a_pipe():
    async def script(popen_uci, command):
        transport, engine = await popen_uci(command)
        await engine.configure({"Hash": 2})
        seen = [engine.id, dict(engine.options)["Hash"], engine.config["hash"], transport.get_returncode()]
        board = chess.Board()
        for _ in range(4):
            board.push((await engine.play(board, Limit(depth=4))).move)
        lines = await engine.analyse(board, Limit(nodes=2000), multipv=2, game="another")
        seen += [board.move_stack, [(line["score"], line["pv"], line["nodes"]) for line in lines]]
        with await engine.analysis(board, Limit(depth=4), root_moves=list(board.legal_moves)[:3]) as analysis:
            seen += [{info["depth"] async for info in analysis if "pv" in info}, analysis.info["pv"]]
        seen.append((await analysis.wait()).move)
        await engine.quit()
        return [*seen, await engine.returncode, transport.get_returncode()]

    ours = asyncio.run(script(zermelo.AsyncEngine.popen_uci, "zermelo"))
    assert ours == asyncio.run(script(chess.engine.popen_uci, ZERMELO))


def test_popen_starts_the_engine_that_is_named():
    async def name():
        _, engine = await zermelo.AsyncEngine.popen_uci(shlex.split(FAKE))
        await engine.quit()
        return engine.id["name"]

    assert "Zermelo" not in asyncio.run(name())


@pytest.mark.parametrize("elo", [600, 1500])
@with_engine
async def test_a_level_plays_a_whole_game_as_it_does_in_engine(engine, elo):
    board, keywords = chess.Board(), {"options": {"UCI_LimitStrength": True, "UCI_Elo": elo}}
    with zermelo.Engine() as plain:
        while board.ply() < 60 and not board.is_game_over():
            move = (await engine.play(board, Limit(nodes=500), **keywords)).move
            assert move == plain.play(board, Limit(nodes=500), **keywords).move
            board.push(move)


def test_the_loop_does_none_of_the_work(monkeypatch):
    threads = set()
    for name in ("__init__", "configure", "play", "analyse", "analysis", "close"):

        def spy(*arguments, method=getattr(zermelo.Engine, name), **keywords):  # noqa: B008
            threads.add(threading.current_thread())
            return method(*arguments, **keywords)

        monkeypatch.setattr(zermelo.Engine, name, spy)

    @with_engine
    async def use(engine):
        await engine.configure({"Hash": 1})
        await engine.play(chess.Board(), Limit(depth=1))
        await engine.analyse(chess.Board(), Limit(depth=1))
        await (await engine.analysis(chess.Board(), Limit(depth=1))).wait()

    use()
    assert len(threads) == 1 and threading.current_thread() not in threads


@pytest.mark.parametrize("call", ["play", "analyse", "analysis"])
@with_engine
async def test_a_call_that_is_cancelled_at_any_moment_stops_its_search(engine, call):
    async def search():
        found = await getattr(engine, call)(chess.Board(), FOR_EVER)
        with found:
            await found.wait()

    for seconds in (0, 0.0001, 0.001, 0.03):
        task = asyncio.create_task(search())
        await asyncio.sleep(seconds)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert (await engine.analyse(MATE_IN_ONE, Limit(depth=2)))["score"].white() == Mate(1)


@with_engine
async def test_cancelling_a_call_that_waits_leaves_the_one_in_hand_alone(engine):
    first = asyncio.create_task(engine.analyse(chess.Board(), Limit(nodes=60_000)))
    second = asyncio.create_task(engine.play(chess.Board(), FOR_EVER))
    await asyncio.sleep(0)
    second.cancel()
    assert (await first)["nodes"] >= 60_000
    await engine.ping()


@with_engine
async def test_calls_made_at_once_each_get_a_whole_answer_for_the_board_as_it_was(engine):
    board, tasks, legal = chess.Board(), [], []
    for move in ("e4", "e5", "Nf3", "Nc6"):
        tasks.append(asyncio.create_task(engine.analyse(board, Limit(depth=6))))
        await asyncio.sleep(0)
        legal.append(list(board.legal_moves))
        board.push_san(move)
    for info, moves in zip(await asyncio.gather(*tasks), legal, strict=True):
        assert info["depth"] == 6 and info["pv"][0] in moves


@with_engine
async def test_what_has_no_limit_gives_way_to_the_next_call(engine):
    analysis = await engine.analysis(chess.Board())
    await analysis.get()
    unlimited = asyncio.create_task(engine.analyse(chess.Board(), Limit()))
    assert (await analysis.wait()).move in chess.Board().legal_moves
    await engine.play(chess.Board(), Limit(depth=3), ponder=True)
    assert "score" in await unlimited
    await engine.ping()


@pytest.mark.parametrize("call", ["play", "analyse", "analysis"])
@with_engine
async def test_errors_reach_the_caller_and_the_engine_goes_on(engine, call):
    with pytest.raises(ValueError, match="king"):
        await getattr(engine, call)(chess.Board("8/8/8/8/8/8/8/K7 w - - 0 1"), Limit(depth=1))
    with pytest.raises(EngineError, match="Threads"):
        await getattr(engine, call)(chess.Board(), Limit(depth=1), options={"Threads": 0})
    assert (await engine.play(MATE_IN_ONE, Limit(depth=2))).move.uci() == "a1a8"


@pytest.mark.parametrize("through_transport", [False, True])
@with_engine
async def test_closing_ends_the_calls_under_way_and_refuses_later_ones(engine, through_transport):
    calls = [asyncio.create_task(engine.play(chess.Board(), FOR_EVER)) for _ in range(2)]
    await asyncio.sleep(0.02)
    engine.transport.kill() if through_transport else await engine.quit()
    for call in (*calls, engine.ping()):
        with pytest.raises(EngineTerminatedError):
            await call
    assert await engine.returncode == 0


def test_an_engine_that_is_dropped_stops_pondering_and_leaves_no_thread():
    async def ponder():
        await zermelo.AsyncEngine().play(chess.Board(), Limit(depth=4), ponder=True)

    asyncio.run(ponder())
    gc.collect()
    assert eventually(lambda: not our_threads())


def test_an_analysis_that_outlives_its_loop_is_stopped():
    async def start():
        await zermelo.AsyncEngine().analysis(chess.Board())

    asyncio.run(start())
    eventually(lambda: "analysis" not in [thread.name for thread in our_threads()])
    assert eventually(lambda: time.sleep(0.2) or (gc.collect() is not None and not our_threads()))
