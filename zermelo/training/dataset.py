"""Shards as one set of positions to learn from, with some whole games held out to judge the learning."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from zermelo.training.shards import RECORD, SUFFIX, Shard, read_shard

Records = NDArray[np.void]

HELD_OUT_EVERY = 100  # games
MOST_HELD_OUT = 200_000  # positions
# Positions are shuffled this many at a time, drawn evenly from all shards.
SHUFFLED_TOGETHER = 1 << 20
# Records drawn from one place, which is far cheaper than singly. A shard's games are interleaved, so they differ.
NEIGHBOURS = 32


class Dataset:
    def __init__(self, places: Iterable[Path], warn: Callable[[str], None]) -> None:
        """Open shards and folders of shards. A damaged one is named through `warn`, and left out."""
        self.shards: list[Shard] = []
        self.paths = list(dict.fromkeys(path.resolve() for place in places for path in _shard_paths(place)))
        for path in self.paths:
            try:
                self.shards.append(read_shard(path))
            except InputError as error:
                warn(f"{error}; leaving it out")
        if not self.shards:
            raise InputError("none of the shards can be used")
        self.size = sum(len(shard.records) for shard in self.shards)
        self.teachers = sorted({shard.teacher for shard in self.shards})
        self.held_out = self._held_out()

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Records]:
        """Batches without end, of positions drawn at random from the games that are not held out."""
        drawn = max(size, min(SHUFFLED_TOGETHER, self.size))
        waiting = np.empty(0, RECORD)
        while True:
            waiting = np.concatenate([waiting, self._draw(drawn, random)])
            while len(waiting) >= size:
                yield waiting[:size]
                waiting = waiting[size:]

    def _draw(self, count: int, random: np.random.Generator) -> Records:
        parts = []
        for shard in self.shards:
            size = len(shard.records)
            starts = random.integers(size, size=(-(-count * size // (self.size * NEIGHBOURS)), 1))
            parts.append(_rows(shard.records).take((starts + np.arange(NEIGHBOURS)).ravel(), axis=0, mode="wrap"))
        rows = np.concatenate(parts)
        order = random.permutation(len(rows))
        order = order[~_is_held_out(rows.view(RECORD)[:, 0])[order]]
        return rows.take(order, axis=0).view(RECORD)[:, 0]

    def _held_out(self) -> Records:
        parts: list[Records] = []
        # Every few shards, so that all parts of the data are judged.
        for shard in self.shards[:: max(1, self.size // (MOST_HELD_OUT * HELD_OUT_EVERY))]:
            parts.append(shard.records[_is_held_out(shard.records)])
        held_out = np.concatenate(parts)
        if len(held_out) in (0, self.size):
            raise InputError("the data has too few games to hold some out; make larger shards")
        return held_out


def as_bytes(records: Records) -> NDArray[np.uint8]:
    return np.ascontiguousarray(records).view(np.uint8)


def _rows(records: Records) -> NDArray[np.uint64]:
    """Records as rows of plain numbers, which numpy gathers many times faster."""
    return np.asarray(records).view(np.uint64).reshape(len(records), -1)


def _is_held_out(records: Records) -> NDArray[np.bool_]:
    return np.asarray(records["game"] % HELD_OUT_EVERY == 1)


def _shard_paths(place: Path) -> list[Path]:
    if not place.exists():
        raise InputError(f"{place}: no such file or folder")
    paths = sorted(place.glob(f"*{SUFFIX}")) if place.is_dir() else [place]
    if not paths:
        raise InputError(f"{place}: the folder has no {SUFFIX} files; `zermelo train generate` makes them")
    return paths
