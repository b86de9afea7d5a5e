"""The `bench` command, with the arguments that scripts written for Stockfish give it."""

import time
from collections.abc import Iterator, Sequence

from engine.board import Board, PerftStopped, divide
from engine.errors import InputError, quoted, refuse_unless_regular, whole_number
from engine.searcher import Control, Searcher
from engine.searcher.bench import DEPTH, POSITIONS, bench
from engine.threads.pool import DEFAULT_MEGABYTES
from engine.uci.channel import Channel

USAGE = "write bench [HASH [THREADS [LIMIT [default|FILE [depth|nodes|movetime|perft [mixed|NNUE|classical]]]]]]"
DEFAULTS = (str(DEFAULT_MEGABYTES), "1", str(DEPTH), "default", "depth", "mixed")
USES_NETWORK = {"mixed": True, "nnue": True, "classical": False}


def benchmark(text: str, control: Control, channel: Channel) -> list[str]:
    """The closing lines. After a fault they have no count, but still the line that a script waits for."""
    nodes, seconds = 0, 0.0
    try:
        for number, (count, taken) in enumerate(_runs(text.split(), control), 1):
            nodes, seconds = nodes + count, seconds + taken
            channel.notice(f"position {number}: {count} nodes")
        if control.stopped:
            raise PerftStopped
    except (InputError, PerftStopped) as error:
        channel.complain(str(error) if isinstance(error, InputError) else "bench was stopped before it had a count")
        return ["Nodes/second    : 0"]
    speed = int(nodes / seconds) if seconds else 0
    return [f"Nodes/second    : {speed}", f"{nodes} nodes {speed} nps"]


def _runs(words: list[str], control: Control) -> Iterator[tuple[int, float]]:
    """The nodes and seconds of each position. The searcher is new, since the signature is that of the defaults."""
    if len(words) > len(DEFAULTS):  # The file's name has spaces.
        words[3:-2] = [" ".join(words[3:-2])]
    megabytes, threads, amount, source, kind, evaluation = (*words, *DEFAULTS[len(words) :])
    limit = whole_number(amount) or 0
    limits: dict[str, dict[str, float]] = {
        "depth": {"depth": limit},
        "nodes": {"nodes": limit},
        "movetime": {"move_time": limit / 1000},
    }
    if limit < 1 or kind not in (*limits, "perft") or evaluation.lower() not in USES_NETWORK:
        raise InputError(USAGE)
    fens = POSITIONS if source == "default" else _read_fens(source)
    if kind == "perft":
        return (_timed_perft(fen, limit, control) for fen in fens)
    searcher = Searcher()
    for name, value in ("Hash", megabytes), ("Threads", threads), ("Use NNUE", USES_NETWORK[evaluation.lower()]):
        searcher.set_option(name, value)
    return ((line.nodes, line.seconds) for line in bench(searcher.pool, control, fens, **limits[kind]))


def _timed_perft(fen: str, depth: int, control: Control) -> tuple[int, float]:
    start = time.perf_counter()
    return sum(divide(Board(fen), depth, lambda: control.stopped).values()), time.perf_counter() - start


def _read_fens(path: str) -> Sequence[str]:
    """One on each line."""
    fens, place = [], quoted(path)
    try:
        refuse_unless_regular(path)
        with open(path, encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                place = f"{quoted(path)}, line {number}"
                if line.strip():
                    fens.append(Board(line.strip()).fen())
    except (OSError, ValueError) as error:
        raise InputError(f"bench cannot read {place}: {getattr(error, 'strerror', error)}") from None
    return fens
