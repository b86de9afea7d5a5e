"""Records Monte Carlo tree search: the tree that it grew, and what each playout saw and did."""

import random
from typing import Any

from zermelo.textbook.game import Game, Player
from zermelo.textbook.mcts import Node as SearchNode
from zermelo.textbook.mcts import back_up, descend, mcts, most_visited, select, ucb1_terms
from zermelo.textbook.view.intercept import rewired
from zermelo.textbook.view.record import KEPT_NODES, RECORDED_NODES, Node, Pass, Playout, Selection, Standing
from zermelo.textbook.view.watched import NodeCounter, Watched

KEPT_PLAYOUTS = 1000
KEPT_PLIES = 100


def record_mcts(
    game: Game[Any], depth: float, playouts: int, seed: int, counter: NodeCounter
) -> tuple[Pass, list[Playout]]:
    recorder = _Recorder()
    search = rewired(mcts, descend=rewired(descend, select=recorder.select), back_up=recorder.back_up)
    result = search(Watched(game, counter), depth, playouts, seed)
    return Pass(recorder.tree(), depth, result.value, result.line), recorder.playouts


class _Recorder:
    def __init__(self) -> None:
        self.playouts: list[Playout] = []
        self._records: dict[SearchNode[Any], Node] = {}
        self._selections: dict[Node, Selection] = {}

    def select(self, node: SearchNode[Any], exploration: float, rng: random.Random) -> Any:
        move = select(node, exploration, rng)
        if len(self.playouts) < KEPT_PLAYOUTS and node.game.turn != Player.CHANCE and move in node.children:
            terms = {self._record(child): ucb1_terms(node, child, exploration) for child in _in_order(node)}
            self._selections[self._record(node)] = Selection(exploration, terms)
        return move

    def back_up(self, path: list[SearchNode[Any]], result: float) -> None:
        back_up(path, result)
        if len(self.playouts) < KEPT_PLAYOUTS:
            standings = {self._record(node): self._standing(node, node is path[0]) for node in path[: KEPT_PLIES + 1]}
            self.playouts.append(Playout(list(standings), self._selections, result, standings))
            self._selections = {}

    def tree(self) -> Node:
        """Whole plies as far as they fit, and wherever the kept playouts went."""
        root = next(iter(self._records))
        passed = {node for playout in self.playouts for node in playout.path[:-1]}
        told, recorded = _plies_that_fit(root, KEPT_NODES), _plies_that_fit(root, RECORDED_NODES)

        def finish(source: SearchNode[Any], ply: int) -> Node:
            node = self._record(source)
            node.value, node.visits, node.most_visited = self._standing(source, source is root)
            node.leaves = node.visits
            if ply < recorded or node in passed:
                children = [finish(child, ply + 1) for child in _in_order(source)]
                node.children, node.below = (children, []) if ply < told else ([], children)
                node.nodes = 1 + sum(child.nodes for child in children)
                node.label_children()
            else:
                node.nodes = _count(source)
            return node

        return finish(root, 0)

    def _record(self, source: SearchNode[Any]) -> Node:
        if source not in self._records:
            assert isinstance(source.game, Watched)
            self._records[source] = Node(source.game.game, source.game.move)
        return self._records[source]

    def _standing(self, node: SearchNode[Any], is_root: bool) -> Standing:
        """The root is worth what its best move is. Its own mean, which counts every poor move tried, is never used."""
        if not node.children or node.game.turn == Player.CHANCE:
            return Standing(node.mean, node.visits, None)
        best = node.children[most_visited(node)]
        return Standing((best if is_root else node).mean, node.visits, self._record(best))


def _in_order(node: SearchNode[Any]) -> list[SearchNode[Any]]:
    return [node.children[move] for move in node.game.moves() if move in node.children] if node.children else []


def _plies_that_fit(root: SearchNode[Any], nodes: int) -> int:
    row, kept = [root], 1
    for plies in range(KEPT_PLIES):
        row = [child for node in row for child in node.children.values()]
        kept += len(row)
        if kept > nodes:
            return max(plies, 1)
    return KEPT_PLIES


def _count(node: SearchNode[Any]) -> int:
    return 1 + sum(map(_count, node.children.values()))
