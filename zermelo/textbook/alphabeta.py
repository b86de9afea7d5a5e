"""Alpha-beta: the value and the move of minimax, without reading the branches that cannot change them."""

import math

from zermelo.textbook.game import UNLIMITED, Game, Move, Player, Result, require_player


def alphabeta(
    game: Game[Move], depth: float = UNLIMITED, alpha: float = -math.inf, beta: float = math.inf
) -> Result[Move]:
    """The value for Max, looking `depth` plies ahead.

    Higher up the tree, Max already has a move worth at least `alpha`, and Min one worth at most `beta`.
    A value strictly between them is exact. Any other is only a bound, which is enough: one player or the other
    will avoid this position.
    """
    if depth <= 0 or not game.moves():
        return Result(game.score())
    require_player(game)

    best: Result[Move] = Result(-math.inf if game.turn == Player.MAX else math.inf)
    for move in game.moves():
        reply = alphabeta(game.play(move), depth - 1, alpha, beta)
        if game.turn == Player.MAX:
            is_better = reply.value > best.value
            alpha = max(alpha, reply.value)
        else:
            is_better = reply.value < best.value
            beta = min(beta, reply.value)
        if is_better or not best.line:
            best = Result(reply.value, (move, *reply.line))
        if alpha >= beta:
            break  # The cut: one refutation is enough, so there is no need to find the strongest.
    return best


def best_case_leaves(branching: float, depth: int) -> float:
    """The leaves that alpha-beta reads in a uniform tree when the best move always comes first.

    To prove a value, Max needs one move against all of Min's, and Min one against all of Max's.
    The two proofs share one leaf.
    """
    return branching ** math.ceil(depth / 2) + branching ** math.floor(depth / 2) - 1
