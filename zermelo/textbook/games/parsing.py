"""Games as people type them, checked before an algorithm sees them."""

import itertools
import json
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import chess

from engine.errors import InputError
from zermelo.textbook.game import Game
from zermelo.textbook.games.chess import Chess
from zermelo.textbook.games.dice import Dice
from zermelo.textbook.games.tictactoe import EMPTY, SIDE, TicTacToe, winners
from zermelo.textbook.games.tree import Tree

GAMES = ("tictactoe", "dice", "chess")
MAX_NESTING = 100
MAX_LEAF = 1e15
"""Whole numbers are exact as floats up to here, so also for a reader of the JSON."""
MAX_DIGITS = 400
PROBABILITY_SLACK = 0.011
"""Three thirds may be typed as 0.33 each."""
QUOTED_LENGTH = 30
EXAMPLE = "[[3,12,8],[7,4,5]]"
CHANCE_EXAMPLE = '{"chance": [[0.9, 2], [0.1, 3]]}'
STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')
TYPESET = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "“": '"', "”": '"', "\ufeff": " "})


def parse_game(
    position: str | None, values: str | None, name: str | None, parse_board: Callable[[str], chess.Board]
) -> Game[Any]:
    """The game that `zermelo tree` is given by its POSITION, `--values` and `--game`."""
    if values is not None:
        if position is not None or name is not None:
            raise InputError("--values is a game in itself: give it without --game or a POSITION")
        return parse_tree(values)
    if name is None and position is None:
        raise InputError(f"nothing to search: give --values '{EXAMPLE}', --game tictactoe, or a chess POSITION")
    match parse_name("chess" if name is None else name, "game", GAMES):
        case "chess":
            return Chess(parse_board(position or ""))
        case "tictactoe":
            return TicTacToe() if position is None else parse_tictactoe(position)
    if position is not None:
        raise InputError("the dice game takes no POSITION")
    return Dice()


def parse_name(text: str, noun: str, names: tuple[str, ...]) -> str:
    """One of `names`, however it is spelt: `Alpha-Beta` is `alphabeta`."""
    if (name := re.sub(r"[\s_-]", "", text.lower())) not in names:
        raise InputError(f"there is no {noun} {text!r}; choose from {', '.join(names)}")
    return name


def parse_tree(text: str) -> Tree:
    """JSON, also as pasted from a slide, with typeset minus signs, quotes and spaces. Numbers become fractions."""
    text = re.sub(r"\s", " ", text.translate(TYPESET))
    if not text.strip():
        raise InputError(f"the tree is empty; give nested lists of numbers, such as {EXAMPLE}")
    nesting = itertools.accumulate((character in "[{") - (character in "]}") for character in STRING.sub("", text))
    if max(nesting, default=0) > MAX_NESTING:
        raise InputError(f"the tree is nested more than {MAX_NESTING} deep")
    try:
        values = json.loads(text, parse_int=_number, parse_float=_number, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        rest = text[error.pos : error.pos + QUOTED_LENGTH].strip()
        place = f"at character {error.pos + 1}, {rest!r}" if rest else "at its end"
        raise InputError(f"the tree is not valid JSON {place}: {error.msg}; a tree looks like {EXAMPLE}") from None
    if not isinstance(values, list | dict):
        raise InputError(f"the tree must be a list, such as {EXAMPLE}, not {_quote(values)}")
    return Tree(_checked(values, ""))


def has_chance(values: Any) -> bool:
    return isinstance(values, dict) or (isinstance(values, list) and any(map(has_chance, values)))


def _number(text: str) -> Fraction | float:
    """A number that is out of range stays a float, which `_checked` refuses with its place."""
    is_short = len(text) <= MAX_DIGITS and abs(int(text.lower().partition("e")[2] or 0)) <= MAX_DIGITS
    return Fraction(text) if is_short and abs(float(text)) <= MAX_LEAF else float(text)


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
    if isinstance(values, float):
        limits = f"lie between -{MAX_LEAF:g} and {MAX_LEAF:g}, and have at most {MAX_DIGITS} digits"
        raise InputError(f"{place} is {_quote(values)}, but a leaf must {limits}")
    if not isinstance(values, Fraction):
        raise InputError(f"{place} is {_quote(values)}, but a leaf must be a number")
    return values


def _checked_odds(node: dict[str, Any], place: str) -> list[Fraction]:
    pairs = node.get("chance")
    if len(node) != 1 or not isinstance(pairs, list) or not all(map(_is_outcome, pairs)):
        raise InputError(f"{place} must be a number, a list, or probabilities and outcomes as in {CHANCE_EXAMPLE}")
    total = sum(pair[0] for pair in pairs)
    if abs(total - 1) > PROBABILITY_SLACK:
        raise InputError(f"the probabilities in {place} add up to {_quote(total)}, not 1")
    return [pair[0] / total for pair in pairs]


def _is_outcome(pair: Any) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], Fraction) and 0 <= pair[0] <= 1


def _quote(value: Any) -> str:
    return f"{float(value):g}" if isinstance(value, float | Fraction) else json.dumps(value)[:QUOTED_LENGTH]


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
