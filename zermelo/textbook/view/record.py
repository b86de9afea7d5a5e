"""The record of a search, from which every picture of it is drawn. Its values are all from Max's side."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import ChanceGame, Game, Player
from zermelo.textbook.quiescence import Quiet

KEPT_NODES = 2500
"""A search is told down to as many whole plies as fit in this many nodes. Those below are folded."""
RECORDED_NODES = 30_000
"""The page can open a folded node, down to as many whole plies as fit in this many. What lies below is only counted."""

Window = tuple[float, float]


@dataclass(eq=False, slots=True)
class Node:
    """A position that the search visited, or one that it cut."""

    game: Game[Any]
    move: Any = None
    label: str = ""
    probability: float | None = None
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
    most_visited: "Node | None" = None

    @property
    def turn(self) -> Player:
        return Player(self.game.turn)

    @property
    def searched(self) -> list["Node"]:
        return [child for child in self.children if not child.is_cut]

    @property
    def moves_cut(self) -> int:
        return sum(child.stands_for for child in self.children if child.is_cut)

    @property
    def opened(self) -> list["Node"]:
        return self.children or self.below

    @property
    def is_folded(self) -> bool:
        """Whether the search went on below this node, untold."""
        return self.nodes > 1 and not self.children

    @property
    def is_leaf(self) -> bool:
        return self.nodes == 1 and not self.children and self.stands_for == 1 and self.value is not None

    def walk(self, opens_folds: bool = False) -> Iterator["Node"]:
        yield self
        for child in self.opened if opens_folds else self.children:
            yield from child.walk(opens_folds)

    def label_children(self) -> None:
        for child in self.opened:
            child.label = name_move(self.game, child.move) if child.stands_for == 1 else f"{child.stands_for} more"
            if self.turn == Player.CHANCE:
                child.probability = cast(ChanceGame[Any], self.game).probability(child.move)


class Pass(NamedTuple):
    """One search from the root. Only iterative deepening makes more than one."""

    root: Node
    depth: float
    value: float
    line: tuple[Any, ...]


class Standing(NamedTuple):
    """What a Monte Carlo node knows at one moment."""

    value: float
    visits: int
    most_visited: Node | None


class Selection(NamedTuple):
    """One use of UCB1: the weight of exploration, and each child's mean for the mover and its bonus."""

    exploration: float
    terms: dict[Node, tuple[float, float]]


class Playout(NamedTuple):
    """One Monte Carlo playout: its way down the tree, why it went that way, how it ended, and what each node learnt."""

    path: list[Node]
    selections: dict[Node, Selection]
    result: float
    standings: dict[Node, Standing]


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
        return self.passes[-1].value

    @property
    def line(self) -> tuple[Any, ...]:
        return self.passes[-1].line

    @property
    def best(self) -> Any:
        return self.line[0] if self.line else None

    def best_nodes(self) -> list[Node]:
        """The root and the best line, as far as the record has it."""
        path = [self.root]
        for move in self.line:
            child = next((child for child in path[-1].searched if child.move == move), None)
            if child is None:
                break
            path.append(child)
        return path


def bare(game: Game[Any]) -> Game[Any]:
    """The game inside any wrappers."""
    return bare(game.game) if isinstance(game, RandomOpponent | Quiet) else game


def name_move(game: Game[Any], move: Any) -> str:
    """A game may have a method `name(move)`; otherwise a move is shown as `str` gives it."""
    name = getattr(bare(game), "name", None)
    return str(name(move) if callable(name) else move)


def name_line(game: Game[Any], line: tuple[Any, ...]) -> list[str]:
    names = []
    for move in line:
        names.append(name_move(game, move))
        game = game.play(move)
    return names
