"""The engine's part in a game: its moves, its answer to a draw offer, and the advice that it gives the person."""

from dataclasses import dataclass

import chess
from chess.engine import Limit

from zermelo.analysis.lines import BestLine
from zermelo.api import Engine
from zermelo.api.people import level_resigns
from zermelo.display.chances import win_chance
from zermelo.game_review.report import MoveReport
from zermelo.game_review.reviewer import DEFAULT_LIMIT, try_move
from zermelo.play.game import Concession, Game

FULL_STRENGTH_LIMIT = Limit(time=1.0)
# A level stops at its own count of nodes. This is long enough that the slowest machine lets it.
LEVEL_LIMIT = Limit(time=60.0)
# On a clock, a level takes its time as a person would.
DEFAULT_OPTIONS = {"Human Pace": "true"}
HINT_LIMIT = Limit(nodes=500_000)
OFFER_LIMIT = Limit(nodes=100_000)
# The engine's expected scores, in per cent, at which it stands better or clearly worse.
BETTER, WORSE = 55.0, 35.0
LONG_GAME = 30  # moves
FEW_PIECES = 12


def default_limit(game: Game) -> Limit:
    if game.clock:
        return Limit()
    return FULL_STRENGTH_LIMIT if game.setup.elo is None else LEVEL_LIMIT


@dataclass(frozen=True)
class Opponent:
    """The engine must have the game's `setup.engine_options`. `limit` bounds each of its moves, as does the clock."""

    engine: Engine
    game: Game
    limit: Limit

    def choose_move(self) -> chess.Move | None:
        """For `Game.answer`. A level may resign, as people of its rating do, and then this is None."""
        board, clock, elo = self.game.board.copy(), self.game.clock, self.game.setup.elo
        if elo is not None and level_resigns(board, elo):
            return None
        move = self.engine.play(board, clock.added_to(self.limit, board.turn) if clock else self.limit).move
        assert move is not None
        return move

    def hint(self) -> tuple[chess.Move, str]:
        """The best move, and a sentence on it. A level weakens only the engine's moves, not its analysis."""
        board = self.game.board.copy()
        line = BestLine.of(board, self.engine.analyse(board, HINT_LIMIT))
        score = line.score.pov(self.game.setup.person)
        mate = score.mate() or 0
        outlook = f"It mates in {mate}" if mate > 0 else f"Your expected score is then {win_chance(score):.0f}%"
        return line.moves[0], f"Hint: {board.san(line.moves[0])}. {outlook}."

    def review_last_move(self) -> tuple[chess.Board, MoveReport] | None:
        """The position before the person's last move, and the report on that move. None if there is none."""
        board = self.game.board.copy()
        if undone := [board.pop() for _ in range(self.game.plies_to_undo)]:
            return board, try_move(self.engine, board, undone[-1], DEFAULT_LIMIT)
        return None

    def answer_draw_offer(self) -> str | None:
        """Why it declines, or None. It agrees to a draw when it is clearly worse, or no better late in the game."""
        game, board = self.game, self.game.board
        chances = win_chance(self.engine.analyse(board, OFFER_LIMIT)["score"].pov(not game.setup.person))
        if game.flag_falls():
            return "the time has run out"
        if chances > BETTER:
            return "it thinks that it stands better"
        is_late = board.fullmove_number > LONG_GAME or board.occupied.bit_count() <= FEW_PIECES
        # An engine that plays for traps, as it does at odds, is often behind by design.
        if not is_late and (chances >= WORSE or game.setup.rating is not None):
            return "there is still much to play for"
        game.concession = Concession.AGREEMENT
        return None
