"""How often people resigned at a turn on which they were far behind, beside a level's chance of resigning there.

With --learnt it also fits the weights. A loss without a mate counts as a resignation, since the games do not say which
were lost on time.
"""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.human.resignation import WEIGHTS, Terms, chance_of, terms_of
from engine.searcher import Searcher
from engine.threads.pool import ThreadPool
from tools.human.sample import BANDS, Z_95, half_of, parser_for
from zermelo.training.human.games import RatedGame

PLY_STEP = 11  # of the turns on which a move was made, one in this many is looked at
NEWTON_STEPS = 10


class Turn(NamedTuple):
    rating: int
    terms: Terms
    resigned: bool

    @property
    def weight(self) -> int:
        return 1 if self.resigned else PLY_STEP


def turns_of(game: RatedGame, pool: ThreadPool, rng: random.Random) -> Iterator[Turn]:
    boards = map(game.board_at, range(rng.randrange(PLY_STEP), len(game.moves), PLY_STEP))
    turns = [(board, board.white_to_move, False) for board in boards]
    last = game.board_at(len(game.moves))
    if game.result in ("1-0", "0-1") and not last.ending():
        turns.append((last, game.result == "0-1", True))
    for board, white, resigned in turns:
        if terms := terms_of(board, white, game.ratings[not white], pool):
            yield Turn(game.ratings[not white], terms, resigned)


def fit(turns: list[Turn]) -> Terms:
    """Logistic regression."""
    terms, weights = np.array([turn.terms for turn in turns]), np.zeros(len(Terms._fields))
    counts, resigned = np.array([(turn.weight, turn.resigned) for turn in turns]).T
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-terms @ weights))
        curvature = terms.T * counts * chances * (1 - chances) @ terms
        weights += np.linalg.solve(curvature, terms.T @ (counts * (resigned - chances)))
    return Terms(*weights.round(2).tolist())


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=1000, help="the most for each band of ratings")
    arguments = parser.parse_args()
    searcher, rng = Searcher(), random.Random(1)
    searcher.set_option("Hash", 1)
    games, turns = half_of(arguments), []
    rng.shuffle(games)  # Neighbours in a file are often one player's games.
    for band in BANDS:
        sample = [game for game in games if any(rating in band for rating in game.ratings)][: arguments.games]
        inside = [turn for game in sample for turn in turns_of(game, searcher.pool, rng) if turn.rating in band]
        turns += inside
        if resigned := sum(turn.resigned for turn in inside):
            counts = [turn.weight for turn in inside]
            ours, theirs = fmean([chance_of(turn.terms, WEIGHTS) for turn in inside], counts), resigned / sum(counts)
            margin = Z_95 * theirs * (1 / resigned + 1 / len(inside)) ** 0.5
            print(f"From {band.start}, {resigned} resignations: level {ours:.1%}, people {theirs:.1%} ± {margin:.1%}")
    if arguments.learnt:
        print(fit(turns))


if __name__ == "__main__":
    main()
