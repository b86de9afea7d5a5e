"""What further search has found out about one move, beyond its score. Lines begin in the position before the move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import chess

Line = tuple[chess.Move, ...]


@dataclass(frozen=True)
class Reason:
    """Why a move was a fault. Its line begins with the better move if `missed`, or else with the fault."""

    text: str
    line: Line
    themes: tuple[str, ...] = ()
    missed: bool = False


@dataclass(frozen=True)
class Finding:
    reason: Reason | None = None
    solution: Line = ()  # of a fault, if only one move was good: the better line, as far as its point
    is_only_move: bool = False

    def as_json(self) -> dict[str, Any]:
        reason = self.reason and {
            "text": self.reason.text,
            "line": line_text(self.reason.line),
            "themes": list(self.reason.themes),
            "missed": self.reason.missed,
        }
        return {"reason": reason, "solution": line_text(self.solution), "only_move": self.is_only_move}

    @classmethod
    def from_json(cls, data: Any, board: chess.Board) -> "Finding":
        reason = None
        if told := data["reason"]:
            themes = tuple(map(str, told["themes"]))
            reason = Reason(str(told["text"]), read_line(board, told["line"]), themes, bool(told["missed"]))
        return cls(reason, read_line(board, data["solution"]), bool(data["only_move"]))


def line_text(moves: Sequence[chess.Move]) -> str:
    return " ".join(map(str, moves))


def read_line(board: chess.Board, text: object) -> Line:
    """Raises ValueError unless the moves are legal."""
    return tuple(map(board.copy(stack=False).push_uci, str(text).split()))
