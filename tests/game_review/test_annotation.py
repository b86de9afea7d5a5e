import io

import chess.pgn
from chess.engine import Limit, Mate

from zermelo.formats.pgn import read_games
from zermelo.formats.pgn.comments import comments_of
from zermelo.game_review.annotation import annotated_pgn
from zermelo.game_review.batch import review_game

ANNOTATED = """[White "Anna"]
[Annotator "Her trainer"]

1. e4 {[%clk 0:05:00] As always.} e5 (1... c5 {Sharper.} 2. Nf3 (2. c3)) 2. Bc4 $14 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0
"""


def annotated(text, folder):
    path = folder / "game.pgn"
    path.write_text(text)
    game = next(read_games(path)).game
    given = str(game)
    text = annotated_pgn(review_game(game, Limit(depth=3)))
    assert str(game) == given
    return text


def nodes_of(text):
    game = chess.pgn.read_game(io.StringIO(text))
    assert not game.errors
    return game, {node.san(): node for node in game.mainline()}


def test_the_games_own_tags_comments_and_variations_are_kept(tmp_path):
    game, nodes = nodes_of(annotated(ANNOTATED, tmp_path))
    assert (game.headers["White"], game.headers["Annotator"]) == ("Anna", "Her trainer")
    assert nodes["e4"].clock() == 300
    assert "As always." in comments_of(nodes["e4"])[0]
    assert 14 in nodes["Bc4"].nags
    sicilian = nodes["e4"].variations[1]
    assert (comments_of(sicilian), [reply.san() for reply in sicilian.variations]) == (["Sharper."], ["Nf3", "c3"])


def test_a_blunder_gets_its_glyph_its_score_and_the_better_line(tmp_path):
    _, nodes = nodes_of(annotated(ANNOTATED, tmp_path))
    blunder, better = nodes["Qh5"].variations
    assert blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert blunder.eval().white() == Mate(1)
    assert f"Zermelo: Blunder. Allows mate in 1. {better.san()} was better." in " ".join(comments_of(blunder))


def test_a_persons_own_mark_on_a_move_stands(tmp_path):
    _, nodes = nodes_of(annotated(ANNOTATED.replace("Nf6", "Nf6!?"), tmp_path))
    assert nodes["Nf6"].nags == {chess.pgn.NAG_SPECULATIVE_MOVE}


def test_reviewing_a_review_changes_nothing(tmp_path):
    once = annotated(ANNOTATED, tmp_path)
    assert annotated(once, tmp_path) == once
