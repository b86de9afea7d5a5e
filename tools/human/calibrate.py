"""Fit a model's calibration to the moves of its training games, by maximum likelihood, and write it into its file."""

from pathlib import Path

import numpy as np

from engine.human.calibration import Terms, terms_of, winning_chances
from engine.human.file import HIGHEST_RATING, read_model
from engine.searcher import Searcher
from tools.human.sample import decisions, games_of, parser_for
from zermelo.formats.output import write_whole

NEWTON_STEPS = 6
# The model's chances, the terms of each move, and the move that was played.
Observation = tuple[dict[int, float], dict[int, Terms], int]


def fit(observed: list[Observation]) -> tuple[float, ...]:
    """A conditional logit, with the model's own logits as its offset."""
    terms = np.array([of_moves[move] for chances, of_moves, _ in observed for move in chances])
    priors = np.array([chance for chances, _, _ in observed for chance in chances.values()])
    played = np.sum([of_moves[move] for _, of_moves, move in observed], axis=0)
    sizes = np.array([len(chances) for chances, _, _ in observed])
    starts, weights = np.cumsum(sizes) - sizes, np.zeros(len(Terms._fields))
    for _ in range(NEWTON_STEPS):
        odds = priors * np.exp(terms @ weights)
        weighted = terms * (odds / np.repeat(np.add.reduceat(odds, starts), sizes))[:, None]
        means = np.add.reduceat(weighted, starts)
        weights += np.linalg.solve(weighted.T @ terms - means.T @ means, played - means.sum(axis=0))
    return tuple(weights.round(3).tolist())


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model", type=Path, help="the file, which is written again")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.set_defaults(learnt=True)
    arguments = parser.parse_args()
    searcher, observed = Searcher(), []
    searcher.set_option("Hash", 1)
    searcher.set_option("HumanFile", str(arguments.model))
    for decision in decisions(games_of(arguments), range(HIGHEST_RATING), arguments.positions):
        board = decision.board()
        chances = searcher.people.chances(board, decision.rating)
        winning = winning_chances(board, chances, searcher.pool)
        observed.append((chances, terms_of(chances, winning, decision.rating), decision.played))
    weights = fit(observed)
    write_whole(arguments.model, read_model(arguments.model)._replace(calibration=weights).encode())
    print(Terms(*weights))


if __name__ == "__main__":
    main()
