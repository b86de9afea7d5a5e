"""Records Monte Carlo tree search: the tree that it grew, and the way and result of each playout."""

from typing import Any

from zermelo.textbook.game import Game
from zermelo.textbook.mcts import Node as SearchNode
from zermelo.textbook.mcts import back_up, mcts, root_value
from zermelo.textbook.view.proxy import MAX_PLIES, GameProxy, NodeCounter, with_globals
from zermelo.textbook.view.record import RECORDED_NODES, Node, Pass, Playout, plies_that_fit

KEPT_PLAYOUTS = 1000


def record_mcts(
    game: Game[Any], depth: float, playouts: int, seed: int, counter: NodeCounter
) -> tuple[Pass, list[Playout]]:
    """The tree has whole plies as far as they fit, and wherever the kept playouts went."""
    kept: list[tuple[list[Any], float]] = []

    def recording_back_up(path: list[SearchNode[Any]], result: float) -> None:
        back_up(path, result)
        if len(kept) < KEPT_PLAYOUTS:
            kept.append((path[: MAX_PLIES + 1], result))

    line = with_globals(mcts, back_up=recording_back_up)(GameProxy(game, counter), depth, playouts, seed).line
    root = kept[0][0][0]
    passed = {node for path, _ in kept for node in path[:-1]}
    plies = plies_that_fit([root], RECORDED_NODES, lambda node: node.children.values())

    def record(source: Any, previous: Game[Any] | None, ply: int) -> Node:
        proxy = source.game
        node = Node(proxy.game, previous, proxy.move, value=source.mean, visits=source.visits, leaves=source.visits)
        moves = [move for move in proxy.moves() if move in source.children] if source.children else []
        children = [record(source.children[move], node.game, ply + 1) for move in moves]
        node.nodes += sum(child.nodes for child in children)
        node.children = children if ply < plies or source in passed else []
        return node

    tree = record(root, None, 0)
    tree.value = root_value(root)
    lines = [Playout([node.game.move for node in path[1:]], result) for path, result in kept]
    return Pass(tree, depth, tree.value, line), lines
