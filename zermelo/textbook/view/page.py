"""A search as one self-contained HTML page to step through."""

import base64
import gzip
import json
import sys
from typing import Any

import chess
import chess.svg
import jinja2

from engine.errors import InputError
from zermelo.textbook.game import Player
from zermelo.textbook.games.chess import Chess
from zermelo.textbook.games.tictactoe import TicTacToe
from zermelo.textbook.games.tree import Tree
from zermelo.textbook.view.record import KEPT_NODES, Node, Trace, unwrap
from zermelo.textbook.view.steps import finished, steps
from zermelo.textbook.view.words import PLAYERS, Wording
from zermelo.words import counted

COMPACT: dict[str, Any] = {"separators": (",", ":")}


def to_html(trace: Trace) -> str:
    """Raises `ValueError` if the root has too many children to draw."""
    words = Wording(trace)
    grows = trace.algorithm == "mcts"
    if (unfolded := sum(not node.is_cut for root in trace.passes for node in root.walk())) > KEPT_NODES:
        raise InputError(
            f"folded to one ply, the tree still has {unfolded:,} nodes, and the page can draw {KEPT_NODES:,}: "
            "give the root fewer moves, or use the text or JSON form"
        )
    # Playouts pass through folds, so their page has none to open.
    nodes = [node for root in trace.passes for node in root.walk(opens_folds=grows)]
    ids = {node: index for index, node in enumerate(nodes)}
    rows: list[list[dict[str, Any]]] = []
    row_ids: dict[Node, int] = {}

    def fold(parent: Node) -> dict[str, int]:
        """Where `rows` has the children of a folded node, as the search left them."""
        if not parent.opened:
            return {}
        first = parent.opened[0]  # Stands for its row, which transpositions share.
        if first not in row_ids:
            rows.append(
                [_node(child, words) | fold(child) | {"end": finished(words, child)} for child in parent.opened]
            )
            row_ids[first] = len(rows) - 1
        return {"fold": row_ids[first]}

    def links(node: Node) -> dict[str, Any]:
        return {"children": [], **fold(node)} if node.below and not grows else {"children": node.opened}

    search = {
        "nodes": [_node(node, words) | links(node) for node in nodes],
        "steps": [step._asdict() | {"changes": list(step.changes.items())} for step in steps(words)],
        "sides": {PLAYERS[player].lower(): words.side(player) for player in Player},
        "line": trace.root.line_names,
        "grows": grows,
        "isFolded": not grows and any(node.is_folded for node in nodes),
    }
    environment = jinja2.Environment(loader=jinja2.PackageLoader("zermelo.textbook.view"), autoescape=True)
    # In the JSON, a reference to a node is its index.
    environment.policies["json.dumps_kwargs"] = COMPACT | {"default": ids.__getitem__}
    return environment.get_template("page.html").render(
        words=words,
        search=search,
        minimax_leaves=min(trace.minimax.leaves, sys.float_info.max),
        folds=base64.b64encode(gzip.compress(json.dumps(rows, **COMPACT).encode(), 6, mtime=0)).decode(),
        turns={PLAYERS[node.turn].lower() for node in nodes if not node.is_leaf},
        has_window=trace.algorithm == "alphabeta",
        pieces=chess.svg.PIECES if isinstance(words.game, Chess) else {},
    )


def _node(node: Node, words: Wording) -> dict[str, Any]:
    is_leaf = node.is_leaf and not (node.visits and node.game.moves())
    data = {
        "label": node.label,
        "turn": PLAYERS[node.turn].lower(),
        "isLeaf": is_leaf,
        "isOver": not node.is_cut and not node.game.moves(),
        "isPastHorizon": node.depth < 0,
        "window": is_leaf and node.window and words.window(node.window),
        "tag": _tag(node, words),
        "given": words.is_typed_tree and is_leaf and words.number(node.value),
        "notRecorded": node.is_folded and not node.below and counted(node.nodes - 1, "position"),
        "whyCut": node.moves_cut and words.why_cut(node),
        "picture": node.stands_for == 1 and _picture(node),
    }
    return {key: value for key, value in data.items() if value or key == "label"}


def _tag(node: Node, words: Wording) -> str:
    """The one fact most worth a line under the node."""
    if tags := words.tags(node):
        return tags[0]
    if words.is_negamax and node.is_leaf and node.turn == Player.MIN and node.value:
        return f"Max: {words.number(node.value)}"
    return counted(node.leaves, "leaf", "leaves") if node.is_folded and not node.visits else ""


def _picture(node: Node) -> dict[str, Any] | None:
    game = unwrap(node.game)
    if isinstance(game, Chess):
        moved = [node.move.from_square, node.move.to_square] if node.move else []
        cells = "".join(str(game.board).split())
        return {"kind": "chess", "cells": cells, "marked": [chess.square_mirror(square) for square in moved]}
    if isinstance(game, TicTacToe):
        return {"kind": "tictactoe", "cells": game.cells, "marked": [] if node.move is None else [node.move]}
    if isinstance(game, Tree) or type(game).__str__ is object.__str__:
        return None
    return {"rows": str(game).splitlines()}
