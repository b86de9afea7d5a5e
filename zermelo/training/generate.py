"""Making shards: each is one job, and follows from its seed and the recipe alone."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine._eval import Evaluator
from engine.errors import InputError
from engine.network._network import Network
from engine.network.file import NetworkFile
from zermelo.formats.output import write_whole
from zermelo.jobs import discard, kept, stream
from zermelo.measure.players import Player
from zermelo.training._games import Games
from zermelo.training.shards import RECORD, encode_shard, read_shard, shard_path
from zermelo.training.teacher import Teacher

MOST_GAMES_AT_ONCE = 256
# Small shards play fewer games at once, so that those games still reach their endings.
POSITIONS_FOR_EACH_GAME = 2000
TRIAL_REQUESTS = 24
MOST_FRUITLESS_ROUNDS = 100


@dataclass(frozen=True)
class Recipe:
    teacher: Player
    go: str  # the command that sets the teacher's effort
    lines: int  # positions labelled by each answer
    positions: int  # in each shard
    proposer: NetworkFile | None  # what proposes the moves; the hand-written terms if None


def make_shard(recipe: Recipe, seed: int) -> tuple[int, bytes]:
    """The seed, and the contents of its shard."""
    evaluator = Evaluator(Network(recipe.proposer) if recipe.proposer else None)
    trial = Games(TRIAL_REQUESTS, 0, recipe.go.encode(), 1, evaluator, bytearray()).requests()
    key = (recipe.teacher, recipe.go, recipe.lines)
    teacher = kept(key, partial(Teacher, recipe.teacher, recipe.lines, trial))
    records = bytearray(recipe.positions * RECORD.itemsize)
    count = max(1, min(recipe.positions // POSITIONS_FOR_EACH_GAME, MOST_GAMES_AT_ONCE))
    games = Games(count, seed, recipe.go.encode(), teacher.lines, evaluator, records)
    try:
        teacher.new_game()
        fruitless = 0
        while (before := games.filled) < recipe.positions:
            games.absorb(teacher.answer(games.requests()))
            fruitless = 0 if games.filled > before else fruitless + 1
            if fruitless > MOST_FRUITLESS_ROUNDS:
                raise recipe.teacher.error("its answers have no `score` with a `pv`, so they label nothing")
    except BaseException:
        discard(key)
        raise
    return seed, encode_shard(records, seed, recipe.go, teacher.name)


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


def generate(executor: Executor, recipe: Recipe, folder: Path, seeds: list[int]) -> Iterator[Path]:
    """Write a shard for each seed, whole or not at all, and yield its path."""
    for seed, contents in stream(executor, partial(make_shard, recipe), seeds, ordered=False):
        write_whole(shard_path(folder, seed), contents)
        yield shard_path(folder, seed)
