"""Making shards: each is one job, and follows from its seed and the recipe alone."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from engine._eval import Evaluator
from engine.errors import InputError
from engine.eval.nnue._network import Network
from engine.eval.nnue.file import NetworkFile
from zermelo.client.players import Player
from zermelo.formats.output import write_whole
from zermelo.jobs import discard, kept, stream
from zermelo.training.datagen._network_games import NetworkGames
from zermelo.training.datagen._stockfish_network import StockfishNetwork
from zermelo.training.datagen._uci_games import UciGames
from zermelo.training.datagen.shards import RECORD, encode_shard, read_shard, shard_path
from zermelo.training.datagen.starts import NO_STARTS, Starts
from zermelo.training.datagen.stockfish_file import read_stockfish_network
from zermelo.training.datagen.teacher import Teacher

MOST_GAMES_AT_ONCE = 256
# Small shards play fewer games at once, so that those games still reach their endings.
POSITIONS_FOR_EACH_GAME = 2000
POSITIONS_FOR_EACH_START = 20  # a shard is sent several times as many starts as it can use
TRIAL_REQUESTS = 24
MOST_FRUITLESS_ROUNDS = 100


@dataclass(frozen=True)
class ByEngine:
    """Labels from a UCI engine's searches."""

    player: Player
    go: str  # the command that sets its effort
    lines: int  # positions labelled by each answer

    def label(self, seed: int, proposer: Evaluator, starts: Starts, records: bytearray) -> bytes:
        trial = UciGames(0, proposer, NO_STARTS, bytearray(), TRIAL_REQUESTS, self.go.encode(), 1).requests()
        teacher = kept(self, partial(Teacher, self.player, self.lines, trial))
        positions = len(records) // RECORD.itemsize
        count = max(1, min(positions // POSITIONS_FOR_EACH_GAME, MOST_GAMES_AT_ONCE))
        games = UciGames(seed, proposer, starts, records, count, self.go.encode(), teacher.lines)
        try:
            teacher.new_game()
            fruitless = 0
            while (before := games.filled) < positions:
                games.absorb(teacher.answer(games.requests()))
                fruitless = 0 if games.filled > before else fruitless + 1
                if fruitless > MOST_FRUITLESS_ROUNDS:
                    raise self.player.error("its answers have no `score` with a `pv`, so they label nothing")
        except BaseException:
            discard(self)
            raise
        return encode_shard(records, seed, self.go, teacher.name)


@dataclass(frozen=True)
class ByNetwork:
    """Labels from one of Stockfish's networks, in process."""

    path: Path

    def label(self, seed: int, proposer: Evaluator, starts: Starts, records: bytearray) -> bytes:
        teacher = kept(self, lambda: StockfishNetwork(read_stockfish_network(self.path)))
        NetworkGames(seed, proposer, starts, records, teacher).fill()
        # These games come one after another, and a shard's neighbours must differ.
        shuffled = np.random.default_rng(seed).permutation(np.frombuffer(records, f"V{RECORD.itemsize}"))
        return encode_shard(shuffled.tobytes(), seed, "eval", teacher.name)


@dataclass(frozen=True)
class Recipe:
    teacher: ByEngine | ByNetwork
    positions: int  # in each shard
    proposer: NetworkFile | None  # what proposes the moves; the hand-written terms if None


def make_shard(recipe: Recipe, job: tuple[int, Starts]) -> tuple[int, bytes]:
    """The seed, and the contents of its shard."""
    seed, starts = job
    proposer = Evaluator(Network(recipe.proposer) if recipe.proposer else None)
    return seed, recipe.teacher.label(seed, proposer, starts, bytearray(recipe.positions * RECORD.itemsize))


def missing_seeds(folder: Path, seeds: range, warn: Callable[[str], None]) -> list[int]:
    """The seeds whose shards are still to be made, or made again because they are damaged."""
    missing = []
    for seed in seeds:
        try:
            read_shard(shard_path(folder, seed))
        except FileNotFoundError:
            missing.append(seed)
        except InputError as error:
            if "format version" in str(error):
                raise  # a newer Zermelo's work is not ours to replace
            warn(f"{error}; making it again")
            missing.append(seed)
    return missing


def generate(executor: Executor, recipe: Recipe, folder: Path, seeds: list[int], starts: Starts) -> Iterator[Path]:
    """Write a shard for each seed, whole or not at all, and yield its path."""
    count = min(len(starts), 1 + recipe.positions // POSITIONS_FOR_EACH_START)
    jobs = ((seed, np.random.default_rng(seed).choice(starts, count)) for seed in seeds)
    for seed, contents in stream(executor, partial(make_shard, recipe), jobs, ordered=False):
        write_whole(shard_path(folder, seed), contents)
        yield shard_path(folder, seed)
