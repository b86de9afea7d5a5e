"""Running jobs on a Dask cluster: the command's end first, then the workers'."""

import asyncio
import contextlib
import pickle
import re
import threading
import time
import uuid
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

from engine.errors import InputError
from zermelo.jobs.dependencies import this_source
from zermelo.jobs.resources import close_kept, run_for
from zermelo.jobs.workers import Call, Workers

CONNECT_SECONDS = 3
# Workers that were started together with the command need a moment to join.
FIRST_WORKER_SECONDS = 15
RECOUNT_SECONDS = 5
# A command that was killed cannot tell the workers to close its engines.
IDLE_SECONDS = 120
HIGHEST_PORT = 65535
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")


class Cluster(Workers):
    """Dask runs a job again when its worker dies, and gives each result once: none is lost or counted twice."""

    threads_per_worker = 2  # so that a worker's next job is there when it finishes one

    def __init__(self, address: str) -> None:
        super().__init__(self._count_threads, self._run_on_cluster)
        self._address = address = address.strip().rstrip("/")
        found = _ADDRESS.fullmatch(address)
        if not found or not 0 < int(found["port"]) <= HIGHEST_PORT:
            raise InputError(f"--cluster: {address!r} is not a scheduler's address; write tcp://HOST:PORT")
        self._dask = _import_dask()
        self._run_id, self._source = uuid.uuid4().hex, this_source()
        self._worker_threads, self._counted_at = 0, float("-inf")
        self._client = self._connect()
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise InputError(
                f"the Dask scheduler at {address} has no workers; start some with `dask worker {address}`"
            ) from None

    def close(self) -> None:
        self._abandoned = True
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.cancel([self._dask.Future(key, self._client) for key in list(self._client.futures)])
                self._client.run(_finish, self._run_id, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        with contextlib.suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)
        self.dismiss()

    def _connect(self) -> Any:
        try:
            with ThreadPoolExecutor(1) as thread:  # The caller's thread may have an event loop, as in a notebook.
                peer = thread.submit(asyncio.run, self._peer()).result()
            if peer != "a Dask scheduler":
                raise ValueError(f"what answers there is {peer}")
            return self._dask.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise InputError(f"no Dask scheduler answers at {self._address}; start one with `dask scheduler`") from None
        except Exception as error:  # Dask has no one type for a peer of another version, or missing certificates.
            raise InputError(f"cannot use the Dask scheduler at {self._address}: {error}") from None

    async def _peer(self) -> str:
        """Dask's own timeout ends once a socket is open, so it would wait for ever on a port that stays silent."""
        security = self._dask.Security().get_connection_args("client")
        async with asyncio.timeout(CONNECT_SECONDS), self._dask.rpc(self._address, connection_args=security) as peer:
            try:
                return f"a Dask {(await peer.identity())['type'].lower()}"
            except MemoryError:  # Dask has read the first bytes of some other protocol as a length.
                return "some other service, such as its dashboard"

    def _count_threads(self) -> int:
        """Counted again now and then, since workers may join and leave."""
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS and self._client.status == "running":
            with contextlib.suppress(OSError):
                self._worker_threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return max(1, self._worker_threads)

    def _run_on_cluster(self, call: Call) -> Any:
        # Pickled here, because Dask would look through the arguments and take some tuples and strings for its own.
        pickled = pickle.dumps(call)
        try:
            return pickle.loads(self._client.submit(_work, self._run_id, self._source, pickled, pure=False).result())
        except InputError as error:
            raise InputError(f"on the cluster: {error}") from None
        except self._dask.KilledWorker:
            cause = f"several workers of {self._address} died on the same job, perhaps for lack of memory"
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                cause = f"lost the connection to the Dask scheduler at {self._address}"
            elif isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
                cause = f"the scheduler at {self._address} and each of its workers need Zermelo {self._source}"
            else:
                raise
        raise InputError(cause)


def _import_dask() -> Any:
    try:
        import dask.config

        # Given no settings for logging, the import would set the levels and handlers of other libraries' loggers.
        with dask.config.set(logging={"version": 1, "incremental": True}):
            import distributed
    except ImportError:
        raise InputError("--cluster needs Dask: install Zermelo with its `cluster` extra") from None
    return distributed


# On a worker, for each command and thread: the timer that closes what its jobs have kept.
_idle_timers: dict[tuple[str, int], threading.Timer] = {}


def _work(run_id: str, source: str, call: bytes) -> bytes:
    if source != this_source():
        raise InputError(f"a worker has Zermelo {this_source()}, and this command is from {source}")
    owner = run_id, threading.get_ident()
    if timer := _idle_timers.get(owner):
        timer.cancel()
        timer.join()  # It may be closing them just now.
    timer = _idle_timers[owner] = threading.Timer(IDLE_SECONDS, close_kept, [owner])
    timer.daemon = True
    try:
        return pickle.dumps(run_for(owner, pickle.loads(call)))
    finally:
        timer.start()


def _finish(run_id: str) -> None:
    """Dask calls this on the worker's event loop, which must not wait for engines to quit."""
    for owner in [owner for owner in list(_idle_timers) if owner[0] == run_id]:
        del _idle_timers[owner]
        threading.Thread(target=close_kept, args=[owner], daemon=True).start()
