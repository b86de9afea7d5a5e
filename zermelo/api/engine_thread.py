"""An engine on a thread of its own, for a caller who may never wait."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from zermelo.api.engine import Engine
from zermelo.api.stand_ins import ProtocolState
from zermelo.api.turns import Stopper, Turns
from zermelo.jobs.workers import Workers

Result = TypeVar("Result")


class EngineThread:
    """Does calls in the order of their coming. No method blocks."""

    def __init__(self) -> None:
        self.closed: Future[int] = Future()
        self.first_state: ProtocolState | None = None  # once the first call has begun
        self.turns = Turns()
        self._engine: Engine | None = None
        self._thread = Workers(lambda: 1)

    def submit(self, job: Callable[[Engine], Result], stopper: Stopper) -> Future[Result]:
        self.turns.check_open()
        self.turns.join_queue()
        outcome = self._thread.submit(self._run, job, stopper)
        outcome.add_done_callback(lambda done: self.turns.leave_queue() if done.cancelled() else None)
        return outcome

    def close(self) -> None:
        if not self.turns.closed:
            self.turns.close(timeout=0)
            self._thread.submit(self._close_engine)
            self._thread.dismiss()

    def _run(self, job: Callable[[Engine], Result], stopper: Stopper) -> Result:
        self.turns.leave_queue()
        self.turns.check_open()
        self.turns.stopper = stopper
        if self._engine is None:
            self._engine = Engine()
            self._engine._turns = self.turns
            self.first_state = self._engine.protocol
        return job(self._engine)

    def _close_engine(self) -> None:
        if self._engine:
            self._engine.close()
        self.closed.set_result(0)
