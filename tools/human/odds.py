"""`Opponent Model` on against off, giving odds to a level or to a weakened Stockfish.

Usage: python -m tools.human.odds [--games N] [--nodes N] [MATCH ...], where a match is queen:1800 or rook:sf1800

The two take equal processor time for a move, on a busy machine too: the plain search gets --nodes, and after each game
the model's nodes are set to what it searches in that time.
"""

import argparse
import itertools
import math
import random
import time
from statistics import fmean, variance

import chess
from chess.engine import ConfigMapping, Limit
from levels import rating, side

from tools.human.games import Side, half_points, zermelo
from zermelo.api import human_moves
from zermelo.match.adjudication import Adjudicator
from zermelo.match.statistics import elo_of
from zermelo.play.start import at_odds

MATCHES = ["queen:1800", "queen:2200"]
OPENING_PLIES = 4
# The share of a plain search's nodes that the model is given in its first game.
FIRST_SHARE = 0.5


class Timed:
    """Counts an engine's processor time, and the nodes that it was allowed."""

    def __init__(self, playing: Side) -> None:
        self.engine, self._play = playing.engine, playing.engine.play
        self.seconds, self.moves, self.allowed = 0.0, 0, 0
        self.results: list[float] = []
        self.engine.play = self._timed  # type: ignore[method-assign]

    def _timed(self, board: chess.Board, limit: Limit, **more: object) -> chess.engine.PlayResult:
        started = time.thread_time()
        played = self._play(board, limit, **more)  # type: ignore[arg-type]
        self.seconds += time.thread_time() - started
        self.moves, self.allowed = self.moves + 1, self.allowed + (limit.nodes or 0)
        return played

    def elo(self) -> tuple[float, float]:
        """Against the opponent, with its standard error. A clean sweep counts as half a point less."""
        score = min(max(fmean(self.results), 0.5 / len(self.results)), 1 - 0.5 / len(self.results))
        error = math.sqrt(variance(self.results) / len(self.results))
        return elo_of(score), error * 400 / math.log(10) / (score * (1 - score))


def opening(odds: str, giver: chess.Color, elo: int, dice: random.Random) -> chess.Board:
    board = at_odds(odds, giver)
    for _ in range(OPENING_PLIES):
        chances = human_moves(board, elo)
        board.push(dice.choices(list(chances), list(chances.values()))[0])
    return board


def play(match: str, games: int, nodes: int, seed: int) -> None:
    odds, name = match.split(":")
    known: ConfigMapping = {"Opponent Model": True, "UCI_Opponent": f"none {rating(name)} human Opponent"}
    dice = random.Random(seed)
    with side(name) as opponent, zermelo(Limit(), {}) as plain, zermelo(Limit(), known) as modelling:
        off, on = Timed(plain), Timed(modelling)
        for giver in itertools.islice(itertools.cycle(chess.COLORS), games):
            start = opening(odds, giver, rating(name), dice)
            equal = on.allowed / on.seconds * off.seconds / off.moves if on.moves else FIRST_SHARE * nodes
            for player, allowed in ((off, nodes), (on, round(equal))):
                ours = Side(player.engine, Limit(nodes=allowed))
                player.results.append(half_points(start.copy(), giver, ours, opponent, Adjudicator(None, None)) / 2)
    for label, player in (("off", off), ("on", on)):
        counts = "+{} ={} -{}".format(*map(player.results.count, (1, 0.5, 0)))
        print(
            f"{match} {label:>3}: {counts}  {fmean(player.results):.1%}, {1000 * player.seconds / player.moves:.1f} ms"
        )
    (with_model, one), (without, other) = on.elo(), off.elo()
    print(f"{match}: {with_model - without:+.0f} ± {1.96 * math.hypot(one, other):.0f} Elo", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", default=MATCHES)
    parser.add_argument("--games", type=int, default=100, help="with the model, and as many without")
    parser.add_argument("--nodes", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1, help="of the openings")
    arguments = parser.parse_args()
    for match in arguments.matches:
        play(match, max(2, arguments.games), arguments.nodes, arguments.seed)


if __name__ == "__main__":
    main()
