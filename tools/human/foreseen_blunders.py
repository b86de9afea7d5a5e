"""How often people really blundered where the model gave a blunder a certain chance, as Stockfish judges blunders."""

from statistics import fmean

from engine.searcher import Searcher
from tools.human.judge import CACHE_HELP, open_judge
from tools.human.sample import Z_95, decisions, games_of, parser_for
from zermelo.game_review.verdicts import BLUNDER_LOSS

BINS = [(0.0, 0.05), (0.05, 0.15), (0.15, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 1.01)]
# Moves are judged from the likeliest down until they hold this much of the chance. The rest are taken to be alike.
COVERED = 0.95


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--cache", help=CACHE_HELP)
    arguments = parser.parse_args()
    model, outcomes = Searcher().people, []
    with open_judge(arguments.cache) as loss_of:
        for decision in decisions(games_of(arguments), range(4000), arguments.positions):
            board, covered, foreseen = decision.board(), 0.0, 0.0
            for move, chance in model.chances(board, decision.rating).items():
                if covered < COVERED:
                    covered += chance
                    foreseen += chance * (loss_of(board, move) >= BLUNDER_LOSS)
            outcomes.append((foreseen / covered, loss_of(board, decision.played) >= BLUNDER_LOSS))
    for low, high in BINS:
        if inside := [outcome for outcome in outcomes if low <= outcome[0] < high]:
            said, seen = map(fmean, zip(*inside, strict=True))
            margin = Z_95 * (seen * (1 - seen) / len(inside)) ** 0.5
            print(f"{len(inside)} positions: the model said {said:.1%}, people blundered in {seen:.1%} ± {margin:.1%}")


if __name__ == "__main__":
    main()
