"""An engine on a thread of its own, for a caller who may never wait."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from engine.searcher import Control, Request
from zermelo.api.engine import Engine
from zermelo.api.stand_ins import ProtocolState
from zermelo.api.turns import Turns
from zermelo.jobs.workers import Workers

Result = TypeVar("Result")


class Call(Generic[Result]):
    """One use of the engine, and the search that it starts."""

    def __init__(self) -> None:
        self.outcome: Future[Result] = Future()
        self._stopped = False
        self._control: Control | None = None

    def stop(self) -> None:
        """End its search, whether that has begun or not."""
        self._stopped = True
        if self._control:
            self._control.stop()

    def begin(self, control: Control) -> None:
        self._control = control
        if self._stopped:
            control.stop()


class _QueuedTurns(Turns):
    """Turns whose callers wait in a queue, and not at the lock."""

    on_begin: Callable[[Control], None]

    def begin(self, request: Request, background: bool = False) -> None:
        super().begin(request, background)
        self.on_begin(request.control)

    def join_queue(self) -> None:
        self._waiting.append(None)
        control = self._control
        if self._gives_way:
            control.stop()

    def leave_queue(self) -> None:
        self._waiting.pop()

    def start_closing(self) -> None:
        self.closed = True
        self._control.stop()


class EngineThread:
    """Does calls in the order of their coming. No method blocks."""

    def __init__(self) -> None:
        self.closed: Future[None] = Future()
        self.first_state: ProtocolState | None = None  # once the first call has begun
        self._engine: Engine | None = None
        self._turns = _QueuedTurns()
        self._thread = Workers(lambda: 1)

    @property
    def closing(self) -> bool:
        return self._turns.closed

    def submit(self, job: Callable[[Engine], Result]) -> Call[Result]:
        self._turns.check_open()
        call = Call[Result]()
        self._turns.join_queue()
        self._thread.submit(self._run, call, job)
        return call

    def close(self) -> None:
        if not self.closing:
            self._turns.start_closing()
            self._thread.submit(self._close_engine)
            self._thread.dismiss()

    def _run(self, call: Call[Result], job: Callable[[Engine], Result]) -> None:
        self._turns.leave_queue()
        if call.outcome.set_running_or_notify_cancel():
            self._turns.on_begin = call.begin
            try:
                self._turns.check_open()
                call.outcome.set_result(job(self._engine or self._open_engine()))
            except BaseException as error:
                call.outcome.set_exception(error)
            finally:
                del self._turns.on_begin  # It leads to the caller, whose engine could then never be dropped.

    def _open_engine(self) -> Engine:
        engine = self._engine = Engine()
        engine._turns = self._turns
        self.first_state = engine.protocol
        return engine

    def _close_engine(self) -> None:
        if self._engine:
            self._engine.close()
        self.closed.set_result(None)
