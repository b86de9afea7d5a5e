"""The engine in the shape of python-chess's asyncio interface."""

import asyncio
import concurrent.futures
import contextlib
import functools
import weakref
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Concatenate, NoReturn, ParamSpec, Self, TypeVar, cast

import chess
from chess.engine import (
    INFO_ALL,
    AnalysisResult,
    ConfigMapping,
    EngineError,
    Info,
    Limit,
    Opponent,
    UciProtocol,
)

from zermelo.api.engine import NO_OPTIONS, NO_PROTOCOL, THIS_ENGINE, Engine
from zermelo.api.engine_thread import EngineThread
from zermelo.api.history import searchable
from zermelo.api.stand_ins import ProtocolState, Transport
from zermelo.api.turns import Stopper

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def _queued(
    method: Callable[Concatenate[Engine, chess.Board, Arguments], Result],
) -> Callable[Concatenate["AsyncEngine", chess.Board, Arguments], Coroutine[Any, Any, Result]]:
    """A search of `Engine`'s, with the same parameters, as a coroutine that runs it on the engine's thread."""

    @functools.wraps(method)
    async def call(self: "AsyncEngine", board: chess.Board, *arguments: Any, **keywords: Any) -> Result:
        return await self._call(method, searchable(board), *arguments, **_copied(**keywords))

    return cast(Callable[..., Coroutine[Any, Any, Result]], call)


def _copied(**keywords: Any) -> dict[str, Any]:
    """The caller goes on while the call waits for its turn, and may change what it has passed."""
    copiers: dict[str, Callable[[Any], object]] = {"root_moves": list, "options": dict}
    return keywords | {name: copy(keywords[name]) for name, copy in copiers.items() if keywords.get(name) is not None}


class AsyncEngine(UciProtocol):
    """Zermelo in this process. It stands in for `chess.engine.UciProtocol`, whose documentation holds for it.

    Make it inside a running loop. All its work is done on a thread of its own, and cancelling a call stops its search.
    """

    def __init__(self) -> None:
        super().__init__()
        self._thread = EngineThread()
        self.transport = Transport(self._thread.turns, self._thread.close, self._thread.closed)
        loop, returncode = self.loop, self.returncode
        self._thread.closed.add_done_callback(lambda _: _post(loop, returncode.set_result, 0))
        # An engine that is dropped while it ponders must not keep a core busy.
        weakref.finalize(self, self._thread.close)

    @classmethod
    async def popen(  # type: ignore[override]
        cls, command: Any = None, *, setpgrp: bool = False, **popen_args: Any
    ) -> tuple[asyncio.SubprocessTransport, UciProtocol]:
        """Zermelo in this process for no command or `zermelo`. Any other is started by `chess.engine.popen_uci`."""
        if command not in THIS_ENGINE:
            return await chess.engine.popen_uci(command, setpgrp=setpgrp, **popen_args)
        engine = await cls().__aenter__()
        assert engine.transport is not None
        return engine.transport, engine

    popen_uci = popen

    async def initialize(self) -> None:
        """Wait until `id` and `options` are known. Any other call does so too."""
        await self.ping()

    async def ping(self) -> None:
        await self._call(Engine.ping)

    async def configure(self, options: ConfigMapping) -> None:
        """Set options for all later calls. If one is refused, with EngineError, none is set."""

        def configure(engine: Engine, options: ConfigMapping) -> ProtocolState:
            engine.configure(options)
            return engine.protocol

        self._take_on(await self._call(configure, dict(options)))

    async def send_opponent_information(
        self, *, opponent: Opponent | None = None, engine_rating: int | None = None
    ) -> None:
        await self._call(Engine.send_opponent_information, opponent=opponent, engine_rating=engine_rating)

    async def send_game_result(
        self,
        board: chess.Board,
        winner: chess.Color | None = None,
        game_ending: str | None = None,
        game_complete: bool = True,
    ) -> None:
        await self.ping()

    play = _queued(Engine.play)  # type: ignore[assignment]  # to mypy, the board has become positional
    analyse: Callable[..., Coroutine[Any, Any, Any]] = _queued(Engine.analyse)

    async def analysis(
        self,
        board: chess.Board,
        limit: Limit | None = None,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = INFO_ALL,
        root_moves: Iterable[chess.Move] | None = None,
        options: ConfigMapping = NO_OPTIONS,
    ) -> AnalysisResult:
        """Start a search and return at once. It ends at its limit, when it is stopped, or at the engine's next call."""
        position, keywords = searchable(board), _copied(root_moves=root_moves, options=options)
        begun: concurrent.futures.Future[None] = concurrent.futures.Future()
        stopper = Stopper()
        result = AnalysisResult(stop=stopper.stop)

        def relay(engine: Engine) -> None:
            with engine.analysis(position, limit, multipv=multipv, game=game, info=info, **keywords) as analysis:
                begun.set_result(None)
                if all(_post(self.loop, result.post, report) for report in analysis):
                    _post(self.loop, result.set_finished, analysis.wait())

        def pass_on_failure(outcome: concurrent.futures.Future[None]) -> None:
            if error := outcome.exception():
                _post(self.loop, result.set_exception, error) if begun.done() else begun.set_exception(error)

        begun.set_running_or_notify_cancel()
        self._thread.submit(relay, stopper).add_done_callback(pass_on_failure)
        await self._wait(begun, stopper)
        return result

    async def communicate(self, command_factory: Callable[..., object]) -> NoReturn:
        self.send_line("")

    def send_line(self, line: str) -> NoReturn:
        raise EngineError(NO_PROTOCOL)

    async def quit(self) -> None:
        """End any search and free the table. Calls under way and later ones raise EngineTerminatedError."""
        self._thread.close()
        await asyncio.shield(self.returncode)

    async def __aenter__(self) -> Self:
        await self.initialize()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.quit()

    def __repr__(self) -> str:
        return f"<zermelo.AsyncEngine ({'closed' if self._thread.turns.closed else 'open'})>"

    async def _call(self, method: Callable[..., Result], *arguments: object, **keywords: object) -> Result:
        stopper = Stopper()
        outcome = self._thread.submit(lambda engine: method(engine, *arguments, **keywords), stopper)
        return await self._wait(outcome, stopper)

    async def _wait(self, outcome: concurrent.futures.Future[Result], stopper: Stopper) -> Result:
        try:
            return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:
            stopper.stop()
            raise
        finally:
            if not self.initialized and self._thread.first_state:
                self._take_on(self._thread.first_state)

    def _take_on(self, state: ProtocolState) -> None:
        self.id.update(state.id)
        self.options.update(state.options)
        self.config.update(state.config)
        self.target_config.update(state.target_config)
        self.initialized = True


def _post(loop: asyncio.AbstractEventLoop, callback: Callable[..., object], *arguments: object) -> bool:
    """From another thread: have the loop make this call. False if the loop has been closed."""

    def call() -> None:
        with contextlib.suppress(asyncio.InvalidStateError):  # Whoever waited has cancelled.
            callback(*arguments)

    try:
        loop.call_soon_threadsafe(call)
    except RuntimeError:
        return False
    return True
