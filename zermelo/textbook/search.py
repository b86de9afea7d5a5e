"""An engine in miniature: alpha-beta in the form of negamax, with quiescence, killers and iterative deepening.

engine/_search.pyx has the same outline, with a transposition table and forward pruning added.
"""

import itertools
import math
from collections.abc import Iterator
from typing import cast

from zermelo.textbook.game import UNLIMITED, Game, Move, Result, TacticalGame, require_alternation
from zermelo.textbook.killers import Killers, put_first
from zermelo.textbook.quiescence import quiescence


def search(
    game: Game[Move],
    depth: float = UNLIMITED,
    alpha: float = -math.inf,
    beta: float = math.inf,
    *,
    quiesce: bool = False,
    killers: Killers[Move] | None = None,
    expected: tuple[Move, ...] = (),
    ply: int = 0,
) -> Result[Move]:
    """The value for the player to move, `ply` plies below the root.

    `expected` is the line to try first. `quiesce` needs a `TacticalGame`.
    """
    if depth <= 0 and quiesce:
        return quiescence(cast(TacticalGame[Move], game), alpha, beta)
    if depth <= 0 or not game.moves():
        return Result(game.turn * game.score())

    first = [*expected[:1], *(killers.at(ply) if killers else ())]
    best: Result[Move] = Result(-math.inf)
    for move in put_first(first, game.moves()):
        child = game.play(move)
        require_alternation(game, child)
        rest = expected[1:] if move in expected[:1] else ()
        reply = search(child, depth - 1, -beta, -alpha, quiesce=quiesce, killers=killers, expected=rest, ply=ply + 1)
        if -reply.value > best.value or not best.line:
            best = Result(-reply.value, (move, *reply.line))
        alpha = max(alpha, best.value)
        if alpha >= beta:
            if killers:
                killers.store(move, ply)
            break
    return best


def iterative_deepening(
    game: Game[Move], *, quiesce: bool = False, killers: Killers[Move] | None = None
) -> Iterator[Result[Move]]:
    """The results at depth 1, 2, 3 and so on, for as long as the caller has time to ask for another.

    The early passes are not wasted. Together they cost less than the last, and each puts the next one's moves in order.
    """
    line: tuple[Move, ...] = ()
    for depth in itertools.count(1):
        result = search(game, depth, quiesce=quiesce, killers=killers, expected=line)
        yield result
        line = result.line
