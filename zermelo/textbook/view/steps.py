"""Retells a recorded search one step at a time, for the page."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from zermelo.textbook.game import Player
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.view.record import Node, Pass, Playout, Selection, Standing, Window
from zermelo.textbook.view.words import ALPHA, BETA, PLAYERS, Wording, bound, narrowed, plural

Change = dict[str, Any]
"""What becomes different about a node. Its keys are `state` (open, done or cut), `value`, `note` (the small print
under the value) and `best` (the best child so far)."""

AIMS = {
    Player.MAX: "is to move and wants the highest value",
    Player.MIN: "is to move and wants the lowest value",
    Player.CHANCE: "picks the move, so this position is worth the average",
}
EARLY_REASONS = {
    "killer": " It is a killer, tried early because it caused a cut elsewhere at this ply.",
    "expected": " It is tried first because the last pass found it best.",
}


class Choice(NamedTuple):
    """One child as UCB1 weighs it."""

    child: Node
    mean: str
    bonus: str
    total: str
    is_taken: bool


class Step(NamedTuple):
    node: Node
    kind: str
    text: str
    changes: dict[Node, Change]
    leaves: int
    choices: Sequence[Choice] = ()


def steps(words: Wording) -> list[Step]:
    story = _MonteCarloStory(words) if words.trace.algorithm == "mcts" else _DepthFirstStory(words)
    story.tell()
    return story.steps


class _Story:
    def __init__(self, words: Wording) -> None:
        self.words = words
        self.steps: list[Step] = []
        self.leaves = 0

    def say(
        self, node: Node, kind: str, text: str, changes: dict[Node, Change], choices: Sequence[Choice] = ()
    ) -> None:
        self.steps.append(Step(node, kind, text, changes, self.leaves, choices))


class _DepthFirstStory(_Story):
    def tell(self) -> None:
        for one_pass in self.words.trace.passes:
            self._visit(one_pass.root, self._opening(one_pass))
            self.steps[-1].changes.setdefault(one_pass.root, {}).update(self._settled(one_pass.root))
        words, trace = self.words, self.words.trace
        verdict = f"The value is {words.number(trace.value)}"
        verdict += f", and the best move is {words.best()}." if trace.line else "."
        line = trace.best_nodes()
        ending = {node: {"best": child} for node, child in zip(line, [*line[1:], None], strict=True)}
        self.leaves = trace.leaves
        self.say(trace.root, "end", f"{verdict} Leaves read: {words.leaves()}.", ending)

    def _opening(self, one_pass: Pass) -> str:
        if len(self.words.trace.passes) > 1:
            return f"A new pass starts, to depth {one_pass.depth:g}."
        return "The search starts at the root."

    def _settled(self, node: Node) -> Change:
        return {"state": "done", "value": self.words.value(node)}

    def _visit(self, node: Node, arrival: str) -> None:
        words = self.words
        window, best = node.window, None
        change = {"note": words.window(window)} if window and not node.is_leaf else {}
        if not node.children:
            self.leaves += node.leaves
            self.say(node, "read", f"{arrival} {self._reading(node)}", {node: change | self._settled(node)})
            return

        aim = "is to move and wants the highest value for themselves" if self._is_negamax else AIMS[node.turn]
        text = f"{arrival} {words.side(node.turn)} {aim}."
        if window:
            text += f" The window is {words.window(window)}."
        self.say(node, "enter", text, {node: change | {"state": "open"}})

        if node.stand_pat is not None:
            self.leaves += 1
            best = node.stand_pat
            text = f"The depth has run out, but captures remain. {PLAYERS[node.turn]} may stand pat instead"
            window = self._learn(node, f"{text}, on the score {words.number(best)}.", {}, window, best, best)
        for child in node.searched:
            is_throw = node.turn == Player.CHANCE and isinstance(words.game, Dice)
            arrival = f"The die shows {child.label}." if is_throw else f"Down to {words.move(child)}."
            self._visit(child, arrival + EARLY_REASONS.get(child.tried_early_as, ""))
            best, window = self._back_up(node, child, best, window)
        if node.moves_cut:
            cut: dict[Node, Change] = {
                each: {"state": "cut"} for child in node.children if child.is_cut for each in child.walk()
            }
            self.say(node, "cut", words.why_cut(node), cut | {node: self._settled(node)})

    @property
    def _is_negamax(self) -> bool:
        return self.words.trace.algorithm == "negamax"

    def _reading(self, node: Node) -> str:
        assert node.value is not None
        words, value = self.words, self.words.value(node)
        if node.is_folded:
            value += f" for {PLAYERS[node.turn]}" if self._is_negamax else ""
            return f"The search below is folded: it reads {plural(node.leaves, 'leaf', 'leaves')} and finds {value}."
        if node.stand_pat is not None:
            return f"Standing pat gives {value}, which is enough for a cut."
        if self._is_negamax:
            side = "Max is to move, so the sign stays"
            if node.turn == Player.MIN:
                side = f"Min is to move, and negamax scores for the mover, so the sign flips: {value} for Min"
            value = f"{words.number(node.value)} for Max. {side}"
        if node.game.moves():
            return f"The search stops here, and the evaluation function guesses {value}."
        return f"It is a leaf, worth {value}." if words.is_typed_tree else f"The game is over, and scores {value}."

    def _back_up(
        self, node: Node, child: Node, best: float | None, window: Window | None
    ) -> tuple[float, Window | None]:
        words = self.words
        assert child.value is not None
        changes = {child: self._settled(child)}
        value = bound(child) + words.at(node, child.value)
        text = f"The value {value} backs up from {words.move(child)}"
        if self._is_negamax:
            text = f"The value {words.value(child)} backs up from {words.move(child)}, negated to {value}"
        if child.probability is not None:
            best = (best or 0) + child.probability * child.value
            text += f", with probability {words.number(child.probability)}. The sum comes to {words.number(best)}."
        elif best is None or node.turn * child.value > node.turn * best:
            best = child.value
            changes[node] = {"best": child}
            text += f". It is {PLAYERS[node.turn]}'s best so far."
        else:
            text += f". {PLAYERS[node.turn]} keeps {words.at(node, best)}."
        return best, self._learn(node, text, changes, window, child.value, best)

    def _learn(
        self, node: Node, text: str, changes: dict[Node, Change], window: Window | None, value: float, best: float
    ) -> Window | None:
        """The step in which a node hears of `value`, and so has `best` so far."""
        words = self.words
        change = changes.setdefault(node, {})
        change["value"] = words.at(node, best)
        if window and (after := narrowed(window, node.turn, value)) != window:
            moved = f"{ALPHA} rises" if node.turn == Player.MAX else f"{BETA} falls"
            text += f" {moved} to {words.number(value)}."
            change["note"] = words.window(after)
            window = after
        self.say(node, "back", text, changes)
        return window


class _MonteCarloStory(_Story):
    def __init__(self, words: Wording) -> None:
        super().__init__(words)
        self._standings: dict[Node, Standing] = {}

    def tell(self) -> None:
        words = self.words
        root = words.trace.root
        self.say(root, "enter", f"The tree starts as the root alone. {words.side(root.turn)} {AIMS[root.turn]}.", {})
        for playout in words.trace.playouts:
            for node, child in pairwise(playout.path):
                if node in playout.selections:
                    self._select(node, child, playout.selections[node])
            self._play_out(playout)
        self._end()

    def _select(self, node: Node, child: Node, selection: Selection) -> None:
        words, number = self.words, self.words.number
        choices = {
            each: Choice(each, number(mean), number(bonus), number(mean + bonus), each is child)
            for each, (mean, bonus) in selection.terms.items()
        }
        taken, mover = choices[child], PLAYERS[node.turn]
        sign = " (the sign flips for Min)" if node.turn == Player.MIN else ""
        text = f"Playout {self.leaves + 1:,}: {mover} selects {words.move(child)}"
        text += f", which has the highest UCB1: mean {taken.mean}{sign} + bonus {taken.bonus} = {taken.total}."
        terms = selection.terms
        greedy = max(terms, key=lambda each: terms[each][0])
        if len(terms) == 1:
            text += " It is the only move."
        elif sum(sum(pair) == sum(terms[child]) for pair in terms.values()) > 1:
            text += " It ties with another, and was tried first."
        elif terms[greedy][0] > terms[child][0]:
            text += f" That is exploring: {words.move(greedy)} has done better, but this has been tried less."
        else:
            text += " That is exploiting: no move has done better."
        visits = self._standings[node].visits
        formula = f"{number(selection.exploration)} \N{MULTIPLICATION SIGN} √(ln {visits} / visits)"
        self.say(node, "select", f"{text} A move's bonus is {formula}.", {}, list(choices.values()))

    def _play_out(self, playout: Playout) -> None:
        words, (*above, last) = self.words, playout.path
        self.leaves += 1
        route = f"follows {', '.join(map(words.move, playout.path[1:]))}" if above else "stays at the root"
        text = f"Playout {self.leaves:,} {route}."
        if any(node.turn == Player.CHANCE for node in above):
            text += " Chance picks its moves by their odds."
        if above and last not in self._standings:
            text += " That position is new to the tree"
            text += "." if above[-1].turn == Player.CHANCE else ": each move is tried once before UCB1 compares them."
        if not last.game.moves():
            text += " It ends the game, with the score"
        elif len(above) >= words.trace.passes[-1].depth:
            text += " The depth has run out, and the evaluation function guesses"
        else:
            text += " Random moves from there score"
        text += f" {words.number(playout.result)}, which joins each mean on the way back."
        self._standings |= playout.standings
        self.say(last, "read", text, {node: self._shown(standing) for node, standing in playout.standings.items()})

    def _end(self) -> None:
        words, trace = self.words, self.words.trace
        text = ""
        if untold := trace.root.visits - self.leaves:
            text = f"After {plural(untold, 'more playout')}, not stepped through, there have been {trace.leaves:,}. "
        if trace.line:
            text += f"The best move is {words.best()}. {words.why_played()} Its mean is the value: "
        else:
            text += "The value is the mean of all playouts: "
        self.leaves = trace.leaves
        final = {node: Standing(node.value or 0, node.visits, node.most_visited) for node in trace.root.walk(True)}
        changes = {node: self._shown(last) for node, last in final.items() if last != self._standings.get(node)}
        self.say(trace.root, "end", f"{text}{words.number(trace.value)}.", changes)

    def _shown(self, standing: Standing) -> Change:
        value, visits = self.words.number(standing.value), plural(standing.visits, "visit")
        return {"state": "done", "value": value, "note": visits, "best": standing.most_visited}
