"""Games and moves as the page's scripts want them. The scripts know no chess: every position comes ready from here."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import chess
import chess.pgn
from chess.engine import PovScore

from zermelo.display.board_view import checked_square, moved_squares
from zermelo.display.chances import win_chance
from zermelo.display.notation import score_text
from zermelo.formats.pgn.comments import comments_of, starting_comments_of
from zermelo.game_review.annotation import MOVE_GLYPHS, is_ours
from zermelo.game_review.openings import opening_of
from zermelo.game_review.peers import Peers
from zermelo.game_review.report import MoveReport, ReviewedGame, known_tag
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.game_review.verdicts import FAULT_PLURALS
from zermelo.words import side_name

Data = dict[str, Any]

# The numeric annotation glyphs that have a sign in print. Any other is shown by its number.
GLYPHS = {
    1: ("!", "good move"), 2: ("?", "mistake"), 3: ("!!", "brilliant move"), 4: ("??", "blunder"),
    5: ("!?", "interesting move"), 6: ("?!", "dubious move"), 7: ("□", "only move"), 8: ("□", "only move"),
    10: ("=", "equal"), 11: ("=", "equal"), 12: ("=", "equal"), 13: ("∞", "unclear"),
    14: ("+=", "White is slightly better"), 15: ("=+", "Black is slightly better"),
    16: ("±", "White is better"), 17: ("∓", "Black is better"),
    18: ("+-", "White is winning"), 19: ("-+", "Black is winning"),
    20: ("+-", "White is winning"), 21: ("-+", "Black is winning"),
    **dict.fromkeys((22, 23), ("⊙", "zugzwang")), **dict.fromkeys((32, 33), ("⟳", "lead in development")),
    **dict.fromkeys((36, 37), ("↑", "initiative")), **dict.fromkeys((40, 41), ("→", "attack")),
    **dict.fromkeys((44, 45), ("=/∞", "compensation")), **dict.fromkeys((132, 133), ("⇆", "counterplay")),
    **dict.fromkeys((136, 137, 138, 139), ("⊕", "time trouble")),
    140: ("∆", "with the idea"), 142: ("⌓", "better is"), 146: ("N", "novelty"),
}  # fmt: skip
_EMBEDDED_COMMAND = re.compile(r"\[%\w[^\[\]]*\]")


def game_data(game: ReviewedGame) -> Data:
    """`game.game` may have more variations than were reviewed, and moves after the game's last."""
    report = game.report
    data = tree_data(game.game, len(report.moves))
    start, *positions = data["positions"]
    start |= evaluation(report.start_score)
    for ply, (position, (board, move)) in enumerate(zip(positions, report.replay(), strict=True)):
        position |= judged_move(board, move, game.peers.get(ply), in_full=move.verdict.is_fault)
    for colour in chess.COLORS:
        faults = {verdict: report.count(colour, verdict) for verdict in FAULT_PLURALS}
        data["players"][chess.COLOR_NAMES[colour]] |= {"accuracy": report.accuracy(colour), "faults": faults}
        own = [ply for ply, move in enumerate(report.moves) if move.colour == colour and move.verdict.is_fault]
        if own:
            positions[max(own, key=lambda ply: report.moves[ply].loss)]["isWorst"] = True
    return data | {"isReviewed": True}


def tree_data(tree: chess.pgn.Game, plies: int | None = None) -> Data:
    """A game without verdicts. What follows the first `plies` moves of its main line counts as variations."""
    board, tags = tree.board(), tree.headers
    nodes = list(islice(tree.mainline(), plies))
    data = {
        "fen": board.fen(),
        "chess960": board.chess960,
        "firstPly": board.ply(),
        "players": {chess.COLOR_NAMES[colour]: _player(tags, colour) for colour in chess.COLORS},
        "result": known_tag(tags, "Result"),
        "opening": str(opening_of(board, [node.move for node in nodes]) or ""),
        "occasion": list(filter(None, (known_tag(tags, "Event"), known_tag(tags, "Site"), known_date(tags)))),
    }
    positions = [{"pieces": _placement(board), "check": checked_square(board)} | _annotations(tree)]
    for node in nodes:
        variations = _variations(board, node.parent.variations[1:])
        positions.append(_play(board, node.move) | _annotations(node) | variations)
    if further := _variations(board, (nodes[-1] if nodes else tree).variations):
        positions[-1]["continuations"] = further["variations"]
    return data | {"positions": positions}


