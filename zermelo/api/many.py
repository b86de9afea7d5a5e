"""Many positions analysed on all cores or on a cluster, each as if by a fresh engine."""

import operator
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import TypedDict, Unpack, overload

import chess
from chess.engine import INFO_ALL, ConfigMapping, Info, InfoDict, Limit

from engine.board import PositionError
from engine.threads.machine import usable_cores
from engine.threads.pool import DEFAULT_MEGABYTES
from zermelo.api._convert import VariantError
from zermelo.api.engine import NO_OPTIONS, Engine
from zermelo.api.history import searchable
from zermelo.api.settings import LOGGER
from zermelo.jobs import kept, open_executor
from zermelo.jobs.batches import stream_in_batches

MAX_JOBS = 1024
# The table is cleared for each position, and clearing a large one would cost more than a short search.
NODES_FOR_A_MEGABYTE = 50_000
DEEPEST_IN_A_MEGABYTE = 10
# How long a batch should take. Handing one over costs a thread a tenth of a millisecond, and Dask a hundred times that.
THREAD_BATCH_SECONDS = 0.02
CLUSTER_BATCH_SECONDS = 0.5


class Analyser:
    """Analyses a position with an empty table and histories. It can be sent to workers, where it keeps an engine."""

    def __init__(self, limit: Limit, options: ConfigMapping, multipv: int | None = None, info: Info = INFO_ALL) -> None:
        self._limit, self._multipv, self._info = limit, multipv, info
        chosen = {name.lower(): value for name, value in options.items()}
        self._options = tuple({"hash": _megabytes_for(limit), **chosen}.items())

    def __call__(self, board: chess.Board) -> InfoDict | list[InfoDict]:
        engine = kept(self._options, self.open_engine)
        return engine.analyse(board, self._limit, multipv=self._multipv, game=object(), info=self._info)

    def open_engine(self) -> Engine:
        engine = Engine()
        engine.configure(dict(self._options))
        return engine

    def cores_to_fill(self) -> int:
        """How many of these searches this process's cores have room for."""
        return max(1, usable_cores() // int(dict(self._options).get("threads") or 1))

    def answer(self, board: chess.Board) -> InfoDict | list[InfoDict] | str:
        """The result, or why there is none."""
        try:
            return self(board)
        except (PositionError, VariantError) as error:
            return str(error)


class _Keywords(TypedDict, total=False):
    jobs: int | None
    cluster: str | None
    info: Info
    options: ConfigMapping


@overload
def analyse_many(
    boards: Iterable[chess.Board], limit: Limit, *, multipv: None = None, **keywords: Unpack[_Keywords]
) -> Generator[InfoDict, None, None]: ...
@overload
def analyse_many(
    boards: Iterable[chess.Board], limit: Limit, *, multipv: int, **keywords: Unpack[_Keywords]
) -> Generator[list[InfoDict], None, None]: ...
def analyse_many(
    boards: Iterable[chess.Board],
    limit: Limit,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    multipv: int | None = None,
    info: Info = INFO_ALL,
    options: ConfigMapping = NO_OPTIONS,
) -> Generator[InfoDict | list[InfoDict], None, None]:
    """What `Engine.analyse` gives for each board on a fresh engine, lazily and in order.

    It runs on `jobs` threads, by default one for each core, or on the workers of the Dask scheduler at `cluster`. A
    board that cannot be searched is logged as a warning, and its result has the reason in `string`, and no `score`.
    """
    if isinstance(boards, chess.BaseBoard):
        raise TypeError("analyse_many takes many boards: for one, use Engine.analyse")
    if not isinstance(limit, Limit):
        raise TypeError(f"expected a chess.engine.Limit, not {type(limit).__name__}")
    if all(bound is None for bound in (limit.depth, limit.nodes, limit.time, limit.white_clock, limit.black_clock)):
        raise ValueError("analyse_many needs a limit of nodes, depth or time")
    if jobs is not None and not 1 <= operator.index(jobs) <= MAX_JOBS:
        raise ValueError(f"jobs is from 1 to {MAX_JOBS}, not {jobs}")
    analyser = Analyser(limit, options, multipv, info)
    with analyser.open_engine() as engine:  # What every search would refuse is refused here, and once.
        engine.analyse(chess.Board(), Limit(nodes=1), multipv=multipv)
    return _results(analyser, iter(boards), jobs or analyser.cores_to_fill(), cluster, multipv is not None)


def _results(
    analyser: Analyser, boards: Iterator[chess.Board], jobs: int, cluster: str | None, as_lists: bool
) -> Generator[InfoDict | list[InfoDict], None, None]:
    seconds = CLUSTER_BATCH_SECONDS if cluster else THREAD_BATCH_SECONDS
    with (
        # Threads and not processes, which would import the caller's script again.
        open_executor(jobs, cluster, threads=True) as executor,
        closing(stream_in_batches(executor, analyser.answer, map(searchable, boards), seconds)) as answers,
    ):
        for index, answer in enumerate(answers):
            if isinstance(answer, str):
                refusal: InfoDict = {"string": f"board {index}: {answer}"}
                LOGGER.warning("%s", refusal["string"])
                yield [refusal] if as_lists else refusal
            else:
                yield answer


def _megabytes_for(limit: Limit) -> int:
    if limit.depth is not None and limit.depth <= DEEPEST_IN_A_MEGABYTE:
        return 1
    if limit.nodes is not None:
        return max(1, min(int(limit.nodes) // NODES_FOR_A_MEGABYTE, DEFAULT_MEGABYTES))
    return DEFAULT_MEGABYTES
