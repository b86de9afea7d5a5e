import chess
import chess.pgn
import pytest
from chess.engine import Cp, Mate, PovScore

from zermelo.formats.pgn.comments import add_comment, comments_of, eval_comment, set_comments

E4 = chess.Move.from_uci("e2e4")


def test_comments_stay_apart_when_python_chess_edits_a_command_beside_them():
    node = chess.pgn.Game().add_variation(E4, comment="one")
    add_comment(node, "[%eval 0.3] two")
    add_comment(node, "three\nlines")
    node.set_eval(None)
    assert comments_of(node) == ["one", "two", "three\nlines"]
    set_comments(node, [])
    assert comments_of(node) == []


@pytest.mark.parametrize("score", [Cp(0), Cp(-7), Cp(1234), Mate(3), Mate(-1)])
@pytest.mark.parametrize("turn", chess.COLORS)
def test_python_chess_reads_the_score_that_was_written(score, turn):
    node = chess.pgn.Game().add_variation(E4, comment=eval_comment(PovScore(score, turn), 12))
    assert (node.eval().pov(turn), node.eval_depth()) == (score, 12)
