"""Turns a recorded search into the steps of the page, each with its sentence."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from zermelo.textbook.game import Player
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.mcts import Node as SearchNode
from zermelo.textbook.mcts import back_up, exploration_weight, most_visited, root_value, ucb1_terms
from zermelo.textbook.view.record import Node
from zermelo.textbook.view.words import ALPHA, BETA, PLAYERS, TIMES, Wording
from zermelo.words import counted

Change = dict[str, Any]
"""What becomes different about a node. Its keys are `state` (open, done or cut), `value`, `note` (the small print
under the value), `sum` (of probability times value) and `best` (the best child so far)."""

AIMS = {
    Player.MAX: "is to move and wants the highest value",
    Player.MIN: "is to move and wants the lowest value",
    Player.CHANCE: "picks the move, so this position is worth the average",
}
EARLY_REASONS = {
    "killer": " It is a killer, tried early because it caused a cut elsewhere at this ply.",
    "expected": " It is tried first because the last pass found it best.",
}
UCB1_DIGITS = range(3, 15)
"""UCB1's terms get the first of these numbers of decimals, for a c from 1 to 10, that shows which sum is highest."""


class TraceStep(NamedTuple):
    """One press of the page's Step button. `leaves` have been read by the end of it."""

    node: Node
    kind: str
    text: str
    changes: dict[Node, Change]
    leaves: int
    choices: Sequence[dict[str, Any]] = ()
    """The rows of the table of UCB1."""
    formula: str = ""


def steps(words: Wording) -> list[TraceStep]:
    return list(_monte_carlo_steps(words) if words.trace.algorithm == "mcts" else _depth_first_steps(words))


def finished(words: Wording, node: Node) -> Change:
    """A node as a depth-first search leaves it."""
    if node.is_cut:
        return {"state": "cut"}
    note = words.window(node.narrowed(node.value)) if node.window and not node.is_leaf else ""
    change = {"state": "done", "value": words.value(node), "note": note, "sum": words.expectation(node.opened)}
    return {key: text for key, text in change.items() if text}


def _depth_first_steps(words: Wording) -> Iterator[TraceStep]:
    trace, leaves = words.trace, 0
    for root in trace.passes:
        start = f"A new pass starts, to depth {root.depth:g}." if trace.passes[1:] else "The search starts at the root."
        *earlier, last = _visit(words, root, start, leaves)
        last.changes.setdefault(root, {}).update(finished(words, root))
        yield from (*earlier, last)
        leaves += root.leaves
    verdict = f"The value is {words.result()}" + (f", and the best move is {words.best()}." if trace.line else ".")
    ending = {node: {"best": child} for node, child in pairwise([*trace.best_nodes(), None]) if node}
    yield TraceStep(trace.root, "end", f"{verdict} Leaves read: {words.leaves()}.", ending, leaves)


