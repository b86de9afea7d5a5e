"""The levels against each other, 400 points apart, or against Stockfish at a UCI_Elo.

Usage: python -m tools.human.levels [--games N] [PAIRING ...], where a pairing is 1200:800 or 1500:sf1500

In a pairing, old1200 is that level of the command that OLD_ZERMELO names.
"""

import argparse
import itertools
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import chess
from chess.engine import Limit

from engine.human.levels import HIGHEST_ELO, LOWEST_ELO
from tools.engines import simple_engine
from tools.human.games import Side, half_points, stockfish, zermelo
from zermelo.match.adjudication import Adjudicator, DrawRule, ResignRule
from zermelo.match.openings import made_up
from zermelo.match.statistics import PAIR_SCORES, estimate

STEP = 400
STEPS = [f"{elo + STEP}:{elo}" for elo in range(LOWEST_ELO, HIGHEST_ELO - STEP + 1, STEP)]
# Below this rating players throw away any lead, so those games are played to the end.
ADJUDICATED_FROM = 2800
RESIGN = ResignRule(centipawns=1000)


def side(name: str) -> AbstractContextManager[Side]:
    if name.startswith("sf"):
        return stockfish(rating(name))
    if name.startswith("old"):
        return older_level(rating(name))
    return zermelo(Limit(), {"UCI_LimitStrength": True, "UCI_Elo": rating(name)})


@contextmanager
def older_level(elo: int) -> Iterator[Side]:
    with simple_engine(os.environ["OLD_ZERMELO"], {"UCI_LimitStrength": "true", "UCI_Elo": str(elo)}) as engine:
        yield Side(engine, Limit(depth=99))


def rating(name: str) -> int:
    return int(name.removeprefix("sf").removeprefix("old"))


def play(pairing: str, games: int, seed: int) -> None:
    names = pairing.split(":")
    rules = (RESIGN, DrawRule()) if max(map(rating, names)) >= ADJUDICATED_FROM else (None, None)
    pairs, results = [0] * len(PAIR_SCORES), []
    started = time.monotonic()
    with side(names[0]) as ours, side(names[1]) as theirs:
        for start in itertools.islice(made_up(seed, chess960=False), games // 2):
            results += [
                half_points(start.board(), colour, ours, theirs, Adjudicator(*rules)) for colour in chess.COLORS
            ]
            pairs[sum(results[-2:])] += 1
    lead = estimate(pairs)
    assert lead is not None
    print(
        f"{pairing:>12}  +{results.count(2)} ={results.count(1)} -{results.count(0)}"
        f"  {sum(results) / (2 * len(results)):.1%}  {lead.elo:+.0f} ± {lead.margin:.0f} Elo"
        f"  ({time.monotonic() - started:.0f} s)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairings", nargs="*", default=STEPS)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1, help="of the openings")
    arguments = parser.parse_args()
    for pairing in arguments.pairings:
        play(pairing, max(2, arguments.games), arguments.seed)


if __name__ == "__main__":
    main()