def judged_move(board: chess.Board, report: MoveReport, peers: Peers | None, *, in_full: bool) -> Data:
    """`board` is the position before the move. `in_full` adds the reply, and the score that the move is judged by."""
    played, *reply = line_data(board, (report.move, *report.reply) if in_full else (report.move,))
    reason = report.reason
    optional = {
        "mark": report.verdict.mark or ("!" if report.is_only_move else ""),
        "isOnly": report.is_only_move,
        "isBook": report.is_book,
        "advice": report.advice(board),
        "themes": reason and [THEME_NAMES[theme] for theme in reason.themes],
        # A line about what the move allows begins with the move itself, which the board already shows.
        "reason": reason and {"isInstead": reason.missed, "line": line_data(board, reason.line)[not reason.missed :]},
        "peers": peers and peers.sentence(played["san"], board.san(report.better[0])),
        "better": line_data(board, report.better),
        "reply": reply,
        "best": in_full and evaluation(report.before),
    }
    return played | evaluation(report.after) | {"verdict": report.verdict} | _present(optional)


def known_date(tags: chess.pgn.Headers) -> str:
    return known_tag(tags, "Date") or known_tag(tags, "UTCDate")


def _player(tags: chess.pgn.Headers, colour: chess.Color) -> Data:
    side = side_name(colour)
    return {"name": known_tag(tags, side) or side, "rating": known_tag(tags, f"{side}Elo")}


def evaluation(score: PovScore) -> Data:
    """From White's side, and only to be shown."""
    white = score.white()
    return {"score": score_text(white), "whiteChance": win_chance(white)}


def _placement(board: chess.Board, squares: chess.Bitboard = chess.BB_ALL) -> dict[chess.Square, str]:
    return {square: str(board.piece_at(square) or "") for square in chess.SquareSet(squares)}


def _play(board: chess.Board, move: chess.Move) -> Data:
    """Makes the move. Of the new position, it gives only the squares that changed."""
    squares, (black, white) = moved_squares(board, move), board.occupied_co
    san = board.san_and_push(move)
    changed = (white ^ board.occupied_co[chess.WHITE]) | (black ^ board.occupied_co[chess.BLACK])
    changed |= chess.SquareSet((*squares, move.to_square)).mask  # In Chess960, king and rook may only swap.
    data = {"san": san, "uci": move.uci(), "squares": squares, "pieces": _placement(board, changed)}
    return data | ({"check": checked_square(board)} if board.is_check() else {})


def line_data(board: chess.Board, moves: Iterable[chess.Move]) -> list[Data]:
    board = board.copy(stack=False)
    return [_play(board, move) for move in moves]


def _variations(board: chess.Board, firsts: Sequence[chess.pgn.ChildNode]) -> Data:
    """The file's alternatives to one move, with their own."""
    lines = []
    for first in firsts:
        line, ahead = [], board.copy(stack=False)
        for node in (first, *first.mainline()):
            nested = {} if node is first else _variations(ahead, node.parent.variations[1:])
            line.append(_play(ahead, node.move) | _annotations(node) | nested)
        lines.append(line)
    return _present({"variations": lines})


def _annotations(node: chess.pgn.GameNode) -> Data:
    """What people wrote on a move, without clocks, scores and earlier reviews."""
    comments = comments_of(node)
    nags = node.nags - MOVE_GLYPHS if any(map(is_ours, comments)) else node.nags
    glyphs = [GLYPHS.get(nag, (f"${nag}", "")) for nag in sorted(nags) if nag]
    return _present({"preface": _words(starting_comments_of(node)), "comment": _words(comments), "glyphs": glyphs})


def _words(comments: Iterable[str]) -> str:
    written = " ".join(comment for comment in comments if not is_ours(comment))
    return " ".join(_EMBEDDED_COMMAND.sub("", written).split())


def _present(data: Data) -> Data:
    return {key: value for key, value in data.items() if value}
