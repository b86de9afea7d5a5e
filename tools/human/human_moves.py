"""How often the model's likeliest move is the one that a person played, beside the engine's best move."""

import time
from statistics import fmean

from engine.human.calibration import calibrated_chances
from engine.searcher import Searcher
from tools.human.sample import BANDS, decisions, games_of, move_of, parser_for


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--positions", type=int, default=10_000, help="the most in a band")
    parser.add_argument("--searched", type=int, default=1000, help="how many of those the engine is asked about")
    parser.add_argument("--nodes", type=int, default=10_000, help="for each of the engine's moves")
    parser.add_argument("--model", default="", help="a file, in place of the shipped model")
    arguments = parser.parse_args()
    games, searcher = games_of(arguments), Searcher()
    searcher.set_option("Hash", 1)
    searcher.set_option("HumanFile", arguments.model)
    sizes, by_model, by_engine, seconds = [], [], [], []
    print("     Rating  Held  Asked  Model  Engine")
    for band in BANDS:
        if not (held := decisions(games, band, 10**9)):
            continue
        foreseen = []
        for decision in held[: arguments.positions]:
            board, started = decision.board(), time.process_time()
            chances = calibrated_chances(searcher.people, board, decision.rating, searcher.pool)
            foreseen.append(next(iter(chances)) == decision.played)
            seconds.append(time.process_time() - started)
        sizes.append(len(held))
        by_model.append(fmean(foreseen))
        searched = held[: arguments.searched]
        by_engine.append(fmean(move_of(searcher, one.board(), arguments.nodes) == one.played for one in searched))
        print(
            f"{band.start:>5}-{band[-1]:<4} {len(held):>6} {len(foreseen):>6}",
            f" {by_model[-1]:.1%}   {by_engine[-1]:.1%}",
            flush=True,
        )
    print(f"All, each band by its size: {fmean(by_model, sizes):.1%} and {fmean(by_engine, sizes):.1%}")
    print(f"The model takes {1000 * fmean(seconds):.2f} ms a position.")


if __name__ == "__main__":
    main()
