"""The engine in the shape of python-chess's asyncio interface: each call is `Engine`'s, made on another thread."""

import asyncio
import contextlib
import functools
import inspect
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NoReturn, Self, cast

from chess.engine import AnalysisResult, EngineError, UciProtocol, popen_uci

from engine.threads.spawn import start_thread
from zermelo.api.analysis import Analysis
from zermelo.api.engine import NO_PROTOCOL, THIS_ENGINE, Engine, Method
from zermelo.api.history import searchable
from zermelo.api.stand_ins import Transport
from zermelo.api.turns import Turns
from zermelo.jobs.workers import Workers

# The caller goes on while a call waits for its turn, and may change what it has passed.
_COPIERS: dict[str, Callable[[Any], object]] = {"board": searchable, "root_moves": list, "options": dict}


def _queued(model: Method) -> Method:
    """A coroutine in place of this one of python-chess's, which calls `Engine`'s method of the same name."""
    method = getattr(Engine, model.__name__)
    signature = inspect.signature(method)

    @functools.wraps(method)
    async def call(*arguments: object, **keywords: object) -> object:
        given = signature.bind(*arguments, **keywords).arguments
        given |= {name: copy(given[name]) for name, copy in _COPIERS.items() if given.get(name) is not None}
        return await given.pop("self")._call(model.__name__, given)

    return cast(Method, call)


class AsyncEngine(UciProtocol):
    """Zermelo in this process. It stands in for `chess.engine.UciProtocol`, whose documentation holds for it.

    Make it inside a running loop. All its work is done on a thread of its own, and cancelling a call stops its search.
    """

    def __init__(self) -> None:
        super().__init__()
        self._turns, self._thread = Turns(), Workers(lambda: 1)
        self._engine = self._thread.submit(Engine)
        # An engine that is dropped while it ponders must not keep a core busy.
        self._close = weakref.finalize(self, _close, self._turns, self._thread, self._engine, self.returncode)
        self.transport: Transport = Transport(self._turns, self._close)

    @classmethod
    async def popen(  # type: ignore[override]
        cls, command: Any = None, *, setpgrp: bool = False, **popen_args: Any
    ) -> tuple[asyncio.SubprocessTransport, UciProtocol]:
        """Zermelo in this process for no command or `zermelo`. Any other is started by `chess.engine.popen_uci`."""
        if command not in THIS_ENGINE:
            return await popen_uci(command, setpgrp=setpgrp, **popen_args)
        engine = await cls().__aenter__()
        return engine.transport, engine

    popen_uci = popen
    initialize = ping = _queued(UciProtocol.ping)
    configure = _queued(UciProtocol.configure)
    send_opponent_information = _queued(UciProtocol.send_opponent_information)
    send_game_result = _queued(UciProtocol.send_game_result)
    communicate = _queued(UciProtocol.communicate)
    play = _queued(UciProtocol.play)
    analyse = _queued(UciProtocol.analyse)
    analysis = _queued(UciProtocol.analysis)

    def send_line(self, line: str) -> NoReturn:
        raise EngineError(NO_PROTOCOL)

    async def quit(self) -> None:
        """End any search and free the table. Calls under way and later ones raise EngineTerminatedError."""
        self._close()
        await asyncio.shield(self.returncode)

    async def __aenter__(self) -> Self:
        await self.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.quit()

    async def _call(self, name: str, arguments: dict[str, Any]) -> object:
        self._turns.check_open()
        cancellation: Future[None] = Future()
        self._turns.join_queue(cancellation)
        try:
            result = await asyncio.wrap_future(self._thread.submit(self._run, name, arguments, cancellation))
        except asyncio.CancelledError:
            self._turns.queue.discard(cancellation)
            cancellation.cancel()
            raise
        if not isinstance(result, Analysis):
            return result
        relayed = AnalysisResult(stop=result.stop)
        start_thread(lambda: self._relay(result, relayed), "analysis relay")
        return relayed

    def _run(self, name: str, arguments: dict[str, Any], cancellation: Future[None]) -> object:
        """On the engine's thread."""
        self._turns.queue.discard(cancellation)
        engine = self._engine.result()
        engine._turns, self._turns.cancellation = self._turns, cancellation
        try:
            return getattr(engine, name)(**arguments)
        finally:
            if name == "configure" or not self.initialized:
                for field, values in engine.protocol._asdict().items():
                    getattr(self, field).update(values)
                self.initialized = True

    def _relay(self, analysis: Analysis, relayed: AnalysisResult) -> None:
        with analysis:
            try:
                if all(_post(self.loop, relayed.post, report) for report in analysis):
                    _post(self.loop, relayed.set_finished, analysis.wait())
            except Exception as error:
                _post(self.loop, relayed.set_exception, error)


def _close(turns: Turns, thread: Workers, engine: Future[Engine], returncode: asyncio.Future[int]) -> None:
    turns.close(timeout=0)
    closed = thread.submit(lambda: engine.result().close())
    closed.add_done_callback(lambda _: _post(returncode.get_loop(), returncode.set_result, 0))
    thread.dismiss()


def _post(loop: asyncio.AbstractEventLoop, callback: Callable[[Any], object], argument: object) -> bool:
    """From another thread: have the loop make this call. False if the loop has been closed."""

    def call() -> None:
        with contextlib.suppress(asyncio.InvalidStateError):  # Whoever waited has cancelled.
            callback(argument)

    try:
        loop.call_soon_threadsafe(call)
    except RuntimeError:
        return False
    return True
