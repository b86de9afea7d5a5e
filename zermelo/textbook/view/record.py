"""The record of a search, from which every picture of it is drawn. Its values are all from Max's side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

from zermelo.textbook.exact import exact, rounded
from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import Game, Player
from zermelo.textbook.quiescence import Quiet
from zermelo.textbook.view.size import MAX_PLIES, NodeCounter, TreeSize

KEPT_NODES = 2500
"""A search is stepped through down to as many whole plies as fit in this many nodes. Those below are folded."""

Window = tuple[float, float]


@dataclass(eq=False, repr=False)
class Node:
    """A position that the search visited or cut. It stands in for its game, and notes what the algorithm does to it."""

    game: Any
    counter: NodeCounter
    depth: float
    """The plies left to the horizon: negative in quiescence."""
    parent: "Node | None" = None
    move: Any = None
    ply: int = 0
    played: list[Any] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)
    below: list["Node"] = field(default_factory=list)
    """The children of a folded node. Transpositions may share them."""
    value: Any = None
    line: tuple[Any, ...] = ()
    is_exact: bool = True
    window: Window | None = None
    """Alpha and beta on arrival."""
    stand_pat: float | None = None
    tried_early_as: str = ""
    is_cut: bool = False
    stands_for: int = 1
    """Many cut moves are drawn as one node."""
    nodes: int = 1
    leaves: int = 0
    visits: int = 0

    # The node as a game.

    @property
    def turn(self) -> Player:
        return Player(self.game.turn)

    def moves(self) -> Any:
        return self.game.moves()

    def probability(self, move: Any) -> Any:
        return self.game.probability(move)

    def in_check(self) -> Any:
        return self.game.in_check()

    def play(self, move: Any) -> "Node":
        self.counter.add()
        self.played.append(move)
        return self.child(move)

    def score(self) -> Any:
        self.leaves += 1
        self.value = self.game.score()
        return self.value

    def noisy_moves(self) -> Any:
        """Quiescence asks for these just after it has scored the position."""
        moves = self.game.noisy_moves()
        self.stand_pat = self.value if moves else None
        return moves

    # The node as a record.

    def child(self, move: Any) -> "Node":
        return Node(self.game.play(move), self.counter, self.depth - 1, self, move, self.ply + 1)

    @cached_property
    def label(self) -> str:
        """A game may have a method `name(move)`; otherwise a move is shown as `str` gives it."""
        if self.stands_for > 1:
            return f"{self.stands_for} more"
        if not self.parent:
            return ""
        name = getattr(unwrap(self.parent.game), "name", None)
        return str(name(self.move) if callable(name) else self.move)

    @property
    def line_names(self) -> list[str]:
        return [node.label for node in accumulate(self.line, Node.child, initial=self)][1:]

    @cached_property
    def odds(self) -> Any:
        """The probability of the move. None unless chance picked it."""
        return exact(self.parent.probability(self.move)) if self.parent and self.parent.turn == Player.CHANCE else None

    @property
    def bound(self) -> str:
        """The sign that goes before a value which a cut left unfinished."""
        if self.is_exact or not self.window:
            return ""
        return "≤" if self.value <= self.window[0] else "≥"

    def narrowed(self, value: float) -> Window:
        """Alpha and beta once the player to move knows that they can get `value`."""
        assert self.window
        alpha, beta = self.window
        return (max(alpha, value), beta) if self.turn == Player.MAX else (alpha, min(beta, value))

    @property
    def searched(self) -> list["Node"]:
        return [child for child in self.children if not child.is_cut]

    @property
    def moves_cut(self) -> int:
        return 0 if self.is_cut else sum(child.stands_for for child in self.opened if child.is_cut)

    @property
    def opened(self) -> list["Node"]:
        return self.children or self.below

    @property
    def is_folded(self) -> bool:
        """Whether the search went on below this node, in a single step."""
        return self.nodes > 1 and not self.children

    @property
    def is_leaf(self) -> bool:
        return self.nodes == 1 and not self.children and self.value is not None

    def walk(self, opens_folds: bool = False) -> Iterator["Node"]:
        yield self
        for child in self.opened if opens_folds else self.children:
            yield from child.walk(opens_folds)

    def folded(self, plies: int) -> "Node":
        """A copy that is a tree down to the fold: no two nodes there share a child."""
        if not plies:
            return replace(self, children=[], below=self.children if self.searched else [])
        return replace(self, children=[child.folded(plies - 1) for child in self.children])

    def follow(self, line: Sequence[Any]) -> list["Node"]:
        """This node and those that the moves lead to, as far as the record has them."""
        child = next((child for child in self.opened if not child.is_cut and child.move in line[:1]), None)
        return [self, *child.follow(line[1:])] if child else [self]


Playout = tuple[list[Any], float]
"""A Monte Carlo playout's moves within the tree, and the score that it ended with."""


@dataclass(frozen=True)
class Trace:
    """What `trace` saw. `value`, `best`, `line`, `leaves` and `nodes` are public."""

    algorithm: str
    refinements: list[str]
    passes: list[Node]
    """The root of each search. Only iterative deepening makes more than one."""
    leaves: int
    nodes: int
    minimax: TreeSize
    playouts: list[Playout]

    @property
    def root(self) -> Node:
        return self.passes[-1]

    @property
    def value(self) -> float:
        return rounded(self.root.value)

    @property
    def line(self) -> tuple[Any, ...]:
        return self.root.line

    @property
    def best(self) -> Any:
        return self.line[0] if self.line else None

    def best_nodes(self) -> list[Node]:
        """The root and the best line, down to the fold."""
        unfolded = set(self.root.walk())
        return [node for node in self.root.follow(self.line) if node in unfolded]


def plies_that_fit(roots: Sequence[Any], nodes: int, children: Callable[[Any], Any]) -> int:
    """How many whole plies of the trees hold at most `nodes` nodes. Never less than one."""
    row, count = roots, len(roots)
    for plies in range(MAX_PLIES):
        row = [child for node in row for child in children(node)]
        count += len(row)
        if count > nodes:
            return max(plies, 1)
    return MAX_PLIES


def unwrap(game: Game[Any]) -> Game[Any]:
    """The game inside any wrappers."""
    return unwrap(game.game) if isinstance(game, RandomOpponent | Quiet) else game
