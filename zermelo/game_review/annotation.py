"""A review written into its game as PGN annotations, beside those that the game already has."""

import chess
import chess.pgn

from engine import __version__
from zermelo.formats.pgn import game_text
from zermelo.formats.pgn.comments import add_comment, comments_of, copy_game, eval_comment, set_comments
from zermelo.game_review.report import MoveReport, ReviewedGame
from zermelo.game_review.verdicts import Verdict
from zermelo.words import side_name

SIGNATURE = "Zermelo: "
FAULT_GLYPHS = {
    Verdict.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
    Verdict.MISTAKE: chess.pgn.NAG_MISTAKE,
    Verdict.BLUNDER: chess.pgn.NAG_BLUNDER,
}
# From "!" to "?!". A move has at most one of them.
MOVE_GLYPHS = frozenset(range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1))


def is_ours(comment: str) -> bool:
    return comment.startswith(SIGNATURE)


def annotated_pgn(reviewed: ReviewedGame) -> str:
    """The game with scores, verdicts and better lines. The verdicts of an earlier review are replaced, not repeated."""
    game, report, opening = copy_game(reviewed.game), reviewed.report, reviewed.opening
    game.headers.setdefault("Annotator", f"Zermelo {__version__}")
    if opening:
        for name, value in (("ECO", opening.eco), ("Opening", opening.name)):
            if game.headers.get(name, "?") == "?":
                game.headers[name] = value
    for colour in chess.COLORS:
        if (accuracy := report.accuracy(colour)) is not None:
            game.headers[f"{side_name(colour)}Accuracy"] = f"{accuracy:.1f}"
    for ply, (node, (board, move)) in enumerate(zip(game.mainline(), report.replay(), strict=True)):
        _forget_earlier_verdict(node)
        # Given a score, `set_eval` walks back to the root, which makes a long game quadratic.
        node.set_eval(None)
        # A mate on the board needs no score, and readers disagree about the sign of "#0".
        if move.after.relative.mate() != 0:
            add_comment(node, eval_comment(move.after))
        if move.verdict.is_fault:
            _blame(node, move, f"{move.advice(board)} {reviewed.peers_sentence(ply, board)}".rstrip())
        elif move.is_only_move:
            add_comment(node, f"{SIGNATURE}The only good move.")
    return game_text(game)


def _first_words(verdict: Verdict) -> str:
    return f"{SIGNATURE}{verdict.capitalize()}."


def _forget_earlier_verdict(node: chess.pgn.ChildNode) -> None:
    for verdict, glyph in FAULT_GLYPHS.items():
        if any(comment.startswith(_first_words(verdict)) for comment in comments_of(node)):
            node.nags.discard(glyph)
    set_comments(node, [comment for comment in comments_of(node) if not is_ours(comment)])


def _blame(node: chess.pgn.ChildNode, move: MoveReport, advice: str) -> None:
    if not node.nags & MOVE_GLYPHS:
        node.nags.add(FAULT_GLYPHS[move.verdict])
    add_comment(node, f"{_first_words(move.verdict)} {advice}")
    if not node.parent.has_variation(move.better[0]):
        node.parent.add_line(move.better)
