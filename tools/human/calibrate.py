"""Fit a model's calibration to the moves of its training games, and write it into its file.

Maximum likelihood calibrates the blunders that the short search sees. Stockfish sees more, and so do people. So one
weight is then set again, to make the model expect as many blunders as Stockfish finds among people's moves.
"""

from pathlib import Path
from statistics import fmean

import numpy as np

from engine.human.calibration import LEAST_CHANCE, Terms, terms_of, winning_chances
from engine.human.file import HIGHEST_RATING, read_model
from engine.searcher import Searcher
from tools.human.judge import CACHE_HELP, open_judge
from tools.human.sample import decisions, games_of, parser_for
from zermelo.formats.output import write_whole
from zermelo.game_review.verdicts import BLUNDER_LOSS

NEWTON_STEPS = 6
WEIGHTS_TRIED = np.arange(0, -4, -0.05).round(2).tolist()
# The model's chances, the terms of each move, and the move that was played.
Observation = tuple[dict[int, float], dict[int, Terms], int]


def fit(observed: list[Observation]) -> Terms:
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
    return Terms(*weights.round(3).tolist())


def match_blunders(weights: Terms, observed: list[Observation], blunders: list[dict[int, bool]]) -> Terms:
    """`blunders` has the verdicts on the likely moves of the first positions. Other moves count on neither side."""

    def excess(tried: Terms) -> float:
        total = 0.0
        for (chances, terms, played), verdicts in zip(observed, blunders, strict=False):
            if played in verdicts:
                odds = [chances[move] * np.exp(np.dot(tried, terms[move])) for move in verdicts]
                total += fmean(verdicts.values(), odds) - verdicts[played]
        return abs(total)

    return min((weights._replace(loss_by_mean_loss=weight) for weight in WEIGHTS_TRIED), key=excess)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model", type=Path, help="the file, which is written again")
    parser.add_argument("--positions", type=int, default=10_000)
    parser.add_argument("--judged", type=int, default=1500, help="how many of those Stockfish judges")
    parser.add_argument("--cache", help=CACHE_HELP)
    parser.set_defaults(learnt=True)
    arguments = parser.parse_args()
    searcher, observed = Searcher(), []
    blunders: list[dict[int, bool]] = []
    searcher.set_option("Hash", 1)
    searcher.set_option("HumanFile", str(arguments.model))
    with open_judge(arguments.cache) as loss_of:
        for decision in decisions(games_of(arguments), range(HIGHEST_RATING), arguments.positions):
            board = decision.board()
            chances = searcher.people.chances(board, decision.rating)
            winning = winning_chances(board, chances, searcher.pool)
            observed.append((chances, terms_of(chances, winning, decision.rating), decision.played))
            if len(blunders) < arguments.judged:
                likely = [move for move, chance in chances.items() if chance >= LEAST_CHANCE]
                blunders.append({move: loss_of(board, move) >= BLUNDER_LOSS for move in likely})
    weights = match_blunders(fit(observed), observed, blunders)
    write_whole(arguments.model, read_model(arguments.model)._replace(calibration=weights).encode())
    print(weights)


if __name__ == "__main__":
    main()
