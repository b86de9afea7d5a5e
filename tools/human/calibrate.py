"""Fit a model's calibration to the moves of its training games, and write it into its file.

Maximum likelihood calibrates the blunders that the short search sees. Stockfish sees more, and so do people. So two
weights are then fitted again, to foresee the blunders that Stockfish finds among people's moves.
"""

from pathlib import Path

import numpy as np

from engine.human.calibration import LEAST_CHANCE, Terms, terms_of, winning_chances
from engine.human.file import HIGHEST_RATING, read_model
from engine.searcher import Searcher
from tools.human.judge import CACHE_HELP, open_judge
from tools.human.sample import decisions, games_of, parser_for
from zermelo.formats.output import write_whole
from zermelo.game_review.verdicts import BLUNDER_LOSS

NEWTON_STEPS = 6
REFITTED = ("loss", "loss_by_mean_loss")
LEAST_MEAN_LOSS = 0.1  # Stockfish is not asked where the likely moves lose less: it would seldom find a blunder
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


def fit_blunders(weights: Terms, judged: list[tuple[Observation, dict[int, bool]]]) -> Terms:
    """Fisher scoring for whether a likely move was a blunder, given the verdicts on all of the position's."""
    vector, free = np.array(weights), [Terms._fields.index(name) for name in REFITTED]
    for _ in range(NEWTON_STEPS):
        rows = []
        for (chances, of_moves, played), verdicts in judged:
            terms, is_blunder = np.array([of_moves[move] for move in verdicts]), np.array([*verdicts.values()])
            odds = np.array([chances[move] for move in verdicts]) * np.exp(terms @ vector)
            bad, good = (np.average(terms[:, free], 0, odds * kind) for kind in (is_blunder, ~is_blunder))
            rows.append((bad - good, odds @ is_blunder / odds.sum(), verdicts[played]))
        gradients, foreseen, blundered = map(np.array, zip(*rows, strict=True))
        information = gradients.T * foreseen * (1 - foreseen) @ gradients
        vector[free] += np.linalg.solve(information, gradients.T @ (blundered - foreseen))
    return Terms(*vector.round(3).tolist())


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("model", type=Path, help="the file, which is written again")
    parser.add_argument("--positions", type=int, default=6000)
    parser.add_argument("--cache", help=CACHE_HELP)
    parser.set_defaults(learnt=True)
    arguments = parser.parse_args()
    searcher, observed, judged = Searcher(), [], []
    searcher.set_option("Hash", 1)
    searcher.set_option("HumanFile", str(arguments.model))
    with open_judge(arguments.cache) as loss_of:
        for decision in decisions(games_of(arguments), range(HIGHEST_RATING), arguments.positions):
            board = decision.board()
            chances = searcher.people.chances(board, decision.rating)
            winning = winning_chances(board, chances, searcher.pool)
            terms = terms_of(chances, winning, decision.rating)
            observed.append((chances, terms, decision.played))
            likely = [move for move, chance in chances.items() if chance >= LEAST_CHANCE]
            if decision.played in likely and sum(chances[m] * terms[m].loss for m in likely) >= LEAST_MEAN_LOSS:
                verdicts = {move: loss_of(board, move) >= BLUNDER_LOSS for move in likely}
                if len(set(verdicts.values())) > 1:
                    judged.append((observed[-1], verdicts))
    weights = fit_blunders(fit(observed), judged)
    write_whole(arguments.model, read_model(arguments.model)._replace(calibration=weights).encode())
    print(weights)


if __name__ == "__main__":
    main()
