"""A search drawn as an indented tree of text."""

import textwrap
from collections.abc import Iterator

from rich.text import Text

from zermelo.textbook.game import Player
from zermelo.textbook.view.record import Node, Trace, name_line, plies_that_fit
from zermelo.textbook.view.words import ALPHA, BETA, PLAYERS, TIMES, Wording, final_window, plural

ROWS = 70
"""The tree is folded to the plies that fit in this many rows. The best line stays open."""
PROSE_WIDTH = 79
NAME_WIDTH = 13
CHILDREN_SHOWN = 60
SIBLINGS_SHOWN = 4
"""Below the fold, the best line is shown with this many of the other moves."""
STYLES = {Player.MAX: "dark_orange3", Player.MIN: "dodger_blue2", Player.CHANCE: "medium_purple"}
MARKS = {Player.MAX: "▲", Player.MIN: "▼", Player.CHANCE: "●"}
PLAIN_TEXT = str.maketrans(
    {"▲": "^", "▼": "v", "●": "o", "├": "|", "└": "`", "─": "-", "│": "|", "≥": ">=", "≤": "<=", "∞": "inf", "→": "->"}
    | {ALPHA: "alpha", BETA: "beta", TIMES: "x", "≈": "~", "★": "*"}
)


def to_text(trace: Trace, plies: int | None = None) -> str:
    """The tree and a summary. `plies` says how much of the tree to unfold; by default, about a screenful."""
    return "\n".join(row.plain for row in rows(trace, plies))


def rows(trace: Trace, plies: int | None = None, has_unicode: bool = True) -> Iterator[Text]:
    """The same in colour, or else in ASCII."""
    for row in _rows(trace, plies):
        yield row if has_unicode else Text(row.plain.translate(PLAIN_TEXT))


def _rows(trace: Trace, plies: int | None) -> Iterator[Text]:
    if plies is None:
        plies = plies_that_fit([trace.root], ROWS, lambda node: node.children)
    words = Wording(trace)
    yield Text(words.title(), "bold")
    yield from map(Text, textwrap.wrap(" ".join(words.rules()), PROSE_WIDTH))
    if not words.is_typed_tree and type(words.game).__str__ is not object.__str__:
        yield from (Text(row) for row in ("", *str(words.game).splitlines()))
    yield Text()
    yield from _Drawing(words, plies).rows(trace.root, 0, "", "")
    yield Text()
    if len(trace.passes) > 1:
        for root, depth, value, line in trace.passes:
            found = f"{words.number(value)} after {' '.join(name_line(root.game, line))}"
            yield _fact(f"Depth {depth:g}", f"{found} ({plural(root.leaves, 'leaf', 'leaves')})")
    yield _fact("Value", f"{words.result()} for {words.side(Player.MAX)}")
    yield _fact("Best move", words.best())
    if trace.playouts and trace.line:
        yield from (_fact("", row) for row in textwrap.wrap(words.why_played(), PROSE_WIDTH - NAME_WIDTH))
    if len(trace.line) > 1:
        yield _fact("Best line", " ".join(words.line()))
    yield _fact("Leaves read", words.leaves())
    yield _fact("Nodes", f"{trace.nodes:,}")


def _fact(name: str, text: str) -> Text:
    return Text.assemble((f"{name:<{NAME_WIDTH}}", "bold"), text)


class _Drawing:
    def __init__(self, words: Wording, plies: int) -> None:
        self._words = words
        self._plies = plies
        self._best_line = set(words.trace.best_nodes())

    def rows(self, node: Node, ply: int, branch: str, trunk: str) -> Iterator[Text]:
        is_open = ply < self._plies or (node in self._best_line and self._plies > 0)
        yield Text.assemble((branch, "dim"), self._describe(node, is_open))
        if not is_open:
            return
        limit = CHILDREN_SHOWN if ply < self._plies else SIBLINGS_SHOWN
        shown = [child for index, child in enumerate(node.children) if index < limit or child in self._best_line]
        hidden = sum(child.stands_for for child in node.children) - sum(child.stands_for for child in shown)
        first_cut = next((child for child in shown if child.is_cut and not node.is_cut), None)
        for child in shown:
            if child is first_cut:
                yield Text.assemble((f"{trunk}│  ", "dim"), (self._words.why_cut(node), "red"))
            is_last = child is shown[-1] and not hidden
            branch, below = ("└─ ", "   ") if is_last else ("├─ ", "│  ")
            yield from self.rows(child, ply + 1, trunk + branch, trunk + below)
        if hidden:
            yield Text(f"{trunk}└─ {plural(hidden, 'other move')}, not shown", "dim")

    def _describe(self, node: Node, is_open: bool) -> Text:
        words = self._words
        parts = [Text(f"{node.label}:")] if node.label else []
        if node.is_cut:
            return Text(" ".join(filter(None, (f"{node.label}:", words.value(node), "(cut)"))), "dim")
        if not node.is_leaf:
            parts.append(Text(f"{MARKS[node.turn]} {PLAYERS[node.turn]}", STYLES[node.turn]))
        parts.append(Text(words.value(node), "bold"))
        if expectation := words.expectation(node.opened):
            parts.append(Text(f"= {expectation}"))
        if node in self._best_line and node.label:
            parts.append(Text("★", "green"))
        if notes := list(self._notes(node, is_open)):
            parts.append(Text(" " + ", ".join(notes), "dim"))
        return Text(" ").join(parts)

    def _notes(self, node: Node, is_open: bool) -> Iterator[str]:
        words = self._words
        if node.window and not node.is_leaf:
            after = final_window(node)
            yield words.window(node.window) + (f" → {words.window(after)}" if after != node.window else "")
        if node.is_past_horizon:
            yield "past the horizon"
        yield from words.tags(node)
        if node.visits:
            yield plural(node.visits, "visit")
        elif node.is_folded or (node.children and not is_open):
            yield f"{plural(node.leaves, 'leaf', 'leaves')} folded"
