"""How often people really blundered where the model gave a blunder a certain chance, as Stockfish judges blunders."""

from pathlib import Path
from statistics import fmean

from engine.searcher import Searcher
from tools.human.people import decisions, games_of, open_judge, parser_for
from zermelo.review.verdicts import BLUNDER_LOSS

BINS = [(0.0, 0.05), (0.05, 0.15), (0.15, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 1.01)]
# The moves are judged from the likeliest down until they hold this much of the chance. They speak for the rest.
COVERED = 0.95


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--cache", type=Path, help="a file that keeps Stockfish's verdicts between runs")
    arguments = parser.parse_args()
    model, outcomes = Searcher().people, []
    with open_judge(arguments.cache) as judge:
        for decision in decisions(games_of(arguments), range(4000), arguments.positions):
            board, covered, foreseen = decision.board(), 0.0, 0.0
            for move, chance in model.chances(board, decision.rating).items():
                if covered < COVERED:
                    covered += chance
                    foreseen += chance * (judge.loss(board, move) >= BLUNDER_LOSS)
            outcomes.append((foreseen / covered, judge.loss(board, decision.played) >= BLUNDER_LOSS))
    for low, high in BINS:
        if inside := [outcome for outcome in outcomes if low <= outcome[0] < high]:
            said, seen = map(fmean, zip(*inside, strict=True))
            margin = 1.96 * (seen * (1 - seen) / len(inside)) ** 0.5
            print(
                f"The model said {said:.1%} in {len(inside)} positions; people blundered in {seen:.1%} ± {margin:.1%}"
            )


if __name__ == "__main__":
    main()
