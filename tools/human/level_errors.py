"""What a level loses in the positions that people of its rating faced, beside what they lost, as Stockfish judges."""

from statistics import fmean, stdev

from tools.human.judge import CACHE_HELP, open_judge
from tools.human.sample import RATINGS, Z_95, decisions, games_of, level, move_of, parser_for, peers
from zermelo.game_review.verdicts import BLUNDER_LOSS


def compared(ours: list[float], theirs: list[float], style: str) -> str:
    """Two means, and their ratio with its 95% margin."""
    ratio = fmean(ours) / fmean(theirs)
    spread = stdev(one - ratio * other for one, other in zip(ours, theirs, strict=True))
    margin = Z_95 * spread / len(ours) ** 0.5 / fmean(theirs)
    return f"{fmean(ours):{style}} against {fmean(theirs):{style}}, {ratio:.2f} ± {margin:.2f} times"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--ratings", type=int, nargs="+", default=RATINGS)
    parser.add_argument("--positions", type=int, default=2500, help="for each rating")
    parser.add_argument("--draws", type=int, default=2, help="of the level's move in each position")
    parser.add_argument("--cache", help=CACHE_HELP)
    arguments = parser.parse_args()
    games = games_of(arguments)
    with open_judge(arguments.cache) as loss_of:
        for rating in arguments.ratings:
            searcher, ours, theirs = level(rating), [], []
            for decision in decisions(games, peers(rating), arguments.positions):
                board = decision.board()
                theirs.append([loss_of(board, decision.played)])
                ours.append([loss_of(board, move_of(searcher, board)) for _ in range(arguments.draws)])
            losses = [[fmean(drawn) for drawn in side] for side in (ours, theirs)]
            blunders = [[fmean(loss >= BLUNDER_LOSS for loss in drawn) for drawn in side] for side in (ours, theirs)]
            print(
                f"{rating}, {len(ours)} positions: mean loss {compared(losses[0], losses[1], '.2f')};"
                f" blunders {compared(blunders[0], blunders[1], '.1%')}",
                flush=True,
            )


if __name__ == "__main__":
    main()
