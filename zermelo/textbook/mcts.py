"""Monte Carlo tree search: play many games at random, and spend more of them on the moves that have done well.

It needs no evaluation function, and its tree grows lopsided, deep along the lines that look best.
"""

import math
import random
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, cast

from zermelo.textbook.exact import exact, rounded
from zermelo.textbook.game import UNLIMITED, ChanceGame, Game, Move, Player, Result

DEFAULT_PLAYOUTS = 1000


@dataclass(eq=False)
class Node(Generic[Move]):
    """A position in the tree, and the results for Max of the playouts that passed through it."""

    game: Game[Move]
    children: dict[Move, "Node[Move]"] = field(default_factory=dict)
    visits: int = 0
    total: float = 0

    @property
    def mean(self) -> float:
        return self.total / self.visits


def mcts(game: Game[Move], depth: float = UNLIMITED, playouts: int = DEFAULT_PLAYOUTS, seed: int = 0) -> Result[Move]:
    """An estimate of the value for Max. A playout that is `depth` plies from the root stops and is scored."""
    if playouts < 1:
        raise ValueError("mcts needs at least one playout")
    rng = random.Random(seed)
    root = Node(game)
    lowest, highest = math.inf, -math.inf
    for _ in range(playouts):
        path = descend(root, depth, exploration_weight(lowest, highest), rng)
        result = play_out(path[-1].game, depth - (len(path) - 1), rng)
        back_up(path, result)
        lowest, highest = min(lowest, result), max(highest, result)
    return Result(rounded(root_value(root)), most_visited_line(root))


def exploration_weight(lowest: float, highest: float) -> float:
    """UCB1's constant c: the range of the results so far, so that the scale of the scores does not matter."""
    return highest - lowest if highest > lowest else 1


def descend(root: Node[Move], depth: float, exploration: float, rng: random.Random) -> list[Node[Move]]:
    """Selection and expansion: walk down the tree until a move leaves it, and add that position to it."""
    path = [root]
    while len(path) <= depth and path[-1].game.moves():
        node = path[-1]
        move = select(node, exploration, rng)
        if move not in node.children:
            node.children[move] = Node(node.game.play(move))
            return [*path, node.children[move]]
        path.append(node.children[move])
    return path


def select(node: Node[Move], exploration: float, rng: random.Random) -> Move:
    """Every move once, and from then on the one that could plausibly be best (the UCB1 rule)."""
    if node.game.turn == Player.CHANCE:
        return random_move(node.game, rng)
    if untried := [move for move in node.game.moves() if move not in node.children]:
        return rng.choice(untried)
    return max(node.children, key=lambda move: sum(ucb1_terms(node, node.children[move], exploration)))


def ucb1_terms(node: Node[Move], child: Node[Move], exploration: float) -> tuple[Any, Any]:
    """How well a move has done for its player, and a bonus that is large while it has seldom been tried."""
    uncertainty = math.sqrt(math.log(node.visits) / child.visits)
    # Adding a float to an exact mean would round the mean.
    bonus = exploration * (Fraction(uncertainty) if isinstance(exploration, Fraction) else uncertainty)
    return node.game.turn * child.mean, bonus


def play_out(game: Game[Move], depth: float, rng: random.Random) -> float:
    """Simulation: finish the game with random moves."""
    while depth > 0 and game.moves():
        game = game.play(random_move(game, rng))
        depth -= 1
    return cast(float, exact(game.score()))


def back_up(path: list[Node[Move]], result: float) -> None:
    """Backpropagation: every position on the way down learns the result."""
    for node in path:
        node.visits += 1
        node.total += result


def random_move(game: Game[Move], rng: random.Random) -> Move:
    moves = game.moves()
    if game.turn == Player.CHANCE:
        return rng.choices(moves, [cast(ChanceGame[Move], game).probability(move) for move in moves])[0]
    return rng.choice(moves)


def root_value(root: Node[Move]) -> float:
    """The mean of the move to play. The root's own mean also counts every poor move that was tried."""
    has_choice = root.children and root.game.turn != Player.CHANCE
    return (root.children[most_visited(root)] if has_choice else root).mean


def most_visited_line(node: Node[Move]) -> tuple[Move, ...]:
    """Visits are a steadier guide than the mean, which a few lucky playouts can lift."""
    if not node.children or node.game.turn == Player.CHANCE:
        return ()
    move = most_visited(node)
    return (move, *most_visited_line(node.children[move]))


def most_visited(node: Node[Move]) -> Move:
    """A tie goes to the better mean, and then to the move that was tried first."""
    return max(node.children.items(), key=lambda item: (item[1].visits, node.game.turn * item[1].mean))[0]
