"""Sees one game through: keeps the clocks, asks for the moves and says when it is over."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import chess
import chess.engine

from zermelo.clock import Clock
from zermelo.match.adjudication import Adjudicator
from zermelo.match.competitor import Reply
from zermelo.match.results import Ending, Forfeit
from zermelo.match.settings import Limits, Rules

# Beyond any threshold for resigning.
MATE_SCORE = 10**12
# A position cannot stand for the third time sooner after a capture or a pawn move.
PLIES_TO_THREEFOLD = 8
MILLISECONDS = 1000


class Contestant(Protocol):
    """What plays one side: see `Competitor`."""

    def move(self, board: chess.Board, limit: chess.engine.Limit, timeout: float) -> Reply: ...
    def ponder(self, board: chess.Board, expected: chess.Move, limit: chess.engine.Limit) -> None: ...


@dataclass(frozen=True)
class Verdict:
    """How the game ended. There is no winner in a draw."""

    winner: chess.Color | None
    ending: Ending
    offender: chess.Color | None = None
    detail: str = ""

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner else "0-1"


class Referee:
    """Plays on from `board`, which ends as the final position; `replies` are the engines' moves."""

    def __init__(
        self,
        board: chess.Board,
        competitors: Mapping[chess.Color, Contestant],
        limits: Mapping[chess.Color, Limits],
        rules: Rules,
    ) -> None:
        self.board = board
        self.replies: list[Reply] = []
        self._competitors = competitors
        self._limits = limits
        self._rules = rules
        black = limits[chess.BLACK].control
        self._clock = Clock(white, black=black) if (white := limits[chess.WHITE].control or black) else None
        self._adjudicator = Adjudicator(rules.resign, rules.draw)

    def play(self) -> Verdict:
        try:
            while (verdict := self._by_the_rules() or self._by_adjudication()) is None:
                self._take_turn()
        except Forfeit as forfeit:
            verdict = self._by_forfeit(forfeit)
        return verdict

    def _take_turn(self) -> None:
        mover = self.board.turn
        competitor, limits = self._competitors[mover], self._limits[mover]
        clock = self._clock if limits.control else None
        if clock:
            allowed = clock.left(mover) + self._rules.time_margin
        else:
            allowed = (limits.seconds or 0) + self._rules.move_timeout
        reply = competitor.move(self.board, self._limit(mover), allowed)
        if clock:
            if reply.seconds > allowed:
                raise Forfeit(Ending.TIME, f"{(reply.seconds - clock.left(mover)) * MILLISECONDS:.0f} ms late")
            clock.press(mover, reply.seconds)
            # Engines expect both clocks, so an opponent without one is shown with the same.
            if not self._limits[not mover].control:
                clock.set(not mover, clock.left(mover))
        self.board.push(reply.move)
        self.replies.append(reply)
        if reply.expected:
            competitor.ponder(self.board, reply.expected, self._limit(mover))
        score = None if reply.score is None else reply.score.score(mate_score=MATE_SCORE)
        self._adjudicator.observe(score if score is None or mover == chess.WHITE else -score)

    def _limit(self, color: chess.Color) -> chess.engine.Limit:
        limits = self._limits[color]
        limit = chess.engine.Limit(time=limits.seconds, depth=limits.depth, nodes=limits.nodes)
        return self._clock.added_to(limit, color) if self._clock and limits.control else limit

    def _by_the_rules(self) -> Verdict | None:
        """Draws that a player could claim are claimed, once the position is on the board."""
        board = self.board
        if not any(board.generate_legal_moves()):
            return Verdict(not board.turn, Ending.CHECKMATE) if board.is_check() else Verdict(None, Ending.STALEMATE)
        if board.is_insufficient_material():
            return Verdict(None, Ending.INSUFFICIENT_MATERIAL)
        if board.is_fifty_moves():
            return Verdict(None, Ending.FIFTY_MOVES)
        if board.halfmove_clock >= PLIES_TO_THREEFOLD and board.is_repetition():
            return Verdict(None, Ending.REPETITION)
        return None

    def _by_adjudication(self) -> Verdict | None:
        if (winner := self._adjudicator.winner()) is not None:
            return Verdict(winner, Ending.ADJUDICATED_WIN)
        if self._adjudicator.is_drawn(self.board.fullmove_number):
            return Verdict(None, Ending.ADJUDICATED_DRAW)
        return None

    def _by_forfeit(self, forfeit: Forfeit) -> Verdict:
        offender = self.board.turn
        # A fallen flag is only a draw for a side that could never mate.
        drawn = forfeit.ending is Ending.TIME and self.board.has_insufficient_material(not offender)
        return Verdict(None if drawn else not offender, forfeit.ending, offender, str(forfeit))
