"""The record of a search, from which every picture of it is drawn. Its values are all from Max's side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

from zermelo.textbook.exact import exact, rounded
from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import ChanceGame, Game, Player
from zermelo.textbook.quiescence import Quiet
from zermelo.textbook.view.proxy import MAX_PLIES

KEPT_NODES = 2500
"""A search is stepped through down to as many whole plies as fit in this many nodes. Those below are folded."""
RECORDED_NODES = 30_000
"""The page can open a folded node, down to as many whole plies as fit in this many. What lies below is only counted."""

Window = tuple[float, float]


@dataclass(eq=False)
class Node:
    """A position that the search visited, or one that it cut."""

    game: Game[Any]
    previous: Game[Any] | None = None
    """The position before `move`."""
    move: Any = None
    children: list["Node"] = field(default_factory=list)
    below: list["Node"] = field(default_factory=list)
    """The children of a folded node. Transpositions may share them."""
    value: float | None = None
    is_exact: bool = True
    window: Window | None = None
    """Alpha and beta on arrival."""
    stand_pat: float | None = None
    is_past_horizon: bool = False
    tried_early_as: str = ""
    is_cut: bool = False
    stands_for: int = 1
    """Many cut moves are drawn as one node."""
    nodes: int = 1
    leaves: int = 0
    visits: int = 0

    @cached_property
    def label(self) -> str:
        if self.stands_for > 1:
            return f"{self.stands_for} more"
        return "" if self.previous is None else name_move(self.previous, self.move)

    @cached_property
    def probability(self) -> Any:
        """None unless chance picked the move."""
        if self.previous is None or self.previous.turn != Player.CHANCE:
            return None
        return exact(cast(ChanceGame[Any], self.previous).probability(self.move))

    @property
    def turn(self) -> Player:
        return Player(self.game.turn)

    @property
    def searched(self) -> list["Node"]:
        return [child for child in self.children if not child.is_cut]

    @property
    def moves_cut(self) -> int:
        return sum(child.stands_for for child in self.opened if child.is_cut)

    @property
    def opened(self) -> list["Node"]:
        return self.children or self.below

    @property
    def is_folded(self) -> bool:
        """Whether the search went on below this node, in a single step."""
        return self.nodes > 1 and not self.children

    @property
    def is_leaf(self) -> bool:
        return self.nodes == 1 and not self.children and self.stands_for == 1 and self.value is not None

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


class Pass(NamedTuple):
    """One search from the root. Only iterative deepening makes more than one."""

    root: Node
    depth: float
    value: float
    line: tuple[Any, ...]


class Playout(NamedTuple):
    """One Monte Carlo playout: its moves within the tree, and the score that it ended with."""

    line: list[Any]
    result: float


class TreeSize(NamedTuple):
    """What minimax would visit."""

    nodes: int
    leaves: int
    is_exact: bool


@dataclass(frozen=True)
class Trace:
    """What `trace` saw. `value`, `best`, `line`, `leaves` and `nodes` are public."""

    algorithm: str
    refinements: tuple[str, ...]
    passes: list[Pass]
    leaves: int
    nodes: int
    minimax: TreeSize
    playouts: list[Playout] = field(default_factory=list)

    @property
    def root(self) -> Node:
        return self.passes[-1].root

    @property
    def value(self) -> float:
        return rounded(self.passes[-1].value)

    @property
    def line(self) -> tuple[Any, ...]:
        return self.passes[-1].line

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


def name_move(game: Game[Any], move: Any) -> str:
    """A game may have a method `name(move)`; otherwise a move is shown as `str` gives it."""
    name = getattr(unwrap(game), "name", None)
    return str(name(move) if callable(name) else move)


def name_line(game: Game[Any], line: tuple[Any, ...]) -> list[str]:
    names = []
    for move in line:
        names.append(name_move(game, move))
        game = game.play(move)
    return names
