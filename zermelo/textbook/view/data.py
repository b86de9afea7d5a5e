"""A search as JSON."""

import math
from typing import Any

from zermelo.textbook.exact import rounded
from zermelo.textbook.view.record import Node, Trace
from zermelo.textbook.view.words import PLAYERS, Wording

BOUNDS = {"": "exact", "≤": "upper", "≥": "lower"}


def to_json(trace: Trace) -> dict[str, Any]:
    """An object for `json.dumps`. Values are from Max's side, and an infinite one is None."""
    return {
        "algorithm": trace.algorithm,
        **_findings(trace.root),
        "leaves": trace.leaves,
        "nodes": trace.nodes,
        "minimax_leaves": trace.minimax.leaves if trace.minimax.is_exact else None,
        "passes": [{**_findings(root), "leaves": root.leaves} for root in trace.passes],
        "tree": _node(trace.root, Wording(trace)),
    }


def _findings(root: Node) -> dict[str, Any]:
    line = [_move(move) for move in root.line]
    return {
        "depth": _number(root.depth),
        "value": _number(root.value),
        "best": line[0] if line else None,
        "line": line,
        "line_names": root.line_names,
    }


def _node(node: Node, words: Wording) -> dict[str, Any]:
    data: dict[str, Any] = {"move": _move(node.move), "name": node.label, "turn": PLAYERS[node.turn].lower()}
    if node.is_cut:
        data["cut"] = node.stands_for
    else:
        data |= {"value": _number(node.value), "bound": BOUNDS[node.bound], "leaves": node.leaves}
    if node.window:
        data["alpha"], data["beta"] = map(_number, node.window)
    optional = {
        "probability": _number(node.odds),
        "stand_pat": _number(node.stand_pat),
        "visits": node.visits or None,
        "folded": node.is_folded or None,
        "why_cut": words.why_cut(node) if node.children and node.moves_cut else None,
    }
    data |= {key: value for key, value in optional.items() if value is not None}
    return data | {"children": [_node(child, words) for child in node.children]}


def _move(move: Any) -> int | str | None:
    return move if move is None or isinstance(move, int) else str(move)


def _number(value: float | None) -> float | None:
    if value is None or math.isinf(value):
        return None
    return int(value) if value == int(value) else rounded(value)
