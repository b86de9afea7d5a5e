"""Runs an algorithm by name and keeps a record of it."""

import math
from typing import Any, cast

from engine.errors import InputError
from zermelo.textbook.alphabeta import alphabeta
from zermelo.textbook.expectimax import RandomOpponent, exact_expectimax
from zermelo.textbook.game import UNLIMITED, Game, TacticalGame
from zermelo.textbook.games.chess import Chess
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.games.parsing import has_chance, parse_name
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.killers import Killers
from zermelo.textbook.mcts import DEFAULT_PLAYOUTS
from zermelo.textbook.minimax import minimax, negamax
from zermelo.textbook.quiescence import Quiet
from zermelo.textbook.search import search
from zermelo.textbook.view.record import KEPT_NODES, Trace, plies_that_fit
from zermelo.textbook.view.recorder import Function, Recorder
from zermelo.textbook.view.size import NodeCounter, TooLargeError, tree_size
from zermelo.textbook.view.words import roughly

RECURSIVE: dict[str, Function] = {
    "minimax": minimax,
    "negamax": negamax,
    "alphabeta": alphabeta,
    "expectimax": exact_expectimax,
}
ALGORITHMS = (*RECURSIVE, "mcts")
DEFAULT_MAX_NODES = 1_000_000
CHESS_DEPTH = 2
CHESS_MAX_NODES = 250_000
"""Chess in plain Python is some twenty times slower than the other games."""
SMALL_TREE = 130
"""A tree of this many nodes is drawn whole, with the branches that were cut."""


def trace(
    game: Game[Any],
    algorithm: str = "alphabeta",
    depth: float = UNLIMITED,
    *,
    quiesce: bool = False,
    killers: bool = False,
    deepen: bool = False,
    playouts: int = DEFAULT_PLAYOUTS,
    seed: int = 0,
    max_nodes: int = DEFAULT_MAX_NODES,
) -> Trace:
    """Searches `game` and records the search, for `to_text`, `to_json` or `to_html`.

    Raises `ValueError` rather than visit more than `max_nodes` positions.
    """
    algorithm = parse_name(algorithm, "algorithm", ALGORITHMS)
    if (killers or deepen) and algorithm != "alphabeta":
        raise InputError(f"killers and deepening order the moves for alphabeta; {algorithm} gains nothing from that")
    if quiesce and not hasattr(game, "noisy_moves"):
        raise InputError("quiescence needs a game with noisy moves, such as the captures of chess")
    size = tree_size(game, depth)
    # With perfect ordering, alpha-beta reads about the square root of what minimax does.
    least = {"mcts": playouts, "alphabeta": math.isqrt(size.leaves)}.get(algorithm, size.nodes)
    if least > max_nodes:
        is_known = algorithm == "mcts" or (size.is_exact and algorithm != "alphabeta")
        count = f"{least:,}" if is_known else f"some {roughly(least)}"
        raise TooLargeError(f"{algorithm} would have to visit {count} positions, and the limit is {max_nodes:,}")
    if quiesce and algorithm != "alphabeta":
        game = Quiet(cast(TacticalGame[Any], game))

    counter = NodeCounter(max_nodes)
    recorder = Recorder(counter, shows_whole_tree=size.is_exact and size.nodes <= SMALL_TREE and not quiesce)
    options: dict[str, Any] = {"quiesce": quiesce, "killers": Killers() if killers else None}
    if algorithm == "mcts":
        recorder.run_mcts(game, depth, playouts, seed)
    elif deepen:
        recorder.deepen(game, depth, **options)
    elif algorithm == "alphabeta" and (quiesce or killers):
        recorder.run(search, game, depth, **options)
    else:
        recorder.run(RECURSIVE[algorithm], game, depth)

    plies = plies_that_fit(recorder.passes, KEPT_NODES, lambda node: node.searched)
    passes = [root.folded(plies) for root in recorder.passes]
    chosen = {"quiescence": quiesce, "killers": killers, "iterative deepening": deepen}
    refinements = [name for name, is_on in chosen.items() if is_on]
    leaves = sum(root.leaves for root in passes)
    return Trace(algorithm, refinements, passes, leaves, counter.nodes, size, recorder.playouts)


def trace_with_defaults(
    game: Game[Any], algorithm: str | None, depth: int | None, playouts: int | None, nodes: int | None, **options: Any
) -> Trace:
    """`trace` as `zermelo tree` runs it: a setting that is None is chosen to suit the game."""
    has_dice = isinstance(game, Dice) or (isinstance(game, Tree) and has_chance(game.values))
    default = "expectimax" if has_dice else "alphabeta"
    name = parse_name(default if algorithm is None else algorithm, "algorithm", ALGORITHMS)
    if has_dice and name not in ("expectimax", "mcts"):
        raise InputError(f"{name} has no rule for chance nodes: use --algorithm expectimax or mcts")
    if playouts is not None and name != "mcts":
        raise InputError("--playouts is for --algorithm mcts")
    plies, limit = (CHESS_DEPTH, CHESS_MAX_NODES) if isinstance(game, Chess) else (UNLIMITED, DEFAULT_MAX_NODES)
    if name == "expectimax" and not has_dice:
        game = RandomOpponent(game)
    options |= {"playouts": playouts or DEFAULT_PLAYOUTS, "max_nodes": nodes or limit}
    try:
        return trace(game, name, depth or plies, **options)
    except TooLargeError as error:
        advice = "fewer --playouts" if name == "mcts" else "a smaller --depth"
        raise InputError(f"{error}; ask for {advice}, or raise the limit with --nodes") from None
