"""Runs one game: keeps the clocks, asks for the moves and says when it is over."""

import math
from collections.abc import Mapping
from typing import Protocol

import chess
from chess.engine import Limit, PovScore

from zermelo.api.history import outcome
from zermelo.clock import Clock
from zermelo.formats.pgn.tags import DRAW, RESULT_BY_WINNER
from zermelo.match.competitor import Reply
from zermelo.match.results import Ending, Forfeit, Verdict
from zermelo.match.settings import Limits, Rules

# Beyond any threshold for resigning.
MATE_SCORE = 10**12


class Contestant(Protocol):
    """What plays one side: see `Competitor`."""

    def move(self, board: chess.Board, limit: Limit, timeout: float) -> Reply: ...
    def ponder(self, board: chess.Board, expected: chess.Move, limit: Limit) -> None: ...


class Referee:
    """Plays on from `board`, which ends as the final position; `replies` are the engines' moves."""

    def __init__(
        self,
        board: chess.Board,
        competitors: Mapping[chess.Color, Contestant],
        limits: Mapping[chess.Color, Limits],
        rules: Rules,
    ) -> None:
        self.board, self._competitors, self._limits, self._rules = board, competitors, limits, rules
        self.replies: list[Reply] = []
        self._white_scores: list[int | None] = []
        black = limits[chess.BLACK].control
        self._clock = Clock(white, black=black) if (white := limits[chess.WHITE].control or black) else None

    def play(self) -> Verdict:
        try:
            while not (ending := outcome(self.board)):
                if verdict := self._adjudication():
                    return verdict
                self._take_turn()
        except Forfeit as forfeit:
            offender = self.board.turn
            # A fallen flag is only a draw for a side that could never mate.
            drawn = forfeit.ending is Ending.TIME and self.board.has_insufficient_material(not offender)
            return Verdict(DRAW if drawn else RESULT_BY_WINNER[not offender], forfeit.ending, offender, str(forfeit))
        return Verdict(ending.result(), Ending[ending.termination.name])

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
                raise Forfeit(Ending.TIME, f"{(reply.seconds - clock.left(mover)) * 1000:.0f} ms late")
            clock.press(mover, reply.seconds)
            # Engines expect both clocks, so an opponent without one is shown with the same.
            if not self._limits[not mover].control:
                clock.set(not mover, clock.left(mover))
        self.board.push(reply.move)
        self.replies.append(reply)
        if reply.expected:
            competitor.ponder(self.board, reply.expected, self._limit(mover))
        score = PovScore(reply.score, mover).white().score(mate_score=MATE_SCORE) if reply.score else None
        self._white_scores.append(score)

    def _limit(self, color: chess.Color) -> Limit:
        limits = self._limits[color]
        limit = Limit(time=limits.seconds, depth=limits.depth, nodes=limits.nodes)
        return self._clock.added_to(limit, color) if self._clock and limits.control else limit

    def _adjudication(self) -> Verdict | None:
        resign, draw = self._rules.resign, self._rules.draw
        if resign and self._both_scored(resign.centipawns, math.inf, resign.moves):
            return Verdict(RESULT_BY_WINNER[chess.WHITE], Ending.ADJUDICATED_WIN)
        if resign and self._both_scored(-math.inf, -resign.centipawns, resign.moves):
            return Verdict(RESULT_BY_WINNER[chess.BLACK], Ending.ADJUDICATED_WIN)
        is_level = draw and self._both_scored(-draw.centipawns, draw.centipawns, draw.moves)
        if draw and is_level and self.board.fullmove_number >= draw.from_move:
            return Verdict(DRAW, Ending.ADJUDICATED_DRAW)
        return None

    def _both_scored(self, lowest: float, highest: float, moves: int) -> bool:
        """Whether each engine's last `moves` moves all came with a score for White in this range."""
        recent = self._white_scores[-2 * moves :]
        return len(recent) == 2 * moves and all(score is not None and lowest <= score <= highest for score in recent)
