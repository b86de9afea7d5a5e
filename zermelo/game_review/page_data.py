"""Games and moves as the page's scripts want them. The scripts know no chess: every position comes ready from here."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import chess
import chess.pgn
from chess.engine import PovScore

from zermelo.display.board_view import checked_square, moved_squares
from zermelo.display.chances import win_chance
from zermelo.display.notation import score_text, side_name
from zermelo.formats.pgn.comments import comments_of, starting_comments_of
from zermelo.game_review.annotation import MOVE_GLYPHS, is_ours
from zermelo.game_review.report import MoveReport, ReviewedGame
from zermelo.game_review.tactics import THEME_NAMES
from zermelo.game_review.verdicts import FAULT_PLURALS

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
    report, tree = game.report, game.game
    start = {"pieces": _placement(report.start), "check": checked_square(report.start)}
    positions = [start | _evaluation(report.start_score) | _annotations(tree)]
    for node, (board, move) in zip(tree.mainline(), report.replay(), strict=True):
        variations = _variations(board, node.parent.variations[1:])
        positions.append(judged_move(board, move, in_full=move.verdict.is_fault) | _annotations(node) | variations)
    return {
        "title": game.title,
        "occasion": game.occasion,
        "result": game.tag("Result"),
        "players": {chess.COLOR_NAMES[colour]: _player(game, colour) for colour in chess.COLORS},
        "firstPly": report.start.ply(),
        "positions": positions,
    }


def judged_move(board: chess.Board, report: MoveReport, *, in_full: bool) -> Data:
    """`board` is the position before the move. `in_full` adds the reply, and the score that the move is judged by."""
    played, *reply = _line(board, (report.move, *report.reply) if in_full else (report.move,))
    reason = report.reason
    optional = {
        "mark": report.verdict.mark,
        "advice": report.advice(board),
        "themes": reason and [THEME_NAMES[theme] for theme in reason.themes],
        "drawback": reason and not reason.missed and reason.text,  # The reason, unless it gives the better move away.
        "better": _line(board, report.better),
        "reply": reply,
        "best": in_full and _evaluation(report.before),
    }
    return played | _evaluation(report.after) | {"verdict": report.verdict} | _present(optional)


def legal_moves(board: chess.Board) -> list[Data]:
    """Each with the squares where its piece may be put down. A king also castles by going to its rook."""
    moves = []
    for move in sorted(board.legal_moves, key=board.is_castling):
        targets = [moved_squares(board, move)[1]]
        if board.is_castling(move):
            rooks = board.clean_castling_rights() & board.occupied_co[board.turn]
            targets.append((chess.msb if board.is_kingside_castling(move) else chess.lsb)(rooks))
        promotion = move.promotion and chess.Piece(move.promotion, board.turn).symbol()
        moves.append({"uci": move.uci(), "from": move.from_square, "targets": targets, "promotion": promotion})
    return moves


def _player(game: ReviewedGame, colour: chess.Color) -> Data:
    return {
        "name": game.player(colour),
        "rating": game.tag(f"{side_name(colour)}Elo"),
        "accuracy": game.report.accuracy(colour),
        "faults": {verdict: game.report.count(colour, verdict) for verdict in FAULT_PLURALS},
    }


def _evaluation(score: PovScore) -> Data:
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


def _line(board: chess.Board, moves: Iterable[chess.Move]) -> list[Data]:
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
