"""Which positions the model learns from, in what order, and what it is told about each player."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine._eval import Evaluator
from engine.board import Board
from engine.errors import InputError
from engine.human.file import RATING_TERMS, rating_terms
from zermelo.training.human._batches import describe
from zermelo.training.human.games import RatedGame
from zermelo.training.human.learner import Batch, Integers

BATCH_POSITIONS = 64  # few enough for the layers of all their moves to stay in the processor's cache
FIRST_PLY_TESTED = 10
# Games on another scale are mixed into this first part of the training, so that it ends on the reference alone.
OTHER_SCALES_UNTIL = 0.75
FORGETFUL = 0.03  # the share of positions shown without the moves before them, as when one comes as a FEN
ALL_PLIES = 1 << 20
RATINGS_LEARNT = (0.002, 0.998)  # quantiles: beyond them there are too few games to go by


class Lessons:
    """Games come in pools, one for each rating scale and speed. The model plays like the largest pool of the first
    scale. Every other pool gets weights of its own, which soak up how it differs and are then thrown away."""

    def __init__(self, scales: Sequence[Sequence[RatedGame]], evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._games = [game for games in scales for game in games]
        self.speed = Counter(game.speed for game in scales[0]).most_common(1)[0][0]
        pools = {(0, self.speed): 0}
        self._pools = np.array(
            [pools.setdefault((scale, game.speed), len(pools)) for scale, games in enumerate(scales) for game in games]
        )
        self.pool_terms = 2 * (len(pools) - 1)
        self._reference_games = len(scales[0])
        self._held_out = np.array([game.held_out for game in self._games])
        lengths = np.array([len(game.moves) for game in self._games])
        self._starts = np.cumsum(lengths) - lengths  # a position's number is its game's start plus its ply
        self._lengths = lengths
        self._boards: dict[tuple[str, bool], Board] = {}

    def ratings(self) -> tuple[int, int]:
        lowest, highest = np.quantile([game.ratings for game in self._games[: self._reference_games]], RATINGS_LEARNT)
        return round(lowest), round(highest)

    def course(self, most: int | None, passes: int, dice: np.random.Generator) -> Integers:
        """The positions to learn from, in order. If there are too many, those on other scales are left out first."""
        of_reference = np.arange(len(self._games)) < self._reference_games
        reference = self._positions(~self._held_out & of_reference)
        if not len(reference):
            raise InputError("there is no move to learn from: the games are empty, or all among those held out")
        reference = np.concatenate([dice.permutation(reference) for _ in range(passes)])[:most]
        others = dice.permutation(self._positions(~self._held_out & ~of_reference))
        others = others[: None if most is None else most - len(reference)]
        times = np.concatenate([np.linspace(0, 1, len(reference)), np.linspace(0, OTHER_SCALES_UNTIL, len(others))])
        return np.concatenate([reference, others])[np.argsort(times, kind="stable")]

    def test(self, most: int, dice: np.random.Generator) -> Integers:
        """Positions of the largest pool's held-out games, past the opening."""
        positions = self._positions(self._held_out & (self._pools == 0))
        return dice.permutation(positions[self._locate(positions)[1] >= FIRST_PLY_TESTED])[:most]

    def batches(self, positions: Integers, dice: np.random.Generator | None = None) -> Iterator[Batch]:
        """With dice, the moves before a few of the positions are forgotten."""
        for start in range(0, len(positions), BATCH_POSITIONS):
            numbers, plies = self._locate(positions[start : start + BATCH_POSITIONS])
            terms = np.zeros((len(numbers), RATING_TERMS + self.pool_terms), np.float32)
            examples = []
            for row, number, ply in zip(terms, numbers.tolist(), plies.tolist(), strict=True):
                game = self._games[number]
                board = self._board(game)
                row[:RATING_TERMS] = rating_terms(game.rating_at(ply))
                if pool := self._pools[number]:
                    row[RATING_TERMS + 2 * pool - 2 :][:2] = row[:2]
                examples.append((board, game.moves, ply, 0 if dice and dice.random() < FORGETFUL else ALL_PLIES))
            yield Batch(terms, *describe(self._evaluator, examples))

    def _board(self, game: RatedGame) -> Board:
        start = game.fen, game.chess960
        if start not in self._boards:
            self._boards[start] = Board(*start)
        return self._boards[start]

    def _positions(self, games: NDArray[np.bool_]) -> Integers:
        return np.flatnonzero(np.repeat(games, self._lengths))

    def _locate(self, positions: Integers) -> tuple[Integers, Integers]:
        numbers = np.searchsorted(self._starts, positions, side="right") - 1
        return numbers, positions - self._starts[numbers]
