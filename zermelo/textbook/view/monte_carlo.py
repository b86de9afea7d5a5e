"""Records Monte Carlo tree search: the tree that it grew, and the path of each playout."""

from typing import Any

from zermelo.textbook.game import Game
from zermelo.textbook.mcts import Node as SearchNode
from zermelo.textbook.mcts import back_up as plain_back_up
from zermelo.textbook.mcts import mcts
from zermelo.textbook.view.intercept import rewired
from zermelo.textbook.view.record import KEPT_NODES, Node, Pass, Playout
from zermelo.textbook.view.watched import NodeCounter, Watched

KEPT_PLAYOUTS = 1000
KEPT_PLIES = 100


def record_mcts(
    game: Game[Any], depth: float, playouts: int, seed: int, counter: NodeCounter
) -> tuple[Pass, list[Playout]]:
    paths: list[tuple[list[SearchNode[Any]], float]] = []

    def back_up(path: list[SearchNode[Any]], result: float) -> None:
        if len(paths) < KEPT_PLAYOUTS:
            paths.append((path, result))
        plain_back_up(path, result)

    result = rewired(mcts, back_up=back_up)(Watched(game, counter), depth, playouts, seed)
    root = paths[0][0][0]
    records: dict[SearchNode[Any], Node] = {}
    only_pass = Pass(_copy(root, _plies_that_fit(root), records), depth, result.value, result.line)
    return only_pass, [Playout([records[node] for node in path if node in records], end) for path, end in paths]


def _plies_that_fit(root: SearchNode[Any]) -> int:
    row, kept = [root], 1
    for plies in range(KEPT_PLIES):
        row = [child for node in row for child in node.children.values()]
        kept += len(row)
        if kept > KEPT_NODES:
            return max(plies, 1)
    return KEPT_PLIES


def _copy(source: SearchNode[Any], plies: int, records: dict[SearchNode[Any], Node]) -> Node:
    assert isinstance(source.game, Watched)
    node = Node(source.game.game, source.game.move, value=source.mean, visits=source.visits, nodes=_count(source))
    if plies > 0 and source.children:
        grown = [source.children[move] for move in source.game.moves() if move in source.children]
        node.children = [_copy(child, plies - 1, records) for child in grown]
    node.leaves = source.visits
    records[source] = node
    return node


def _count(node: SearchNode[Any]) -> int:
    return 1 + sum(map(_count, node.children.values()))
