"""Which positions the model learns from, in what order, and what it is told about each player."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.human.file import RATING_FEATURES, rating_features
from zermelo.training.human._batches import features_of
from zermelo.training.human.games import RatedGame
from zermelo.training.human.learner import Batch, Integers

BATCH_POSITIONS = 64  # few enough for the layers of all their moves to stay in the processor's cache
FIRST_PLY_TESTED = 10
# Games on another scale are mixed into this first part of the training, so that it ends on the reference alone.
OTHER_SCALES_UNTIL = 0.75
HISTORY_DROPOUT = 0.03  # the share of positions shown without the moves before them, as when one comes as a FEN
RATING_QUANTILES = (0.002, 0.998)  # beyond them there are too few games to go by


class Dataset:
    """Games come in pools, one for each rating scale and speed. The model plays like the largest pool of the first
    scale. Every other pool gets weights of its own, which model how it differs and are not saved."""

    def __init__(self, scales: Sequence[Sequence[RatedGame]], evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self.games = [game for games in scales for game in games]
        speed = Counter(game.speed for game in scales[0]).most_common(1)[0][0]
        pools = {(0, speed): 0}
        self._pools = np.array(
            [pools.setdefault((scale, game.speed), len(pools)) for scale, games in enumerate(scales) for game in games]
        )
        self.pool_features = 2 * (len(pools) - 1)
        self._reference_games = len(scales[0])
        self._held_out = np.array([game.held_out for game in self.games])
        self._lengths = np.array([len(game.moves) for game in self.games])
        self._starts = np.cumsum(self._lengths) - self._lengths  # a position's number is its game's start plus its ply
        self._board = functools.cache(Board)

    def main_pool(self) -> Iterator[RatedGame]:
        return compress(self.games, self._pools == 0)

    def ratings(self) -> tuple[int, int]:
        lowest, highest = np.quantile([game.ratings for game in self.games[: self._reference_games]], RATING_QUANTILES)
        return round(lowest), round(highest)

    def training_order(self, most: int | None, passes: int, rng: np.random.Generator) -> Integers:
        """The positions to learn from, in order. If there are too many, those on other scales are left out first."""
        of_reference = np.arange(len(self.games)) < self._reference_games
        reference = self._positions(~self._held_out & of_reference)
        if not len(reference):
            raise InputError("there is no move to learn from: the games are empty, or all among those held out")
        reference = np.concatenate([rng.permutation(reference) for _ in range(passes)])[:most]
        others = rng.permutation(self._positions(~self._held_out & ~of_reference))
        others = others[: None if most is None else most - len(reference)]
        times = np.concatenate([np.linspace(0, 1, len(reference)), np.linspace(0, OTHER_SCALES_UNTIL, len(others))])
        return np.concatenate([reference, others])[np.argsort(times, kind="stable")]

    def test_positions(self, most: int, rng: np.random.Generator) -> Integers:
        """Positions of the largest pool's held-out games, past the opening."""
        positions = self._positions(self._held_out & (self._pools == 0))
        return rng.permutation(positions[self._locate(positions)[1] >= FIRST_PLY_TESTED])[:most]

    def batches(self, positions: Integers, rng: np.random.Generator | None = None) -> Iterator[Batch]:
        """With an `rng`, a few of the positions lose the moves before them."""
        for start in range(0, len(positions), BATCH_POSITIONS):
            numbers, plies = self._locate(positions[start : start + BATCH_POSITIONS])
            ratings = np.zeros((len(numbers), RATING_FEATURES + self.pool_features), np.float32)
            examples = []
            for row, number, ply in zip(ratings, numbers.tolist(), plies.tolist(), strict=True):
                game = self.games[number]
                row[:RATING_FEATURES] = rating_features(game.rating_at(ply))
                if pool := self._pools[number]:
                    row[RATING_FEATURES + 2 * pool - 2 :][:2] = row[:2]
                history = 0 if rng and rng.random() < HISTORY_DROPOUT else ply
                examples.append((self._board(game.fen, game.chess960), game.moves, ply, history))
            yield Batch(ratings, *features_of(self._evaluator, examples))

    def _positions(self, games: NDArray[np.bool_]) -> Integers:
        return np.flatnonzero(np.repeat(games, self._lengths))

    def _locate(self, positions: Integers) -> tuple[Integers, Integers]:
        numbers = np.searchsorted(self._starts, positions, side="right") - 1
        return numbers, positions - self._starts[numbers]