def _visit(words: Wording, node: Node, arrival: str, leaves: int) -> Iterator[TraceStep]:
    """The steps of a node's subtree. `leaves` were read before it."""
    if not node.children:
        text = f"{arrival} {_reading(words, node)}"
        yield TraceStep(node, "read", text, {node: finished(words, node)}, leaves + node.leaves)
        return

    aim = "is to move and wants the highest value for themselves" if words.is_negamax else AIMS[node.turn]
    text = f"{arrival} {words.side(node.turn)} {aim}."
    change: Change = {"state": "open"}
    if node.window:
        change["note"] = words.window(node.window)
        text += f" The window is {change['note']}."
    yield TraceStep(node, "enter", text, {node: change}, leaves)

    best = node.stand_pat
    if best is not None:
        leaves += 1
        narrowing, change = _improved(words, node, best)
        text = f"The depth has run out, but captures remain. {PLAYERS[node.turn]} may stand pat instead"
        yield TraceStep(node, "back", f"{text}, on the score {words.number(best)}.{narrowing}", {node: change}, leaves)
    for index, child in enumerate(node.searched):
        is_throw = node.turn == Player.CHANCE and isinstance(words.game, Dice)
        arrival = f"The die shows {child.label}." if is_throw else f"Down to {words.move(child)}."
        yield from _visit(words, child, arrival + EARLY_REASONS.get(child.tried_early_as, ""), leaves)
        leaves += child.leaves

        text, change = f"The value {words.value(child)} backs up from {words.move(child)}", {}
        text += f", negated to {words.at(node, child.value)}" if words.is_negamax else ""
        if child.odds is not None:
            best = (best or 0) + child.odds * child.value
            change = {"value": words.number(best), "sum": words.expectation(node.children[: index + 1])}
            text += f", with probability {words.number(child.odds)}. The sum"
            text += f" {'is' if child is node.children[-1] else 'so far is'} {change['sum']} = {change['value']}."
        elif best is None or node.turn * child.value > node.turn * best:
            best = child.value
            narrowing, change = _improved(words, node, child.value)
            change["best"] = child
            text += f". It is {PLAYERS[node.turn]}'s best so far.{narrowing}"
        else:
            text += f". {PLAYERS[node.turn]} keeps {words.at(node, best)}."
        yield TraceStep(node, "back", text, {child: finished(words, child), node: change}, leaves)
    if node.moves_cut:
        cut = [each for child in node.children if child.is_cut for each in child.walk()]
        changes = {each: finished(words, each) for each in (*cut, node)}
        yield TraceStep(node, "cut", words.why_cut(node), changes, leaves)


def _improved(words: Wording, node: Node, best: float) -> tuple[str, Change]:
    """The mover's best value so far becomes `best`. If that narrows the window, the sentence says so."""
    change = {"value": words.at(node, best)}
    if not node.window or node.narrowed(best) == node.window:
        return "", change
    narrowing = f"{ALPHA} rises" if node.turn == Player.MAX else f"{BETA} falls"
    return f" {narrowing} to {words.number(best)}.", change | {"note": words.window(node.narrowed(best))}


def _reading(words: Wording, node: Node) -> str:
    value = words.value(node)
    if node.is_folded:
        value += f" for {PLAYERS[node.turn]}" if words.is_negamax else ""
        return f"The search below is folded: it reads {counted(node.leaves, 'leaf', 'leaves')} and finds {value}."
    if node.stand_pat is not None:
        return f"Standing pat gives {value}, which is enough for a cut."
    if words.is_negamax:
        side = "Max is to move, so the sign stays"
        if node.turn == Player.MIN:
            side = f"Min is to move, and negamax scores for the mover, so the sign flips: {value} for Min"
        value = f"{words.number(node.value)} for Max. {side}"
    if node.moves():
        return f"The search stops here, and the evaluation function guesses {value}."
    return f"It is a leaf, worth {value}." if words.is_typed_tree else f"The game is over, and scores {value}."


def _monte_carlo_steps(words: Wording) -> Iterator[TraceStep]:
    """Replays the playouts on a new tree, with the search's own functions. Its moves are the nodes of the record."""
    trace, root = words.trace, words.trace.root
    aim = f"{words.side(root.turn)} {AIMS[root.turn]}." if root.game.moves() else "The game is over."
    yield TraceStep(root, "enter", f"The tree starts as the root alone. {aim}", {}, 0)
    tree: dict[Node, SearchNode[Node]] = {root: SearchNode(root.game)}
    lowest, highest = math.inf, -math.inf
    for number, (line, result) in enumerate(trace.playouts, start=1):
        path = root.follow(line)
        for node, child in pairwise(path):
            if child not in tree:
                tree[child] = tree[node].children[child] = SearchNode(child.game)
            elif node.turn != Player.CHANCE:
                yield _selection(words, node, child, tree[node], exploration_weight(lowest, highest), number)
        text = f"Playout {number:,} {_route(words, path, is_new=not tree[path[-1]].visits)} {words.number(result)}"
        back_up([tree[node] for node in path], result)
        lowest, highest = min(lowest, result), max(highest, result)
        changes = {}
        for node in path:
            state = tree[node]
            best = most_visited(state) if state.children and node.turn != Player.CHANCE else None
            changes[node] = _visited(words, root_value(state) if node is root else state.mean, state.visits, best)
        text += ", which is counted in each node on the way back."
        yield TraceStep(path[-1], "read", text, changes, number)

    text, changes = "", {}
    if rest := root.visits - len(trace.playouts):
        text = f"After {counted(rest, 'more playout')}, not stepped through, there have been {root.visits:,}. "
        best_line = dict(pairwise(root.follow(trace.line)))
        for node in root.walk(opens_folds=True):
            best = best_line.get(node) or max(node.opened, key=lambda child: child.visits, default=None)
            changes[node] = _visited(words, node.value, node.visits, None if node.turn == Player.CHANCE else best)
    if trace.line:
        text += f"The best move is {words.best()}. {words.why_played()} Its mean is the value"
    else:
        text += "The value is the mean of all playouts"
    yield TraceStep(root, "end", f"{text}: {words.result()}.", changes, trace.leaves)


