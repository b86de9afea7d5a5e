"""Sees one game through: keeps the clocks, asks for the moves and says when it is over."""

from collections.abc import Mapping
from dataclasses import dataclass

import chess
import chess.engine

from zermelo.measure.match.adjudication import Adjudicator
from zermelo.measure.match.clocks import Clock
from zermelo.measure.match.results import Ending, Forfeit
from zermelo.measure.match.seat import Reply, Seat
from zermelo.measure.match.settings import Allowance, Rules

# Beyond any threshold for resigning.
MATE_SCORE = 10**12
# A position cannot stand for the third time sooner after a capture or a pawn move.
PLIES_TO_THREEFOLD = 8
MILLISECONDS = 1000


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
        seats: Mapping[chess.Color, Seat],
        allowances: Mapping[chess.Color, Allowance],
        rules: Rules,
    ) -> None:
        self.board = board
        self.replies: list[Reply] = []
        self._seats = seats
        self._allowances = allowances
        self._rules = rules
        self._clocks = {color: Clock(each.control) for color, each in allowances.items() if each.control}
        self._adjudicator = Adjudicator(rules.resign, rules.draw)
        # Each new object is a new game to python-chess, which then sends `ucinewgame`.
        self._game = object()

    async def play(self) -> Verdict:
        try:
            while (verdict := self._by_the_rules() or self._by_adjudication()) is None:
                await self._take_turn()
        except Forfeit as forfeit:
            verdict = self._by_forfeit(forfeit)
        if self._rules.ponder:
            for seat in self._seats.values():
                await seat.rest()
        return verdict

    async def _take_turn(self) -> None:
        mover = self.board.turn
        clock = self._clocks.get(mover)
        if clock:
            allowed = clock.remaining + self._rules.time_margin
        else:
            allowed = (self._allowances[mover].seconds or 0) + self._rules.move_timeout
        reply = await self._seats[mover].move(self.board, self._limit(), self._game, self._rules.ponder, allowed)
        if clock:
            if reply.seconds > allowed:
                raise Forfeit(Ending.TIME, f"{(reply.seconds - clock.remaining) * MILLISECONDS:.0f} ms late")
            clock.press(reply.seconds)
        self.board.push(reply.move)
        self.replies.append(reply)
        score = None if reply.score is None else reply.score.score(mate_score=MATE_SCORE)
        self._adjudicator.observe(score if score is None or mover == chess.WHITE else -score)

    def _limit(self) -> chess.engine.Limit:
        allowance = self._allowances[self.board.turn]
        limit = chess.engine.Limit(time=allowance.seconds, depth=allowance.depth, nodes=allowance.nodes)
        if own := self._clocks.get(self.board.turn):
            # Engines expect both clocks, so an opponent without one is shown with the same.
            white, black = self._clocks.get(chess.WHITE, own), self._clocks.get(chess.BLACK, own)
            limit.white_clock, limit.black_clock = white.remaining, black.remaining
            limit.white_inc, limit.black_inc = white.control.increment or None, black.control.increment or None
            limit.remaining_moves = own.moves_to_go
        return limit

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
