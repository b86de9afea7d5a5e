"""Making shards: each is one job, and follows from its seed and the recipe alone."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from engine._eval import Evaluator
from engine.errors import InputError, NewerFormatError
from engine.eval.nnue._network import Network, choose_kernel
from engine.eval.nnue.file import NetworkFile
from engine.eval.nnue.loading import load_network
from zermelo.client.identity import identify
from zermelo.client.players import Player
from zermelo.formats.output import write_whole
from zermelo.jobs import discard, kept, stream
from zermelo.jobs.dependencies import Dependencies, check_same, contents_of, this_build
from zermelo.training.datagen._games import Games
from zermelo.training.datagen._stockfish_network import StockfishNetwork
from zermelo.training.datagen._teachers import Teacher, UciTeacher
from zermelo.training.datagen.shards import RECORD, Shard, encode_shard, read_shard, shard_path
from zermelo.training.datagen.starts import NO_STARTS, Starts, read_starts
from zermelo.training.datagen.stockfish_file import read_stockfish_network

POSITIONS_FOR_EACH_START = 4  # a shard is sent about as many starts as it has games
STATIC = "eval"  # in place of a `go` command


@dataclass(frozen=True)
class Recipe:
    teacher: Player | Path  # a UCI engine, or one of Stockfish's networks
    go: str  # the command that sets an engine's effort
    positions: int  # in each shard
    lines: int  # tries that the teacher labels in a row
    proposer: NetworkFile | None  # what plays the games; the shipped network if None

    def open_teacher(self) -> Teacher:
        if isinstance(self.teacher, Path):
            return StockfishNetwork(read_stockfish_network(self.teacher))
        return UciTeacher(self.teacher, self.go)


class Generation:
    """The shards with these seeds. Those that the folder has from the same recipe and games are kept."""

    def __init__(
        self, recipe: Recipe, folder: Path, seeds: range, games: Sequence[Path], encoding: str | None = None
    ) -> None:
        self._recipe, self._folder = recipe, folder
        with closing(recipe.open_teacher()) as teacher:
            self._teacher = teacher.name
        self._depends_on = {
            "--teacher": self._teacher,
            "the teacher's effort": recipe.go,
            "--shard-size": recipe.positions,
            "--lines": recipe.lines,
            "--proposer": recipe.proposer and recipe.proposer.identity(),
            "--games": contents_of(*games) if games else None,
        }
        if isinstance(recipe.teacher, Player):
            build = this_build() if recipe.teacher.is_zermelo else None
            self._depends_on |= {"Zermelo": build, **identify(recipe.teacher, "T")}
        self.missing = [seed for seed in seeds if not self._has(shard_path(folder, seed))]
        self._starts = read_starts(games, encoding) if games and self.missing else NO_STARTS

    def run(self, executor: Executor) -> Iterator[Path]:
        """Write each missing shard, whole or not at all, and yield its path."""
        self._folder.mkdir(parents=True, exist_ok=True)
        count = min(len(self._starts), 1 + self._recipe.positions // POSITIONS_FOR_EACH_START)
        jobs = ((seed, np.random.default_rng(seed).choice(self._starts, count)) for seed in self.missing)
        for seed, contents in stream(
            executor, partial(make_shard, self._recipe, self._depends_on), jobs, ordered=False
        ):
            write_whole(shard_path(self._folder, seed), contents)
            yield shard_path(self._folder, seed)

    def _has(self, path: Path) -> bool:
        if not path.exists():
            return False
        try:
            shard = read_shard(path)
        except NewerFormatError:
            raise  # a later Zermelo's work is not ours to replace
        except InputError as error:
            # The error itself keeps the file mapped, and Windows cannot replace such a file. So only its text is kept.
            logging.getLogger(__name__).warning("%s; making it again", str(error))
            return False
        saved = shard.depends_on or self._depends_on | self._known_of_version_1(shard)
        check_same(saved, self._depends_on, path, "give another folder or --seed, or remove it")
        return True

    def _known_of_version_1(self, shard: Shard) -> dict[str, str]:
        """Such a shard names its teacher and effort only. One that an earlier Zermelo labelled counts as Zermelo's."""
        both_ours = all(name.startswith("Zermelo ") for name in (shard.teacher, self._teacher))
        return {"--teacher": self._teacher if both_ours else shard.teacher, "the teacher's effort": shard.go}


def make_shard(recipe: Recipe, depends_on: Dependencies, job: tuple[int, Starts]) -> tuple[int, bytes]:
    """The seed, and the contents of its shard."""
    seed, starts = job
    key, records = (recipe.teacher, recipe.go), bytearray(recipe.positions * RECORD.itemsize)
    teacher = kept(key, recipe.open_teacher)
    proposer = Evaluator(Network(recipe.proposer) if recipe.proposer else load_network("", choose_kernel()))
    try:
        teacher.new_shard()
        Games(seed, proposer, teacher, recipe.lines, starts, records).fill()
    except BaseException:
        discard(key)  # an engine may be in the middle of a search
        raise
    # The games come one after another, and a shard's neighbours must differ.
    shuffled = np.random.default_rng(seed).permutation(np.frombuffer(records, f"V{RECORD.itemsize}"))
    return seed, encode_shard(shuffled.tobytes(), seed, recipe.go, teacher.name, depends_on)
