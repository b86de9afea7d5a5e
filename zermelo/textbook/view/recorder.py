"""Records the algorithms, which have no hooks: a copy of one searches `Node`s, and its calls pass through here."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from engine.errors import InputError
from zermelo.textbook.alphabeta import alphabeta
from zermelo.textbook.game import Game, Player
from zermelo.textbook.mcts import back_up, mcts, root_value
from zermelo.textbook.minimax import negamax
from zermelo.textbook.quiescence import quiescence
from zermelo.textbook.search import iterative_deepening, search
from zermelo.textbook.view.record import Node, Playout, plies_that_fit
from zermelo.textbook.view.size import MAX_PLIES, NodeCounter

RECORDED_NODES = 30_000
"""The page can open a folded node, down to as many whole plies as fit in this many. What lies below is only counted."""
RECORDED_PLAYOUTS = 1000
CUT_MOVES_SHOWN = 4
"""More cut moves than this are drawn as one node, unless the whole tree is small."""

Function = Callable[..., Any]


def with_globals(function: Function, **replacements: Function) -> FunctionType:
    """A copy of `function` that calls the replacements in place of the functions with their names.

    The original stays as it is, for other threads too.
    """
    copy = FunctionType(function.__code__, function.__globals__ | replacements, argdefs=function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


class Recorder:
    """With `shows_whole_tree`, cut branches are recorded down to their leaves."""

    def __init__(self, counter: NodeCounter, shows_whole_tree: bool) -> None:
        self.passes: list[Node] = []
        self.playouts: list[Playout] = []
        self._counter = counter
        self._shows_whole_tree = shows_whole_tree
        self._met_the_horizon = False
        self._first_visits: dict[object, Node] = {}
        self._by_ply: defaultdict[int, set[Node]] = defaultdict(set)
        """The nodes whose children are being recorded."""
        self._recorded_plies = MAX_PLIES
        self._room = RECORDED_NODES

    def run(self, algorithm: Function, game: Game[Any], depth: float, **options: Any) -> Any:
        """One pass of a recursive algorithm."""
        self._met_the_horizon = False
        recording = self._recording(algorithm, quiescence=self._recording(quiescence))
        return recording(self._root(game, depth), depth, **options)

    def deepen(self, game: Game[Any], depth: float, **options: Any) -> None:
        for _ in with_globals(iterative_deepening, search=partial(self.run, search))(game, **options):
            if len(self.passes) >= depth or not self._met_the_horizon:
                return

    def run_mcts(self, game: Game[Any], depth: float, playouts: int, seed: int) -> None:
        """The record has whole plies as far as they fit, and wherever the recorded playouts went."""
        paths: list[list[Any]] = []

        def recording_back_up(path: list[Any], result: float) -> None:
            back_up(path, result)
            if len(paths) < RECORDED_PLAYOUTS:
                paths.append(path[: MAX_PLIES + 1])
                self.playouts.append(([state.game.move for state in paths[-1][1:]], result))

        def fill_in(state: Any) -> Node:
            node: Node = state.game
            node.value, node.visits, node.leaves = state.mean, state.visits, state.visits
            children = [fill_in(state.children[move]) for move in node.moves() if move in state.children]
            node.nodes += sum(child.nodes for child in children)
            node.children = children if node.ply < plies or state in passed else []
            return node

        root = self._root(game, depth)
        root.line = with_globals(mcts, back_up=recording_back_up)(root, depth, playouts, seed).line
        tree, passed = paths[0][0], {state for path in paths for state in path[:-1]}
        plies = plies_that_fit([tree], RECORDED_NODES, lambda state: state.children.values())
        fill_in(tree).value = root_value(tree)

    def _root(self, game: Game[Any], depth: float) -> Node:
        self._counter.add()
        self.passes.append(Node(game, self._counter, depth))
        return self.passes[-1]

    def _recording(self, algorithm: Function, **others: Function) -> Function:
        """A copy of a recursive function, in which each call fills in the node that it is given."""
        copy = with_globals(algorithm, **others)

        def recording(node: Node, *args: Any, **options: Any) -> Any:
            if node.window:  # `search` hands the node over to quiescence.
                return copy(node, *args, **options)
            sign = node.turn if algorithm in (negamax, search, quiescence) else Player.MAX
            if algorithm in (alphabeta, search, quiescence):
                alpha, beta = args[-2:] if node.parent else (-math.inf, math.inf)
                node.window = (alpha, beta) if sign == Player.MAX else (-beta, -alpha)
            early = _tried_early(node, options)
            # Killers and an expected line can make two searches of one position differ.
            self._enter(node, shares_children=not options)
            result = copy(node, *args, **options)
            node.value, node.line = sign * result.value, result.line
            for child in node.children if early else ():
                child.tried_early_as = next((why for move, why in early if move == child.move), "")
            self._leave(node)
            return result

        copy.__globals__[algorithm.__name__] = recording
        return recording

    def _enter(self, node: Node, shares_children: bool) -> None:
        if node.ply > MAX_PLIES:
            raise InputError(f"the game was still going on after {MAX_PLIES} plies: give a smaller depth")
        self._met_the_horizon = self._met_the_horizon or (node.depth == 0 and bool(node.moves()))
        if node.parent and not self._attach(node.parent, node):
            return
        first = self._first_visit(node) if shares_children else node
        node.children = first.children
        if first is node and node.ply < self._recorded_plies:
            self._by_ply[node.ply].add(node)

    def _first_visit(self, node: Node) -> Node:
        """Transpositions share the record of their children, which is how the whole of tic-tac-toe fits."""
        try:
            return self._first_visits.setdefault((node.game, node.ply, node.window), node)
        except TypeError:  # The game is not hashable.
            return node

    def _attach(self, parent: Node, child: Node) -> bool:
        """Record a child, if its parent's are recorded. When the record is full, its deepest ply is dropped."""
        if parent not in self._by_ply[parent.ply]:
            return False
        parent.children.append(child)
        self._room -= 1
        while self._room < 0 and self._recorded_plies > 1:
            self._recorded_plies -= 1
            for node in self._by_ply.pop(self._recorded_plies, ()):
                self._room += len(node.children)
                node.children.clear()
        return True

    def _leave(self, node: Node) -> None:
        moves = node.moves() if node.played else ()
        if node.stand_pat is not None:
            moves = node.game.noisy_moves()
        if len(node.played) < len(moves):
            node.is_exact = False
            if node in self._by_ply[node.ply]:
                self._attach_cut(node, [move for move in moves if move not in node.played])
        if node.parent:
            node.parent.nodes += node.nodes
            node.parent.leaves += node.leaves
            node.parent.is_exact &= node.is_exact
        if node.window and node.window[0] < node.value < node.window[1]:
            node.is_exact = True

    def _attach_cut(self, parent: Node, moves: list[Any]) -> None:
        is_one_node = len(moves) > CUT_MOVES_SHOWN and not self._shows_whole_tree
        for move in moves[:1] if is_one_node else moves:
            node = self._cut_branch(parent, move)
            if is_one_node:
                node.move, node.stands_for = None, len(moves)
            self._attach(parent, node)

    def _cut_branch(self, parent: Node, move: Any) -> Node:
        node = parent.child(move)
        node.is_cut = True
        if self._shows_whole_tree:
            node.children = [self._cut_branch(node, reply) for reply in node.moves()] if node.depth > 0 else []
            node.value = None if node.children else node.game.score()
        return node


def _tried_early(node: Node, options: dict[str, Any]) -> list[tuple[Any, str]]:
    """The moves that `search` is about to put first, each with the reason. Quiescence has an order of its own."""
    if not options or node.depth <= 0:
        return []
    killers = options["killers"].at(node.ply) if options["killers"] else ()
    return [(move, "expected") for move in options.get("expected", ())[:1]] + [(move, "killer") for move in killers]
