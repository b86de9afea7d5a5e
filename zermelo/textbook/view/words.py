"""The numbers, names and sentences that the terminal, the JSON and the page share."""

import math
from decimal import Decimal

from zermelo.textbook.game import Player
from zermelo.textbook.games.chess import MATE, Chess
from zermelo.textbook.games.tictactoe import TicTacToe
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.view.record import Node, Trace, Window, bare, name_line
from zermelo.textbook.view.watched import MAX_PLIES

ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
BETA = "\N{GREEK SMALL LETTER BETA}"
PLAYERS = {Player.MAX: "Max", Player.MIN: "Min", Player.CHANCE: "Chance"}
TITLES = {
    "minimax": "Minimax",
    "negamax": "Negamax",
    "alphabeta": "Alpha-beta",
    "expectimax": "Expectimax",
    "mcts": "Monte Carlo tree search",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
DECIMALS = 3
LARGEST_WRITTEN_OUT = 10**12


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def roughly(count: int) -> str:
    """Two significant figures."""
    rounded = f"{Decimal(count):.1e}"
    return f"{int(Decimal(rounded)):,}" if count < LARGEST_WRITTEN_OUT else rounded


def narrowed(window: Window, turn: Player, value: float) -> Window:
    """Alpha and beta once the player to move knows that they can get `value`."""
    alpha, beta = window
    return (max(alpha, value), beta) if turn == Player.MAX else (alpha, min(beta, value))


def bound(node: Node) -> str:
    """The sign that goes before a value which a cut left unfinished."""
    if node.is_exact or node.window is None or node.value is None:
        return ""
    return "≤" if node.value <= node.window[0] else "≥"


class Wording:
    """Puts one trace into words."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.game = bare(trace.root.game)
        self.is_typed_tree = isinstance(self.game, Tree)
        self._has_mates = isinstance(self.game, Chess) and trace.algorithm not in ("expectimax", "mcts")

    def number(self, value: float) -> str:
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        if self._has_mates and abs(value) >= MATE - MAX_PLIES:
            return f"#{'-' if value < 0 else ''}{math.ceil((MATE - abs(value)) / 2)}"
        if value == int(value):
            return str(int(value))
        return f"{value:.{DECIMALS}g}" if abs(value) < 1 else f"{value:.{DECIMALS}f}".rstrip("0").rstrip(".")

    def at(self, node: Node, value: float) -> str:
        """A value as the algorithm holds it at this node: negamax keeps it from the mover's side."""
        return self.number(node.turn * value if self.trace.algorithm == "negamax" else value)

    def value(self, node: Node) -> str:
        return "" if node.value is None else bound(node) + self.at(node, node.value)

    def window(self, window: Window) -> str:
        return f"{ALPHA}={self.number(window[0])} {BETA}={self.number(window[1])}"

    def move(self, node: Node) -> str:
        return f"child {node.label}" if self.is_typed_tree and node.stands_for == 1 else node.label

    def side(self, player: Player) -> str:
        """`Max`, or `Max (White)` where the game has a name of its own for the player."""
        if isinstance(self.game, Chess) and player != Player.CHANCE:
            return f"{PLAYERS[player]} ({'White' if self.game.board.turn == (player == self.game.turn) else 'Black'})"
        if isinstance(self.game, TicTacToe) and player != Player.CHANCE:
            return f"{PLAYERS[player]} ({'X' if (self.game.max_mark == 'X') == (player == Player.MAX) else 'O'})"
        return PLAYERS[player]

    def why_cut(self, node: Node) -> str:
        """For a node some of whose moves were cut."""
        assert node.window is not None and node.value is not None
        alpha, beta = map(self.number, narrowed(node.window, node.turn, node.value))
        if node.turn == Player.MAX:
            reason = f"Max gets at least {alpha} here, and Min can already hold Max to {beta} elsewhere, so Min"
        else:
            reason = f"Min holds Max to at most {beta} here, and Max is already sure of {alpha} elsewhere, so Max"
        cut = "1 move is" if node.moves_cut == 1 else f"{node.moves_cut:,} moves are"
        return f"{reason} has no reason to come this way. {ALPHA} ≥ {BETA}: {cut} cut."

    def title(self) -> str:
        *others, last = self.trace.refinements or ("",)
        refinements = f" with {', '.join(others)}{' and ' if others else ''}{last}" if last else ""
        depth = self.trace.passes[-1].depth
        return TITLES[self.trace.algorithm] + refinements + ("" if math.isinf(depth) else f", depth {depth:g}")

    def line(self) -> list[str]:
        return name_line(self.trace.root.game, self.trace.line)

    def best(self) -> str:
        if not self.trace.line:
            return "no move to choose"
        if not self.is_typed_tree:
            return self.line()[0]
        index = self.trace.best
        return f"child {index}" + (f" (the {ORDINALS[index]})" if index < len(ORDINALS) else "")

    def minimax_leaves(self) -> str:
        size = self.trace.minimax
        return f"{size.leaves:,}" if size.is_exact else f"about {roughly(size.leaves)}"

    def leaves(self) -> str:
        """The leaves read, beside minimax's."""
        trace = self.trace
        if trace.algorithm == "mcts":
            return f"{plural(trace.leaves, 'playout')}; minimax reads {self.minimax_leaves()} leaves"
        if "quiescence" in trace.refinements and trace.algorithm == "alphabeta":
            return f"{trace.leaves:,}; minimax reads {self.minimax_leaves()} without quiescence"
        if len(trace.passes) > 1:
            return f"{trace.leaves:,} in all passes; minimax reads {self.minimax_leaves()}"
        return f"{trace.leaves:,} of {self.minimax_leaves()}" + (" that minimax reads" * (trace.algorithm != "minimax"))
