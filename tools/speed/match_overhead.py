"""What `zermelo match` costs a move, beside a plain loop over python-chess's `SimpleEngine` that plays the same games.

Usage: python -m tools.speed.match_overhead [ENGINE] [--nodes N] [--games N]
"""

import argparse
import itertools
import time
from collections.abc import Callable

import chess
import chess.engine

from tools.engines import simple_engine
from zermelo.client.players import Player
from zermelo.jobs import open_executor
from zermelo.match.openings import Openings, Start, made_up
from zermelo.match.run import MatchRun
from zermelo.match.settings import Limits, Match, Rules, Side

MICROSECONDS = 1e6


def plain_loop(player: Player, nodes: int, starts: list[Start]) -> tuple[float, float, int]:
    plies = 0
    with simple_engine(player.command) as first, simple_engine(player.command) as second:
        watch = stopwatch()
        for number, start in enumerate(start for start in starts for _ in range(2)):
            board = start.board()
            while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
                engine = first if board.turn == (number % 2 == 0) else second
                played = engine.play(board, chess.engine.Limit(nodes=nodes), game=number, info=chess.engine.INFO_SCORE)
                assert played.move is not None
                board.push(played.move)
                plies += 1
        return *watch(), plies


def zermelo_match(player: Player, nodes: int, games: int) -> tuple[float, float]:
    side = Side(player, Limits(nodes=nodes))
    with open_executor(1) as executor:
        run = MatchRun(Match((side, side), Rules(resign=None, draw=None)), Openings(), games)
        run.prepare(executor)
        watch = stopwatch()
        for _ in run.play(executor):
            pass
        return watch()


def stopwatch() -> Callable[[], tuple[float, float]]:
    """Gives this process's processor time, which leaves out the engines', and the time that has passed."""
    processor, wall = time.process_time(), time.perf_counter()
    return lambda: (time.process_time() - processor, time.perf_counter() - wall)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", default="stockfish", help="one that repeats its games at fixed nodes")
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--games", type=int, default=20)
    arguments = parser.parse_args()
    player = Player(arguments.engine)
    starts = list(itertools.islice(made_up(1, chess960=False), arguments.games // 2))
    *plain, plies = plain_loop(player, arguments.nodes, starts)
    ours = zermelo_match(player, arguments.nodes, 2 * len(starts))
    print(f"{plies} moves at {arguments.nodes} nodes; microseconds a move")
    for name, theirs, own in zip(("harness's processor time", "elapsed, engines included"), plain, ours, strict=True):
        each = MICROSECONDS / plies
        print(f"{name}: zermelo match {own * each:.0f}, plain loop {theirs * each:.0f}, ratio {own / theirs:.2f}")


if __name__ == "__main__":
    main()
