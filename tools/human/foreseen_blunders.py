"""How often people really blundered where the model gave a blunder a certain chance, as Stockfish judges blunders."""

import random
from collections.abc import Callable
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

from engine.human.calibration import calibrated_chances
from engine.human.file import HIGHEST_RATING
from engine.searcher import Searcher
from tools.human.judge import CACHE_HELP, open_judge
from tools.human.sample import BANDS, Z_95, decisions, games_of, parser_for
from zermelo.game_review.verdicts import BLUNDER_LOSS

BINS = [(0.0, 0.05), (0.05, 0.15), (0.15, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 1.01)]
LEAST_CHANCE = 0.02  # every move this likely is judged, and one of the rest


class Outcome(NamedTuple):
    rating: int
    among_likely: float  # the chance of a blunder among the likely moves, which chooses the bin
    foreseen: float  # among all moves
    blundered: bool


def foresee(chances: dict[int, float], loss_of: Callable[[int], float], rng: random.Random) -> tuple[float, float]:
    """Unlikely moves are blunders far more often than likely ones, so one of them is sampled to stand for them all.

    The sample must not choose the bin, or its luck would count as the model's error.
    """
    rest = {move: chance for move, chance in chances.items() if chance < LEAST_CHANCE}
    likely = sum(chance for move, chance in chances.items() if move not in rest and loss_of(move) >= BLUNDER_LOSS)
    if rest and loss_of(rng.choices(list(rest), list(rest.values()))[0]) >= BLUNDER_LOSS:
        return likely, likely + sum(rest.values())
    return likely, likely


def report(label: str, outcomes: list[Outcome]) -> None:
    if len(outcomes) > 1:
        said, seen = fmean(one.foreseen for one in outcomes), fmean(one.blundered for one in outcomes)
        margin = Z_95 * stdev(one.blundered - one.foreseen for one in outcomes) / len(outcomes) ** 0.5
        print(f"{label}, {len(outcomes)} positions: the model said {said:.1%}, people {seen:.1%} ± {margin:.1%}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--skip", type=int, default=0, help="leave out the games of an earlier run on so many")
    parser.add_argument("--uncalibrated", action="store_true", help="leave the calibration out")
    parser.add_argument("--cache", help=CACHE_HELP)
    arguments = parser.parse_args()
    searcher = Searcher()
    outcomes: list[Outcome] = []
    searcher.set_option("Hash", 1)
    model = searcher.people
    chances_of = model.chances if arguments.uncalibrated else partial(calibrated_chances, model, pool=searcher.pool)
    games, ratings = games_of(arguments), range(HIGHEST_RATING)
    seen = {id(decision.game) for decision in decisions(games, ratings, arguments.skip)}
    with open_judge(arguments.cache) as loss_of:
        for decision in decisions([game for game in games if id(game) not in seen], ratings, arguments.positions):
            board, rng = decision.board(), random.Random(len(outcomes))
            foreseen = foresee(chances_of(board, decision.rating), partial(loss_of, board), rng)
            outcomes.append(Outcome(decision.rating, *foreseen, loss_of(board, decision.played) >= BLUNDER_LOSS))
    for low, high in BINS:
        report(f"From {low:.0%}", [one for one in outcomes if low <= one.among_likely < high])
    for band in BANDS:
        report(f"Rated from {band.start}", [one for one in outcomes if one.rating in band])


if __name__ == "__main__":
    main()
