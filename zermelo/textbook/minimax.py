"""Minimax: a position is worth what its best move is worth, if both sides play perfectly from then on."""

import math

from zermelo.textbook.game import UNLIMITED, Game, Move, Player, Result, require_alternation, require_player


def minimax(game: Game[Move], depth: float = UNLIMITED) -> Result[Move]:
    """The value for Max, looking `depth` plies ahead. A ply is one move by one player.

    At the depth limit (the horizon) the evaluation function stands in for the rest of the game.
    """
    if depth <= 0 or not game.moves():
        return Result(game.score())
    require_player(game)

    results = []
    for move in game.moves():
        reply = minimax(game.play(move), depth - 1)
        results.append(Result(reply.value, (move, *reply.line)))

    choose = max if game.turn == Player.MAX else min
    return choose(results, key=lambda result: result.value)


def negamax(game: Game[Move], depth: float = UNLIMITED) -> Result[Move]:
    """The same search, with the value given for the player to move.

    One side's gain is the other's loss, so both can maximise: min(a, b) = -max(-a, -b).
    """
    if depth <= 0 or not game.moves():
        return Result(game.turn * game.score())

    best: Result[Move] = Result(-math.inf)
    for move in game.moves():
        child = game.play(move)
        require_alternation(game, child)
        reply = negamax(child, depth - 1)
        if -reply.value > best.value or not best.line:
            best = Result(-reply.value, (move, *reply.line))
    return best