def _visited(words: Wording, value: float, visits: int, best: Node | None) -> Change:
    return {"state": "done", "value": words.mean(value), "note": counted(visits, "visit"), "best": best}


def _route(words: Wording, path: list[Node], is_new: bool) -> str:
    """Where a playout went, up to the word before its result."""
    *above, last = path
    text = f"follows {', '.join(map(words.move, path[1:]))}." if above else "stays at the root."
    if any(node.turn == Player.CHANCE for node in above):
        text += " Chance picks its moves by their odds."
    if above and is_new:
        text += " That position is new to the tree"
        text += "." if above[-1].turn == Player.CHANCE else ": each move is tried once before UCB1 compares them."
    if not last.game.moves():
        return f"{text} It ends the game, with the score"
    if last.depth <= 0:
        return f"{text} The depth has run out, and the evaluation function guesses"
    return f"{text} Random moves from there score"


def _fixed(value: float, places: int) -> Decimal:
    return Decimal(f"{round(value * 10**places)}e-{places}") if math.isfinite(value) else Decimal(value)


def _selection(words: Wording, node: Node, taken: Node, state: SearchNode[Node], c: float, playout: int) -> TraceStep:
    """One use of UCB1. Each sum is that of the two terms as they are shown."""
    terms = {child: ucb1_terms(state, state.children[child], c) for child in node.opened}
    beaten = [child for child in terms if child is not taken and sum(terms[child]) < sum(terms[taken])]
    for digits in UCB1_DIGITS:
        places = max(digits - Decimal(float(c)).adjusted(), 0)
        shown = {child: [_fixed(term, places) for term in pair] for child, pair in terms.items()}
        if all(sum(shown[child]) < sum(shown[taken]) for child in beaten):
            break
    rows = {
        child: {"node": child, "visits": state.children[child].visits, "isTaken": child is taken}
        | {"mean": f"{mean:f}", "bonus": f"{bonus:f}", "total": f"{mean + bonus:f}"}
        for child, (mean, bonus) in shown.items()
    }
    row, bonus_formula = rows[taken], f"{words.number(c)} {TIMES} √(ln({state.visits})"
    text = f"Playout {playout:,}: {PLAYERS[node.turn]} selects {words.move(taken)}, which has the highest UCB1: "
    text += f"{row['mean']} + {bonus_formula} / {row['visits']}) = {row['mean']} + {row['bonus']} = {row['total']}."
    text += " For Min the mean changes its sign." if node.turn == Player.MIN else ""
    greedy = max(terms, key=lambda child: terms[child][0])
    if len(terms) == 1:
        text += " It is the only move."
    elif len(beaten) < len(terms) - 1:
        text += " It ties with another, and was tried first."
    elif terms[greedy][0] > terms[taken][0]:
        text += f" That is exploring: {words.move(greedy)} has done better, but this has been tried less."
    else:
        text += " That is exploiting: no move has done better."
    return TraceStep(node, "select", text, {}, playout - 1, list(rows.values()), f"mean + {bonus_formula} / visits)")
