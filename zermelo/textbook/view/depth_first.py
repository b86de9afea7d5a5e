"""Records the recursive algorithms: each call becomes a node."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import InputError
from zermelo.textbook.alphabeta import alphabeta
from zermelo.textbook.expectimax import expectimax
from zermelo.textbook.game import Game, Player, Result
from zermelo.textbook.killers import Killers
from zermelo.textbook.minimax import minimax, negamax
from zermelo.textbook.quiescence import quiescence
from zermelo.textbook.search import search
from zermelo.textbook.view.intercept import Function, intercept
from zermelo.textbook.view.record import KEPT_NODES, RECORDED_NODES, Node, Pass, Window
from zermelo.textbook.view.watched import MAX_PLIES, NodeCounter, Watched

FROM_THE_MOVERS_SIDE = {"negamax", "search", "quiescence"}
WITH_A_WINDOW = {"alphabeta", "search", "quiescence"}
CUT_MOVES_SHOWN = 4
"""More cut moves than this are drawn as one node, unless the whole tree is small."""


@dataclass(slots=True)
class Call:
    """A call that has yet to return."""

    watched: Watched
    node: Node
    favourites: list[tuple[Any, str]]
    keeps_children: bool


class Recorder:
    """Runs the passes of one search. With `shows_whole_tree`, cut branches are kept down to their leaves."""

    def __init__(self, counter: NodeCounter, shows_whole_tree: bool) -> None:
        self._passes: list[Pass] = []
        self.met_the_horizon = False
        self._counter = counter
        self._shows_whole_tree = shows_whole_tree
        self._functions = intercept((minimax, negamax, alphabeta, expectimax, search, quiescence), self._wrap)
        self._calls: list[Call] = []
        self._kept: defaultdict[int, list[Node]] = defaultdict(list)
        self._first_visits: dict[tuple[Game[Any], int, Window | None], Node] = {}
        self._kept_count = 0
        self._kept_plies = MAX_PLIES
        self._depth = math.inf

    def run(self, algorithm: str, game: Game[Any], depth: float, **options: Any) -> Result[Any]:
        self._depth, self.met_the_horizon = depth, False
        result: Result[Any] = self._functions[algorithm](Watched(game, self._counter), depth, **options)
        root = self._kept[0][-1]
        assert root.value is not None
        self._passes.append(Pass(root, depth, root.value, result.line))
        return result

    def folded_passes(self) -> list[Pass]:
        plies = _plies_that_fit([one_pass.root for one_pass in self._passes])
        return [one_pass._replace(root=_folded(one_pass.root, plies)) for one_pass in self._passes]

    def _wrap(self, function: Function) -> Function:
        name, parameters = function.__name__, function.__code__.co_varnames

        def recorded(watched: Watched, *args: Any, **options: Any) -> Any:
            if self._calls and self._calls[-1].watched is watched:  # The search hands this node over to quiescence.
                return function(watched, *args, **options)
            side = watched.turn if name in FROM_THE_MOVERS_SIDE else Player.MAX
            window = _window(dict(zip(parameters[1:], args, strict=False)), side) if name in WITH_A_WINDOW else None
            self._enter(watched, window, options)
            result = function(watched, *args, **options)
            self._leave(side * result.value)
            return result

        return recorded

    def _enter(self, watched: Watched, window: Window | None, options: dict[str, Any]) -> None:
        ply = len(self._calls)
        if ply > MAX_PLIES:
            raise InputError(f"the game was still going on after {MAX_PLIES} plies: give a smaller depth")
        node = Node(watched.game, watched.move, window=window, is_past_horizon=ply > self._depth)
        if ply == self._depth and not self.met_the_horizon:
            self.met_the_horizon = bool(watched.moves())
        keeps_children = False
        if ply <= self._kept_plies and (not self._calls or self._calls[-1].keeps_children):
            if self._calls:
                parent = self._calls[-1]
                parent.node.children.append(node)
                node.tried_early_as = next((why for move, why in parent.favourites if move == node.move), "")
            self._keep([node], ply)
            # Killers and an expected line can make two searches of one position differ.
            first = node if options else self._first_visit(node, ply)
            node.children, keeps_children = first.children, first is node
        self._calls.append(Call(watched, node, _favourites(options) if options else [], keeps_children))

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
        node, watched, ply = call.node, call.watched, len(self._calls)
        node.value = value
        if watched.scored is not None:
            node.leaves += 1
            node.stand_pat = watched.scored if watched.offered else None
        if watched.played < len(watched.candidates()):
            node.is_exact = False
            if ply < self._kept_plies and call.keeps_children:
                tried = [child.move for child in node.children]
                self._add_cut_moves(node, [move for move in watched.candidates() if move not in tried], ply)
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
            cut = [Node(node.game.play(move), move, is_cut=True) for move in moves]
        else:
            cut = [Node(node.game.play(moves[0]), is_cut=True, stands_for=len(moves))]
        node.children += cut
        self._keep(cut, ply + 1)


def _plies_that_fit(roots: list[Node]) -> int:
    row, count = roots, len(roots)
    for plies in range(MAX_PLIES):
        row = [child for node in row for child in node.searched]
        count += len(row)
        if count > KEPT_NODES:
            return max(plies, 1)
    return MAX_PLIES


def _folded(node: Node, plies: int) -> Node:
    """A copy that is a tree down to the fold: no two nodes there share a child."""
    if not plies:
        return replace(node, children=[], below=node.children if node.searched else [])
    copy = replace(node, children=[_folded(child, plies - 1) for child in node.children])
    copy.label_children()
    return copy


def _cut_branch(parent: Game[Any], move: Any, depth: float) -> Node:
    game = parent.play(move)
    children = [_cut_branch(game, reply, depth - 1) for reply in game.moves()] if depth > 0 else []
    return Node(game, move, children=children, value=None if children else game.score(), is_cut=True)


def _window(arguments: dict[str, float], side: Player) -> Window:
    alpha, beta = arguments.get("alpha", -math.inf), arguments.get("beta", math.inf)
    return (alpha, beta) if side == Player.MAX else (-beta, -alpha)


def _favourites(options: dict[str, Any]) -> list[tuple[Any, str]]:
    """The moves that `search` is about to put first, each with the reason."""
    killers: Killers[Any] | None = options.get("killers")
    expected = [(move, "expected") for move in options.get("expected", ())[:1]]
    return expected + [(move, "killer") for move in (killers.at(options.get("ply", 0)) if killers else ())]
