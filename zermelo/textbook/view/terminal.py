"""A search drawn as an indented tree of text."""

import textwrap
from collections.abc import Iterator

from rich.text import Text

from zermelo.textbook.game import Player
from zermelo.textbook.view.record import Node, Trace, plies_that_fit
from zermelo.textbook.view.words import ALPHA, BETA, PLAYERS, TIMES, Wording
from zermelo.words import counted

ROWS = 70
"""The tree is folded to the plies that fit in this many rows. The best line stays open."""
PROSE_WIDTH = 79
NAME_WIDTH = 13
CHILDREN_SHOWN = 60
SIBLINGS_SHOWN = 4
"""Below the fold, the best line is shown with this many of the other moves."""
STYLES = {Player.MAX: "dark_orange3", Player.MIN: "dodger_blue2", Player.CHANCE: "medium_purple"}
MARKS = {Player.MAX: "▲", Player.MIN: "▼", Player.CHANCE: "●"}
TO_ASCII = str.maketrans(
    {"▲": "^", "▼": "v", "●": "o", "├": "|", "└": "`", "─": "-", "│": "|", "≥": ">=", "≤": "<=", "∞": "inf", "→": "->"}
    | {ALPHA: "alpha", BETA: "beta", TIMES: "x", "≈": "~", "★": "*"}
)


def to_text(trace: Trace, plies: int | None = None) -> str:
    """The tree and a summary. `plies` says how much of the tree to unfold; by default, about a screenful."""
    return "\n".join(row.plain for row in rows(trace, plies))


def rows(trace: Trace, plies: int | None = None) -> Iterator[Text]:
    """The same in colour."""
    if plies is None:
        plies = plies_that_fit([trace.root], ROWS, lambda node: node.children)
    words = Wording(trace)
    yield Text(words.title(), "bold")
    yield from map(Text, textwrap.wrap(" ".join(words.rules()), PROSE_WIDTH))
    if not words.is_typed_tree and type(words.game).__str__ is not object.__str__:
        yield from (Text(row) for row in ("", *str(words.game).splitlines()))
    yield Text()
    yield from _tree(words, plies)
    yield Text()
    if len(trace.passes) > 1:
        for root in trace.passes:
            found = f"{words.number(root.value)} after {' '.join(root.line_names)}"
            yield _fact(f"Depth {root.depth:g}", f"{found} ({counted(root.leaves, 'leaf', 'leaves')})")
    yield _fact("Value", f"{words.result()} for {words.side(Player.MAX)}")
    yield _fact("Best move", words.best())
    if trace.playouts and trace.line:
        yield from (_fact("", row) for row in textwrap.wrap(words.why_played(), PROSE_WIDTH - NAME_WIDTH))
    if len(trace.line) > 1:
        yield _fact("Best line", " ".join(trace.root.line_names))
    yield _fact("Leaves read", words.leaves())
    yield _fact("Nodes", f"{trace.nodes:,}")


def _fact(name: str, text: str) -> Text:
    return Text.assemble((f"{name:<{NAME_WIDTH}}", "bold"), text)


def _tree(words: Wording, plies: int) -> Iterator[Text]:
    best_line = set(words.trace.best_nodes())

    def subtree(node: Node, branch: str, trunk: str) -> Iterator[Text]:
        is_open = node.ply < plies or (node in best_line and plies > 0)
        yield Text.assemble((branch, "dim"), _describe(words, node, is_open, node in best_line))
        if not is_open:
            return
        limit = CHILDREN_SHOWN if node.ply < plies else SIBLINGS_SHOWN
        shown = [child for index, child in enumerate(node.children) if index < limit or child in best_line]
        hidden = sum(child.stands_for for child in node.children) - sum(child.stands_for for child in shown)
        first_cut = next((child for child in shown if child.is_cut and not node.is_cut), None)
        for child in shown:
            if child is first_cut:
                yield Text.assemble((f"{trunk}│  ", "dim"), (words.why_cut(node), "red"))
            branch, below = ("└─ ", "   ") if child is shown[-1] and not hidden else ("├─ ", "│  ")
            yield from subtree(child, trunk + branch, trunk + below)
        if hidden:
            yield Text(f"{trunk}└─ {counted(hidden, 'other move')}, not shown", "dim")

    return subtree(words.trace.root, "", "")


def _describe(words: Wording, node: Node, is_open: bool, is_best: bool) -> Text:
    if node.is_cut:
        return Text(" ".join(filter(None, (f"{node.label}:", words.value(node), "(cut)"))), "dim")
    expectation, notes = words.expectation(node.opened), ", ".join(_notes(words, node, is_open))
    return Text.assemble(
        node.label and f"{node.label}: ",
        "" if node.is_leaf else (f"{MARKS[node.turn]} {PLAYERS[node.turn]} ", STYLES[node.turn]),
        (words.value(node), "bold"),
        expectation and f" = {expectation}",
        (" ★", "green") if is_best and node.label else "",
        (notes and f"  {notes}", "dim"),
    )


def _notes(words: Wording, node: Node, is_open: bool) -> Iterator[str]:
    if node.window and not node.is_leaf:
        after = node.narrowed(node.value)
        yield words.window(node.window) + (f" → {words.window(after)}" if after != node.window else "")
    if node.depth < 0:
        yield "past the horizon"
    yield from words.tags(node)
    if node.visits:
        yield counted(node.visits, "visit")
    elif node.is_folded or (node.children and not is_open):
        yield f"{counted(node.leaves, 'leaf', 'leaves')} folded"
