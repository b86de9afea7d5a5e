"""A `concurrent.futures.Executor` on a Dask cluster: the command's end first, then the workers'."""

import asyncio
import contextlib
import logging
import pickle
import re
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from typing import Any, ParamSpec, TypeVar

from engine import __version__
from engine.errors import InputError
from zermelo.jobs.resources import close_kept, keeping_for

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

CONNECT_SECONDS = 3
# Workers that were started together with the command need a moment to join.
FIRST_WORKER_SECONDS = 15
RECOUNT_SECONDS = 5
# A command that was killed cannot tell the workers to close its engines.
IDLE_SECONDS = 120
HIGHEST_PORT = 65535
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")


@contextlib.contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
    """Connect to the scheduler at `address`. Leaving the block abandons the jobs that have not finished."""
    address = address.strip().rstrip("/")
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found["port"]) <= HIGHEST_PORT:
        raise InputError(f"--cluster: {address!r} is not a scheduler's address; write tcp://HOST:PORT, as it prints it")
    with _dask_quiet(), contextlib.closing(_Cluster(address)) as cluster:
        cluster.wait_for_a_worker()
        yield cluster


@contextlib.contextmanager
def _dask_quiet() -> Iterator[None]:
    """Dask logs a traceback for each connection that breaks. What matters of that comes as one error."""
    previous = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        logging.disable(previous)


class _Cluster(Executor):
    """Dask runs a job again when its worker dies, and resolves each future once: none is lost or counted twice."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster needs Dask: install Zermelo with its `cluster` extra") from None
        self._dask: Any = distributed
        self._address = address
        self._run_id = uuid.uuid4().hex
        self._tasks: set[Any] = set()
        self._threads = 0
        self._counted_at = float("-inf")
        try:
            if (peer := asyncio.run(self._peer())) != "a Dask scheduler":
                raise ValueError(f"what answers there is {peer}")
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise InputError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from None
        except Exception as error:  # Dask has no one type for a peer of another version, or missing certificates.
            raise InputError(f"cannot use the Dask scheduler at {address}: {error}") from None

    async def _peer(self) -> str:
        """Dask's own timeout ends once a socket is open, so it would wait for ever on a port that stays silent."""
        security = self._dask.Security().get_connection_args("client")
        async with asyncio.timeout(CONNECT_SECONDS), self._dask.rpc(self._address, connection_args=security) as peer:
            try:
                return f"a Dask {(await peer.identity())['type'].lower()}"
            except MemoryError:  # Dask has read the first bytes of some other protocol as a length.
                return "some other service, such as its dashboard"

    @property
    def workers(self) -> int:
        """Counted again now and then, since workers may join and leave."""
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._check_connection()
            with contextlib.suppress(OSError):
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._threads

    def wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the Dask scheduler at {self._address} has no workers; start some with `dask worker {self._address}`"
            ) from None

    def submit(
        self, job: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        self._check_connection()
        # Pickled here, because Dask would look through the arguments and take some tuples and strings for its own.
        task = self._client.submit(_work, self._run_id, __version__, pickle.dumps((job, args, kwargs)), pure=False)
        future: Future[Result] = Future()
        self._tasks.add(task)
        task.add_done_callback(lambda done: self._deliver(done, future))
        return future

    def close(self) -> None:
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._tasks.copy()))
                self._client.run(_finish, self._run_id, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        with contextlib.suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)

    def _deliver(self, task: Any, future: Future[Any]) -> None:
        with contextlib.suppress(InvalidStateError):  # The caller has cancelled it.
            try:
                future.set_result(pickle.loads(task.result()))
            except BaseException as error:
                future.set_exception(self._explained(error))
        self._tasks.discard(task)
        task.release()

    def _explained(self, error: BaseException) -> BaseException:
        if isinstance(error, InputError):
            return InputError(f"on the cluster: {error}")
        if isinstance(error, self._dask.KilledWorker):
            return InputError(f"several workers of {self._address} died on the same job, perhaps for lack of memory")
        if isinstance(error, CancelledError) or self._client.status != "running":
            return self._connection_lost()
        if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
            return InputError(f"the scheduler at {self._address} and each of its workers need Zermelo {__version__}")
        return error

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._connection_lost()

    def _connection_lost(self) -> InputError:
        return InputError(f"lost the connection to the Dask scheduler at {self._address}")


# On a worker, for each command that it serves: its jobs under way, and the timer that closes what they kept.
_lock = threading.Lock()
_under_way: Counter[str] = Counter()
_idle_timers: dict[str, threading.Timer] = {}


def _work(run_id: str, version: str, call: bytes) -> bytes:
    if version != __version__:
        raise InputError(f"a worker has Zermelo {__version__}, and this command is from {version}")
    job, args, kwargs = pickle.loads(call)
    with _lock:
        _under_way[run_id] += 1
        if timer := _idle_timers.pop(run_id, None):
            timer.cancel()
    try:
        with keeping_for(run_id):
            return pickle.dumps(job(*args, **kwargs))
    finally:
        with _lock:
            _under_way[run_id] -= 1
            if not _under_way[run_id]:
                del _under_way[run_id]
                timer = _idle_timers[run_id] = threading.Timer(IDLE_SECONDS, _close_if_idle, [run_id])
                timer.daemon = True
                timer.start()


def _close_if_idle(run_id: str) -> None:
    with _lock:
        if run_id not in _under_way:
            _idle_timers.pop(run_id, None)
            close_kept(run_id)


def _finish(run_id: str) -> None:
    """Dask calls this on the worker's event loop, which must not wait for engines to quit."""
    threading.Thread(target=close_kept, args=[run_id], daemon=True).start()
