"""Trees and tic-tac-toe positions as people type them, checked before an algorithm sees them."""

import itertools
import json
import math
import re
from typing import Any

from engine.errors import InputError
from zermelo.textbook.games.tictactoe import EMPTY, SIDE, TicTacToe, winners
from zermelo.textbook.games.tree import Tree

MAX_NESTING = 100
MAX_LEAF = 1e15
"""Whole numbers are exact as floats up to here, in Python and in the page."""
PROBABILITY_SLACK = 0.011
"""Three thirds may be typed as 0.33 each."""
QUOTED_LENGTH = 30
EXAMPLE = "[[3,12,8],[7,4,5]]"
CHANCE_EXAMPLE = '{"chance": [[0.9, 2], [0.1, 3]]}'
STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')
TYPESET = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "“": '"', "”": '"', "\ufeff": " "})


def parse_tree(text: str) -> Tree:
    """JSON, also as pasted from a slide, with typeset minus signs, quotes and spaces."""
    text = re.sub(r"\s", " ", text.translate(TYPESET))
    if not text.strip():
        raise InputError(f"the tree is empty; give nested lists of numbers, such as {EXAMPLE}")
    nesting = itertools.accumulate((character in "[{") - (character in "]}") for character in STRING.sub("", text))
    if max(nesting, default=0) > MAX_NESTING:
        raise InputError(f"the tree is nested more than {MAX_NESTING} deep")
    try:
        values = json.loads(text, parse_int=float, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + QUOTED_LENGTH].strip()
        place = f"at character {error.pos + 1}, {rest!r}" if rest else "at its end"
        raise InputError(f"the tree is not valid JSON {place}: {error.msg}; a tree looks like {EXAMPLE}") from None
    if not isinstance(values, list | dict):
        raise InputError(f"the tree must be a list, such as {EXAMPLE}, not {_quote(values)}")
    return Tree(_checked(values, ""))


def has_chance(values: Any) -> bool:
    return isinstance(values, dict) or (isinstance(values, list) and any(map(has_chance, values)))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"the tree repeats a key within one pair of braces; a chance node is {CHANCE_EXAMPLE}")
    return dict(pairs)


def _checked(values: Any, path: str) -> Any:
    place = f"item {path} of the tree" if path else "the tree"
    if isinstance(values, dict):
        odds = _checked_odds(values, place)
        outcomes = [_checked(pair[1], f"{path}[{index}]") for index, pair in enumerate(values["chance"])]
        return {"chance": list(zip(odds, outcomes, strict=True))}
    if isinstance(values, list):
        if not values:
            raise InputError(f"{place} is an empty list; every list needs at least one number or list in it")
        return [_checked(child, f"{path}[{index}]") for index, child in enumerate(values)]
    if not isinstance(values, float):
        raise InputError(f"{place} is {_quote(values)}, but a leaf must be a number")
    if math.isnan(values) or abs(values) > MAX_LEAF:
        raise InputError(f"{place} is {_quote(values)}, but a leaf must lie between -{MAX_LEAF:g} and {MAX_LEAF:g}")
    return values


def _checked_odds(node: dict[str, Any], place: str) -> list[float]:
    pairs = node.get("chance")
    if len(node) != 1 or not isinstance(pairs, list) or not all(map(_is_outcome, pairs)):
        raise InputError(f"{place} must be a number, a list, or probabilities and outcomes as in {CHANCE_EXAMPLE}")
    total = math.fsum(pair[0] for pair in pairs)
    if abs(total - 1) > PROBABILITY_SLACK:
        raise InputError(f"the probabilities in {place} add up to {total:g}, not 1")
    return [pair[0] / total for pair in pairs]


def _is_outcome(pair: Any) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], float) and 0 <= pair[0] <= 1


def _quote(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)[:QUOTED_LENGTH]


def parse_tictactoe(text: str) -> TicTacToe:
    """Nine cells, row by row, as in `X.. .O. ...`. Max is the player to move."""
    cells = re.sub(r"[\s/|,]", "", text.upper()).replace("_", EMPTY).replace("-", EMPTY)
    if len(cells) != SIDE * SIDE or set(cells) - {"X", "O", EMPTY}:
        raise InputError(f"a tic-tac-toe position is nine of X, O and '.', such as X../.O./..., not {_quote(text)}")
    crosses, noughts = cells.count("X"), cells.count("O")
    if crosses - noughts not in (0, 1):
        raise InputError(f"X starts and the players take turns, so {crosses} X and {noughts} O cannot arise")
    mark = TicTacToe(cells).mark
    if mark in winners(cells):
        raise InputError(f"this position cannot arise: play went on after {mark} had won")
    return TicTacToe(cells, max_mark=mark)
