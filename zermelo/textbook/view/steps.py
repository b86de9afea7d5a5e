"""Retells a recorded search one step at a time, for the page."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from zermelo.textbook.game import Player
from zermelo.textbook.view.record import Node, Pass, Window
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


class Step(NamedTuple):
    node: Node
    kind: str
    text: str
    changes: dict[Node, Change]
    leaves: int


def steps(words: Wording) -> list[Step]:
    story = _MonteCarloStory(words) if words.trace.algorithm == "mcts" else _DepthFirstStory(words)
    story.tell()
    trace = words.trace
    verdict = f"The value is {words.number(trace.value)}"
    verdict += f", and the best move is {words.best()}." if trace.line else "."
    best_line = trace.best_nodes()
    ending = story.ending()
    for node, child in zip(best_line, [*best_line[1:], None], strict=True):
        ending.setdefault(node, {})["best"] = child
    return [*story.steps, Step(trace.root, "end", f"{verdict} Leaves read: {words.leaves()}.", ending, trace.leaves)]


class _Story:
    def __init__(self, words: Wording) -> None:
        self.words = words
        self.steps: list[Step] = []
        self.leaves = 0

    def say(self, node: Node, kind: str, text: str, changes: dict[Node, Change]) -> None:
        self.steps.append(Step(node, kind, text, changes, self.leaves))

    def ending(self) -> dict[Node, Change]:
        return {}


class _DepthFirstStory(_Story):
    def tell(self) -> None:
        for one_pass in self.words.trace.passes:
            self._visit(one_pass.root, self._opening(one_pass))
            self.steps[-1].changes.setdefault(one_pass.root, {}).update(self._settled(one_pass.root))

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
            self._visit(child, f"Down to {words.move(child)}.{EARLY_REASONS.get(child.tried_early_as, '')}")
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
        value = self.words.value(node) + (f" for {PLAYERS[node.turn]}" if self._is_negamax else "")
        if node.is_folded:
            return f"The search below is folded: it reads {plural(node.leaves, 'leaf', 'leaves')} and finds {value}."
        if node.stand_pat is not None:
            return f"Standing pat gives {value}, which is enough for a cut."
        if node.game.moves():
            return f"The search stops here, and the evaluation function guesses {value}."
        return f"It is a leaf, worth {value}." if self.words.is_typed_tree else f"The game is over, and scores {value}."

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
    def tell(self) -> None:
        words = self.words
        root = words.trace.root
        self.say(root, "enter", f"The tree starts as the root alone. {words.side(root.turn)} {AIMS[root.turn]}.", {})
        visits: Counter[Node] = Counter()
        totals: defaultdict[Node, float] = defaultdict(float)
        for path, result in words.trace.playouts:
            self.leaves += 1
            changes: dict[Node, Change] = {}
            for node in reversed(path):
                visits[node] += 1
                totals[node] += result
                changes[node] = self._standing(totals[node] / visits[node], visits[node])
                if node.turn != Player.CHANCE:
                    changes[node]["best"] = max(filter(visits.get, node.children), key=visits.__getitem__, default=None)
            route = f"follows {', '.join(words.move(node) for node in path[1:])}" if path[1:] else "stays at the root"
            growth = ", which is new to the tree" if visits[path[-1]] == 1 and path[1:] else ""
            end = "Random moves from there score" if path[-1].game.moves() else "That ends the game, with the score"
            text = f"Playout {self.leaves} {route}{growth}. {end} {words.number(result)}, which joins each mean above."
            self.say(path[-1], "read", text, changes)

    def ending(self) -> dict[Node, Change]:
        """There may have been more playouts than were kept."""
        return {node: self._standing(node.value or 0, node.visits) for node in self.words.trace.root.walk()}

    def _standing(self, mean: float, visits: int) -> Change:
        return {"state": "done", "value": self.words.number(round(mean, 2)), "note": plural(visits, "visit")}
