"""An analysis as a game: the moves that led to the position, then the best line, with the others as variations."""

import chess
import chess.pgn
from chess.engine import PovScore

from engine import __version__
from zermelo.analysis.lines import Analysis
from zermelo.formats.comments import eval_comment


def game_of(board: chess.Board, analysis: Analysis) -> chess.pgn.Game:
    game = chess.pgn.Game.from_board(board)
    game.headers.update(Event="Analysis", Annotator=f"Zermelo {__version__}")
    position = game.end()
    for line in analysis.lines:
        first, *rest = line.moves
        # An [%eval] is that of the position after its move. Readers disagree about the sign of "#0".
        score = line.score_after_first_move()
        comment = "" if score.mate() == 0 else eval_comment(PovScore(score, chess.WHITE), line.depth)
        position.add_variation(first, comment=comment).add_line(rest)
    if analysis.lines:
        game.headers["Result"] = "*"
    return game
