"""The numbers, names and sentences that the terminal, the JSON and the page share."""

import math
from collections import defaultdict
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache

from zermelo.textbook.exact import exact
from zermelo.textbook.expectimax import RandomOpponent
from zermelo.textbook.game import Player
from zermelo.textbook.games import dice
from zermelo.textbook.games.chess import MATE, Chess
from zermelo.textbook.games.tictactoe import TicTacToe
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.quiescence import Quiet
from zermelo.textbook.view.record import Node, Trace, Window, unwrap
from zermelo.textbook.view.size import MAX_PLIES
from zermelo.words import counted

ALPHA = "\N{GREEK SMALL LETTER ALPHA}"
BETA = "\N{GREEK SMALL LETTER BETA}"
TIMES = "\N{MULTIPLICATION SIGN}"
PLAYERS = {Player.MAX: "Max", Player.MIN: "Min", Player.CHANCE: "Chance"}
TITLES = {
    "minimax": "Minimax",
    "negamax": "Negamax",
    "alphabeta": "Alpha-beta",
    "expectimax": "Expectimax",
    "mcts": "Monte Carlo tree search",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
TYPED_DIGITS = 30
OTHER_DIGITS = 6
"""A value is written exactly if it has at most this many significant digits: in a typed tree, and in other games."""
LONGEST_SUM = 6
"""In a sum over more outcomes than this, those of equal value share a term."""
LARGEST_WRITTEN_OUT = 10**12
DICE_RULES = (
    f"The dice game: Max rolls a {dice.SIDES}-sided die as often as they dare, adding up the throws, and then holds. "
    f"Then Min does. A total above {dice.LIMIT} loses at once; otherwise the higher total wins. "
    "Max's win scores 1, a tie 0 and a loss -1."
)
DICE_GUESS = f"Where the depth runs out, the guess is Max's lead divided by {dice.LIMIT + 1}."
RANDOM_MIN = "Here Min does not think: each of Min's moves is equally likely, so Min's turns are chance nodes."
NEGAMAX_RULE = (
    "Negamax gives every value from the side of the player to move, so both players take the highest. "
    "A score for Max changes its sign where Min is to move, and every value changes its sign as it backs up."
)
MCTS_RULE = (
    "Below the root, a node shows the mean result for Max of the playouts through it. "
    "The root shows the search's answer: the mean of its most visited move."
)


def roughly(count: int) -> str:
    """Two significant figures."""
    rounded = f"{Decimal(count):.1e}"
    return f"{int(Decimal(rounded)):,}" if count < LARGEST_WRITTEN_OUT else rounded


@lru_cache(maxsize=4096)
def _decimal(value: float | Fraction, digits: int) -> Decimal:
    """Rounded to that many significant digits, but never before the point."""
    context = Context(prec=max(digits, len(str(abs(int(value))))))
    return context.divide(*map(int, Fraction(value).as_integer_ratio())).normalize(context)


def _has_random_min(game: object) -> bool:
    return isinstance(game, RandomOpponent) or (isinstance(game, Quiet) and _has_random_min(game.game))


class Wording:
    """Puts one trace into words."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.game = unwrap(trace.root.game)
        self.is_typed_tree = isinstance(self.game, Tree)
        self.is_negamax = trace.algorithm == "negamax"
        self._has_mates = isinstance(self.game, Chess) and trace.algorithm not in ("expectimax", "mcts")
        self._digits = TYPED_DIGITS if self.is_typed_tree else OTHER_DIGITS
        results = {_decimal(result, self._digits) for _, result in trace.playouts if math.isfinite(result)}
        self._mean_digits = max([3, *(len(result.as_tuple().digits) for result in results)])

    def number(self, value: float) -> str:
        """Exactly, as a decimal or a fraction, if that is short. Otherwise rounded, and marked so."""
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        if self._has_mates and abs(value) >= MATE - MAX_PLIES:
            return f"#{'-' if value < 0 else ''}{math.ceil((MATE - abs(value)) / 2)}"
        fraction = Fraction(exact(value))
        if (decimal := _decimal(fraction, self._digits)) == fraction:
            return f"{decimal:f}"
        return str(fraction) if fraction.denominator < 10 ** (self._digits // 3) else f"≈{_decimal(fraction, 4):f}"

    def mean(self, value: float) -> str:
        """A Monte Carlo estimate: rounded, but to no fewer digits than the results have."""
        return self.number(value) if math.isinf(value) else f"{_decimal(value, self._mean_digits):f}"

    def at(self, node: Node, value: float) -> str:
        """A value as the algorithm holds it at this node: negamax keeps it from the mover's side."""
        if self.trace.algorithm == "mcts":
            return self.mean(value)
        return self.number(node.turn * value if self.is_negamax else value)

    def value(self, node: Node) -> str:
        return "" if node.value is None else node.bound + self.at(node, node.value)

    def result(self) -> str:
        """The value that the search found, for Max."""
        return (self.mean if self.trace.algorithm == "mcts" else self.number)(self.trace.root.value)

    def expectation(self, outcomes: list[Node]) -> str:
        """The sum of probability times value. Empty unless expectimax has weighed these nodes."""
        if self.trace.algorithm != "expectimax":
            return ""
        terms = [(node.value, node.odds) for node in outcomes if node.odds is not None]
        if len(terms) > LONGEST_SUM:
            merged: defaultdict[float, float] = defaultdict(int)
            for value, probability in terms:
                merged[value] += probability
            terms = list(merged.items())
        factors = [(self.number(p), f"({self.number(v)})" if v < 0 else self.number(v)) for v, p in terms]
        return " + ".join(f"{probability} {TIMES} {value}" for probability, value in factors)

    def window(self, window: Window) -> str:
        return f"{ALPHA}={self.number(window[0])} {BETA}={self.number(window[1])}"

    def tags(self, node: Node) -> list[str]:
        """Short facts to write beside a node, the most useful first."""
        probability = "" if node.odds is None else f"p={self.number(node.odds)}"
        stand_pat = "" if node.stand_pat is None else f"stand pat {self.number(node.stand_pat)}"
        return [tag for tag in (probability, node.tried_early_as, stand_pat) if tag]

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
        alpha, beta = map(self.number, node.narrowed(node.value))
        if node.turn == Player.MAX:
            reason = f"Max gets at least {alpha} here, and Min can already hold Max to {beta} elsewhere, so Min"
        else:
            reason = f"Min holds Max to at most {beta} here, and Max is already sure of {alpha} elsewhere, so Max"
        cut = "1 move is" if node.moves_cut == 1 else f"{node.moves_cut:,} moves are"
        return f"{reason} has no reason to come this way. {ALPHA} ≥ {BETA}: {cut} cut."

    def title(self) -> str:
        *others, last = self.trace.refinements or ("",)
        refinements = f" with {', '.join(others)}{' and ' if others else ''}{last}" if last else ""
        depth = self.trace.root.depth
        return TITLES[self.trace.algorithm] + refinements + ("" if math.isinf(depth) else f", depth {depth:g}")

    def rules(self) -> list[str]:
        """What a reader must know before the numbers make sense."""
        trace, is_dice = self.trace, isinstance(self.game, dice.Dice)
        applies = {
            DICE_RULES: is_dice,
            DICE_GUESS: is_dice and not math.isinf(trace.root.depth),
            RANDOM_MIN: _has_random_min(trace.root.game),
            NEGAMAX_RULE: self.is_negamax,
            MCTS_RULE: trace.algorithm == "mcts" and bool(trace.line),
        }
        return [rule for rule, does in applies.items() if does]

    def why_played(self) -> str:
        """For a Monte Carlo search that has a move to choose."""
        root, best, *_ = self.trace.best_nodes()
        text = f"It is the most visited, with {best.visits:,} of {counted(root.visits, 'playout')}"
        if tied := [child for child in root.children if child.visits == best.visits and child is not best]:
            others = self.move(tied[0]) + (f" and {counted(len(tied) - 1, 'other')} have" if tied[1:] else " has")
            is_level = any(child.value == best.value for child in tied)
            text += f"; {others} as many, and the tie goes to the better mean"
            text += ", then to the move tried first" * is_level
        return f"{text}. Visits go to the moves that keep doing well, while a mean over few visits may be luck."

    def best(self) -> str:
        if not self.trace.line:
            return "no move to choose"
        if not self.is_typed_tree:
            return self.trace.root.line_names[0]
        index = self.trace.best
        return f"child {index}" + (f" (the {ORDINALS[index]})" if index < len(ORDINALS) else "")

    def minimax_leaves(self) -> str:
        size = self.trace.minimax
        return f"{size.leaves:,}" if size.is_exact else f"about {roughly(size.leaves)}"

    def leaves(self) -> str:
        """The leaves read, beside minimax's."""
        trace = self.trace
        if trace.algorithm == "mcts":
            return f"{counted(trace.leaves, 'playout')}; minimax reads {self.minimax_leaves()} leaves"
        if "quiescence" in trace.refinements and trace.algorithm == "alphabeta":
            return f"{trace.leaves:,}; minimax reads {self.minimax_leaves()} without quiescence"
        if len(trace.passes) > 1:
            return f"{trace.leaves:,} in all passes; minimax reads {self.minimax_leaves()}"
        return f"{trace.leaves:,} of {self.minimax_leaves()}" + (" that minimax reads" * (trace.algorithm != "minimax"))
