"""Runs an algorithm by name and keeps a record of it."""

import math
from functools import partial
from typing import Any, cast

from engine.errors import InputError
from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import UNLIMITED, Game, TacticalGame
from zermelo.textbook.games.chess import Chess
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.games.parsing import has_chance, parse_name
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.killers import Killers
from zermelo.textbook.mcts import DEFAULT_PLAYOUTS
from zermelo.textbook.quiescence import Quiet
from zermelo.textbook.search import iterative_deepening
from zermelo.textbook.view.depth_first import Recorder
from zermelo.textbook.view.monte_carlo import record_mcts
from zermelo.textbook.view.proxy import NodeCounter, TooLargeError, with_globals
from zermelo.textbook.view.record import KEPT_NODES, Playout, Trace, TreeSize, plies_that_fit
from zermelo.textbook.view.size import tree_size
from zermelo.textbook.view.words import roughly

ALGORITHMS = ("minimax", "negamax", "alphabeta", "expectimax", "mcts")
DEFAULT_MAX_NODES = 1_000_000
CHESS_DEPTH = 2
CHESS_MAX_NODES = 250_000
"""Chess in plain Python is some twenty times slower than the other games."""
COUNTING_EFFORT = 12_000
"""Enough to count tic-tac-toe, or chess to depth 4 from the start, in about a second."""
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
    size = tree_size(game, depth, COUNTING_EFFORT)
    _refuse_if_hopeless(algorithm, size, playouts, max_nodes)
    if quiesce and algorithm != "alphabeta":
        game = Quiet(cast(TacticalGame[Any], game))

    counter = NodeCounter(max_nodes)
    kept_playouts: list[Playout] = []
    if algorithm == "mcts":
        only_pass, kept_playouts = record_mcts(game, depth, playouts, seed, counter)
        passes = [only_pass]
    else:
        recorder = Recorder(counter, shows_whole_tree=size.is_exact and size.nodes <= SMALL_TREE and not quiesce)
        options: dict[str, Any] = {"quiesce": quiesce, "killers": Killers() if killers else None}
        if deepen:
            _deepen(recorder, game, depth, options)
        elif algorithm == "alphabeta" and (quiesce or killers):
            recorder.run("search", game, depth, **options)
        else:
            recorder.run("exact_expectimax" if algorithm == "expectimax" else algorithm, game, depth)
        passes = recorder.passes

    plies = plies_that_fit([one_pass.root for one_pass in passes], KEPT_NODES, lambda node: node.searched)
    passes = [one_pass._replace(root=one_pass.root.folded(plies)) for one_pass in passes]
    chosen = {"quiescence": quiesce, "killers": killers, "iterative deepening": deepen}
    refinements = tuple(name for name, is_on in chosen.items() if is_on)
    return Trace(algorithm, refinements, passes, counter.leaves, counter.nodes, size, kept_playouts)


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


def _refuse_if_hopeless(algorithm: str, size: TreeSize, playouts: int, max_nodes: int) -> None:
    if algorithm == "mcts":
        if playouts > max_nodes:
            raise TooLargeError(f"{playouts:,} playouts are more than the limit of {max_nodes:,} positions")
        return
    # With perfect ordering, alpha-beta reads about the square root of what minimax does.
    least = math.isqrt(size.leaves) if algorithm == "alphabeta" else size.nodes
    if least > max_nodes:
        count = f"{least:,}" if size.is_exact and algorithm != "alphabeta" else f"some {roughly(least)}"
        raise TooLargeError(f"{algorithm} would have to visit {count} positions, and the limit is {max_nodes:,}")


def _deepen(recorder: Recorder, game: Game[Any], depth: float, options: dict[str, Any]) -> None:
    deepening = with_globals(iterative_deepening, search=partial(recorder.run, "search"))
    for reached, _ in enumerate(deepening(game, **options), start=1):
        if reached >= depth or not recorder.met_the_horizon:
            return
