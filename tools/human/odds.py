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
from chess.engine import ConfigMapping, Limit, SimpleEngine

from tools.engines import simple_engine
from tools.human.sample import Z_95
from zermelo.api import Engine, human_moves
from zermelo.match.statistics import elo_of
from zermelo.play.start import at_odds

OPENING_PLIES = 4
# The share of a plain search's nodes that the model is given in its first game.
FIRST_SHARE = 0.5
# Stockfish 15.1 turns UCI_Elo into a skill by this curve, and picks its move at the depth of 1 + that skill.
SKILL_ZERO_ELO, SKILL_SCALE, SKILL_EXPONENT = 1346.6, 143.4, 0.806


class OddsGiver:
    """Zermelo, with its results, its processor time, and the nodes that it was allowed."""

    def __init__(self, options: ConfigMapping) -> None:
        self.engine = Engine()
        self.engine.configure(options)
        self.seconds, self.moves, self.nodes = 0.0, 0, 0
        self.results: list[float] = []

    def play(self, board: chess.Board, colour: chess.Color, nodes: int, opponent: SimpleEngine, depth: int) -> None:
        game = object()
        while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
            if board.turn == colour:
                started = time.thread_time()
                move = self.engine.play(board, Limit(nodes=nodes), game=game).move
                self.seconds += time.thread_time() - started
                self.moves, self.nodes = self.moves + 1, self.nodes + nodes
            else:
                move = opponent.play(board, Limit(depth=depth), game=game).move
            assert move is not None
            board.push(move)
        self.results.append(float(board.turn != colour) if board.is_checkmate() else 0.5)

    def elo(self) -> tuple[float, float]:
        """Against the opponent, with its standard error. A clean sweep counts as half a point less."""
        score = min(max(fmean(self.results), 0.5 / len(self.results)), 1 - 0.5 / len(self.results))
        error = math.sqrt(variance(self.results) / len(self.results))
        return elo_of(score), error * 400 / math.log(10) / (score * (1 - score))


def opening(odds: str, giver: chess.Color, elo: int, rng: random.Random) -> chess.Board:
    board = at_odds(odds, giver)
    for _ in range(OPENING_PLIES):
        chances = human_moves(board, elo)
        board.push(rng.choices(list(chances), list(chances.values()))[0])
    return board


def stockfish_depth(elo: int) -> int:
    return 1 + int(((elo - SKILL_ZERO_ELO) / SKILL_SCALE) ** (1 / SKILL_EXPONENT))


def play(match: str, games: int, nodes: int, seed: int) -> None:
    odds, name = match.split(":")
    elo, rng = int(name.removeprefix("sf")), random.Random(seed)
    command, depth = ("stockfish", stockfish_depth(elo)) if name.startswith("sf") else ("zermelo", 99)
    off, on = OddsGiver({}), OddsGiver({"Opponent Model": True, "UCI_Opponent": f"none {elo} human Opponent"})
    with off.engine, on.engine, simple_engine(command, {"UCI_LimitStrength": "true", "UCI_Elo": str(elo)}) as opponent:
        for colour in itertools.islice(itertools.cycle(chess.COLORS), games):
            start = opening(odds, colour, elo, rng)
            equal = on.nodes / on.seconds * off.seconds / off.moves if on.moves else FIRST_SHARE * nodes
            off.play(start.copy(), colour, nodes, opponent, depth)
            on.play(start.copy(), colour, round(equal), opponent, depth)
    for label, giver in (("off", off), ("on", on)):
        counts = "+{} ={} -{}".format(*map(giver.results.count, (1, 0.5, 0)))
        print(f"{match} {label:>3}: {counts}  {fmean(giver.results):.1%}, {1000 * giver.seconds / giver.moves:.1f} ms")
    (with_model, one), (without, other) = on.elo(), off.elo()
    print(f"{match}: {with_model - without:+.0f} ± {Z_95 * math.hypot(one, other):.0f} Elo", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", default=["queen:1800", "queen:2200"])
    parser.add_argument("--games", type=int, default=100, help="with the model, and as many without")
    parser.add_argument("--nodes", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1, help="of the openings")
    arguments = parser.parse_args()
    for match in arguments.matches:
        play(match, max(2, arguments.games), arguments.nodes, arguments.seed)


if __name__ == "__main__":
    main()
