"""A move's comments as a list, which python-chess 2 has and 1.11 lacks. Use these, not `node.comments`."""

from collections.abc import Iterable
from typing import Any

import chess
import chess.pgn
from chess.engine import PovScore

CHESS_2 = not chess.__version__.startswith("1.")
# python-chess 1.11 has one string for all of a move's comments. This separates them: no text that we read has it,
# and python-chess does not take it for a space when it edits a `[%clk]` or an `[%eval]` beside it.
_SEPARATOR = "\0"


def comments_of(node: chess.pgn.GameNode) -> list[str]:
    """A copy."""
    return _unpacked(getattr(node, "comments" if CHESS_2 else "comment"))


def starting_comments_of(node: chess.pgn.GameNode) -> list[str]:
    """Those that stand before the first move of a variation."""
    return _unpacked(getattr(node, "starting_comments" if CHESS_2 else "starting_comment", ""))


def comments_after(variation: chess.pgn.GameNode) -> list[str]:
    """Which of the replaced move's comments stood after the variation that begins here. python-chess forgets that."""
    comments: list[str] = vars(variation).setdefault("comments_after", [])
    return comments


def set_comments(node: chess.pgn.GameNode, comments: Iterable[str]) -> None:
    setattr(node, "comments" if CHESS_2 else "comment", packed(comments))


def add_comment(node: chess.pgn.GameNode, comment: str) -> None:
    set_comments(node, [*comments_of(node), comment])


def packed(comments: Iterable[str]) -> Any:
    """Comments as python-chess holds them, such as for `add_variation(move, starting_comment=...)`."""
    texts = [comment.replace(_SEPARATOR, "") for comment in comments]
    return texts if CHESS_2 else _SEPARATOR.join(texts)


def _unpacked(held: str | list[str]) -> list[str]:
    return [comment for comment in (held.split(_SEPARATOR) if isinstance(held, str) else held) if comment]


def copy_game(game: chess.pgn.Game) -> chess.pgn.Game:
    """A copy in which each comment keeps its place. `copy.deepcopy` would recurse once for each move."""
    copy = chess.pgn.Game(game.headers)
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(game, copy)]
    while pairs:
        old, new = pairs.pop()
        set_comments(new, comments_of(old))
        comments_after(new).extend(comments_after(old))
        for child in old.variations:
            before = packed(starting_comments_of(child))
            pairs.append((child, new.add_variation(child.move, starting_comment=before, nags=child.nags)))
    return copy


def eval_comment(score: PovScore, depth: int | None = None) -> str:
    """`[%eval 0.25]` or `[%eval #-3,12]`. `node.set_eval` walks back to the root, which makes a long game quadratic."""
    white = score.white()
    value = f"{white.score(mate_score=0) / 100:.2f}" if white.mate() is None else f"#{white.mate()}"
    return f"[%eval {value}]" if depth is None else f"[%eval {value},{depth}]"
