"""Records the recursive algorithms: each call becomes a node."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.errors import InputError
from zermelo.textbook.alphabeta import alphabeta
from zermelo.textbook.expectimax import exact_expectimax
from zermelo.textbook.game import Game, Player, Result
from zermelo.textbook.killers import Killers
from zermelo.textbook.minimax import minimax, negamax
from zermelo.textbook.quiescence import quiescence
from zermelo.textbook.search import search
from zermelo.textbook.view.proxy import MAX_PLIES, GameProxy, NodeCounter, with_globals
from zermelo.textbook.view.record import RECORDED_NODES, Node, Pass, Window

SEARCHES = (minimax, negamax, alphabeta, exact_expectimax, search, quiescence)
FROM_THE_MOVERS_SIDE = {"negamax", "search", "quiescence"}
WITH_A_WINDOW = {"alphabeta", "search", "quiescence"}
CUT_MOVES_SHOWN = 4
"""More cut moves than this are drawn as one node, unless the whole tree is small."""


@dataclass(slots=True)
class Call:
    """A call that has yet to return."""

    proxy: GameProxy
    node: Node
    tried_first: list[tuple[Any, str]]
    keeps_children: bool


class Recorder:
    """Runs the passes of one search. With `shows_whole_tree`, cut branches are kept down to their leaves."""

    def __init__(self, counter: NodeCounter, shows_whole_tree: bool) -> None:
        self.passes: list[Pass] = []
        self.met_the_horizon = False
        self._counter = counter
        self._shows_whole_tree = shows_whole_tree
        # Copies of the searches, whose calls to themselves and each other pass through `_wrap`.
        copies = [with_globals(function) for function in SEARCHES]
        self._functions = {copy.__name__: self._wrap(copy) for copy in copies}
        for copy in copies:
            copy.__globals__.update(self._functions)
        self._calls: list[Call] = []
        self._kept: defaultdict[int, list[Node]] = defaultdict(list)
        self._first_visits: dict[tuple[Game[Any], int, Window | None], Node] = {}
        self._kept_count = 0
        self._kept_plies = MAX_PLIES
        self._depth = math.inf

    def run(self, algorithm: str, game: Game[Any], depth: float, **options: Any) -> Result[Any]:
        self._depth, self.met_the_horizon = depth, False
        result: Result[Any] = self._functions[algorithm](GameProxy(game, self._counter), depth, **options)
        root = self._kept[0][-1]
        assert root.value is not None
        self.passes.append(Pass(root, depth, root.value, result.line))
        return result

    def _wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        name, parameters = function.__name__, function.__code__.co_varnames

        def recorded(proxy: GameProxy, *args: Any, **options: Any) -> Any:
            if self._calls and self._calls[-1].proxy is proxy:  # The search hands this node over to quiescence.
                return function(proxy, *args, **options)
            side = proxy.turn if name in FROM_THE_MOVERS_SIDE else Player.MAX
            window = _window(dict(zip(parameters[1:], args, strict=False)), side) if name in WITH_A_WINDOW else None
            self._enter(proxy, window, options)
            result = function(proxy, *args, **options)
            self._leave(side * result.value)
            return result

        return recorded

    def _enter(self, proxy: GameProxy, window: Window | None, options: dict[str, Any]) -> None:
        ply = len(self._calls)
        if ply > MAX_PLIES:
            raise InputError(f"the game was still going on after {MAX_PLIES} plies: give a smaller depth")
        parent = self._calls[-1] if self._calls else None
        previous = parent.node.game if parent else None
        node = Node(proxy.game, previous, proxy.move, window=window, is_past_horizon=ply > self._depth)
        if ply == self._depth and not self.met_the_horizon:
            self.met_the_horizon = bool(proxy.moves())
        keeps_children = False
        if ply <= self._kept_plies and (not parent or parent.keeps_children):
            if parent:
                parent.node.children.append(node)
                node.tried_early_as = next((why for move, why in parent.tried_first if move == node.move), "")
            self._keep([node], ply)
            # Killers and an expected line can make two searches of one position differ.
            first = node if options else self._first_visit(node, ply)
            node.children, keeps_children = first.children, first is node
        self._calls.append(Call(proxy, node, _tried_first(options), keeps_children))

    def _first_visit(self, node: Node, ply: int) -> Node:
        """Transpositions share the record of their children, which is how the whole of tic-tac-toe fits."""
        try:
            return self._first_visits.setdefault((node.game, ply, node.window), node)
        except TypeError:  # The game is not hashable.
            return node

    def _keep(self, nodes: list[Node], ply: int) -> None:
        self._kept[ply] += nodes
        self._kept_count += len(nodes)
        while self._kept_count > RECORDED_NODES and (deepest := max(self._kept)) > 1:
            self._kept_count -= len(self._kept.pop(deepest))
            self._kept_plies = deepest - 1
            for parent in self._kept[self._kept_plies]:
                parent.children.clear()

    def _leave(self, value: float) -> None:
        call = self._calls.pop()
        node, proxy, ply = call.node, call.proxy, len(self._calls)
        node.value = value
        if proxy.scored is not None:
            node.leaves += 1
            node.stand_pat = proxy.scored if proxy.offered else None
        if proxy.played < len(proxy.candidates()):
            node.is_exact = False
            if ply < self._kept_plies and call.keeps_children:
                tried = [child.move for child in node.children]
                self._add_cut_moves(node, [move for move in proxy.candidates() if move not in tried], ply)
        if self._calls:
            parent = self._calls[-1].node
            parent.nodes += node.nodes
            parent.leaves += node.leaves
            parent.is_exact &= node.is_exact
        if node.window and node.window[0] < value < node.window[1]:
            node.is_exact = True

    def _add_cut_moves(self, node: Node, moves: list[Any], ply: int) -> None:
        if self._shows_whole_tree:
            cut = [_cut_branch(node.game, move, self._depth - ply - 1) for move in moves]
        elif len(moves) <= CUT_MOVES_SHOWN:
            cut = [Node(node.game.play(move), node.game, move, is_cut=True) for move in moves]
        else:
            cut = [Node(node.game.play(moves[0]), is_cut=True, stands_for=len(moves))]
        node.children += cut
        self._keep(cut, ply + 1)


def _cut_branch(parent: Game[Any], move: Any, depth: float) -> Node:
    game = parent.play(move)
    children = [_cut_branch(game, reply, depth - 1) for reply in game.moves()] if depth > 0 else []
    return Node(game, parent, move, children=children, value=None if children else game.score(), is_cut=True)


def _window(arguments: dict[str, float], side: Player) -> Window:
    alpha, beta = arguments.get("alpha", -math.inf), arguments.get("beta", math.inf)
    return (alpha, beta) if side == Player.MAX else (-beta, -alpha)


def _tried_first(options: dict[str, Any]) -> list[tuple[Any, str]]:
    """The moves that `search` is about to put first, each with the reason."""
    killers: Killers[Any] | None = options.get("killers")
    expected = [(move, "expected") for move in options.get("expected", ())[:1]]
    return expected + [(move, "killer") for move in (killers.at(options.get("ply", 0)) if killers else ())]
