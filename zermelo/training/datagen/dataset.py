"""Shards as one set of positions to learn from, with some whole games held out to judge the learning."""

import itertools
import logging
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from zermelo.training.datagen.shards import RECORD, SUFFIX, Shard, read_shard

Records = NDArray[np.void]

HELD_OUT_EVERY = 100  # games
MOST_HELD_OUT = 200_000  # positions
# Shards are read in chunks, which is far cheaper than record by record, and many chunks are shuffled together.
CHUNK = 4096
SHUFFLED_TOGETHER = 1 << 21


class Dataset:
    def __init__(self, places: Iterable[Path]) -> None:
        """Open shards and folders of shards. A damaged one is logged as a warning, and left out."""
        self.shards: list[Shard] = []
        self.paths = list(dict.fromkeys(path.resolve() for place in places for path in _shard_paths(place)))
        for path in self.paths:
            try:
                self.shards.append(read_shard(path))
            except InputError as error:
                logging.getLogger(__name__).warning("%s; leaving it out", error)
        if not self.shards:
            raise InputError("none of the shards can be used")
        self.size = sum(len(shard.records) for shard in self.shards)
        self.teachers = sorted({shard.teacher for shard in self.shards})
        self.held_out = self._held_out()
        checksums = b"".join(shard.checksum.to_bytes(4) for shard in self.shards)
        self.identity = f"{self.size:,} positions with checksum {zlib.crc32(checksums):08x}"

    def batches(self, size: int, random: np.random.Generator, skipped: int = 0) -> Iterator[Records]:
        """Batches without end, from the games that are not held out. Each pass draws each position about once."""
        seed = int(random.integers(1 << 62))
        chunks = [(rows, at) for rows in map(_rows, self.shards) for at in range(0, len(rows), CHUNK)]
        pools = max(1, self.size // max(size, SHUFFLED_TOGETHER))  # in a pass
        count = max(1, round(self.size / pools / size * (1 - 1 / HELD_OUT_EVERY)))  # batches from each
        for pool in itertools.count(skipped // count):
            order = np.random.default_rng([seed, pool // pools]).permutation(len(chunks))[pool % pools :: pools]
            rows = np.concatenate([rows[at : at + CHUNK] for rows, at in map(chunks.__getitem__, order)])
            kept = np.flatnonzero(~_is_held_out(rows.view(RECORD)[:, 0]))
            drawn = np.resize(np.random.default_rng([seed, pool, 1]).permutation(kept), count * size).reshape(count, -1)
            for batch in drawn[max(0, skipped - pool * count) :]:
                yield rows.take(batch, axis=0).view(RECORD)[:, 0]

    def _held_out(self) -> Records:
        # Every few shards, so that all parts of the data are judged.
        shards = self.shards[:: max(1, self.size // (MOST_HELD_OUT * HELD_OUT_EVERY))]
        held_out = np.concatenate([shard.records[_is_held_out(shard.records)] for shard in shards])
        if len(held_out) in (0, self.size):
            raise InputError("the data has too few games to hold some out; make larger shards")
        return held_out


def as_bytes(records: Records) -> NDArray[np.uint8]:
    return np.ascontiguousarray(records).view(np.uint8)


def _rows(shard: Shard) -> NDArray[np.uint64]:
    """Records as rows of plain numbers, which numpy gathers many times faster."""
    return np.asarray(shard.records).view(np.uint64).reshape(len(shard.records), -1)


def _is_held_out(records: Records) -> NDArray[np.bool_]:
    return np.asarray(records["game"] % HELD_OUT_EVERY == 1)


def _shard_paths(place: Path) -> list[Path]:
    if not place.exists():
        raise InputError(f"{place}: no such file or folder")
    paths = sorted(place.glob(f"*{SUFFIX}")) if place.is_dir() else [place]
    if not paths:
        raise InputError(f"{place}: the folder has no {SUFFIX} files; `zermelo train generate` makes them")
    return paths
