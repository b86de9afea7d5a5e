"""The jobs that a worker runs. Its two engines stay at their table from one game to the next."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from typing import Any, TypeVar

import chess

from engine.interrupts import interrupts_deferred
from zermelo.jobs import kept
from zermelo.measure.match.openings import Start
from zermelo.measure.match.record import as_pgn
from zermelo.measure.match.referee import Referee
from zermelo.measure.match.results import GameResult
from zermelo.measure.match.seat import Seat
from zermelo.measure.match.settings import Match, white_side
from zermelo.measure.players import Player

Result = TypeVar("Result")

# A game that is under way ends when its engines are killed. One that was starting them needs it done again.
KILL_INTERVAL_SECONDS = 0.05


def introduce(match: Match) -> list[str]:
    """Start both engines, see that they can play this match, and return the names that they give."""
    table = _table_for(match)

    async def names() -> list[str]:
        for seat in table.seats:
            await seat.prepare(match.chess960)
        given = [seat.name for seat in table.seats]
        for seat, side in zip(table.seats, match.sides, strict=True):
            if side.allowance.nodes:
                await seat.check_node_limit()
        return given

    return table.run(names)


def play_game(match: Match, signature: str | None, fixture: tuple[int, Start]) -> GameResult:
    """Play the game with this number from this start. With a signature for its tags, it comes back as PGN too."""
    number, start = fixture
    table = _table_for(match)
    sides = {chess.WHITE: white_side(number), chess.BLACK: 1 - white_side(number)}
    seats = {color: table.seats[side] for color, side in sides.items()}
    allowances = {color: match.sides[side].allowance for color, side in sides.items()}

    async def game() -> GameResult:
        for seat in table.seats:
            await seat.prepare(start.chess960)
        referee = Referee(start.board(), seats, allowances, match.rules)
        verdict = await referee.play()
        offender = None if verdict.offender is None else sides[verdict.offender]
        pgn = "" if signature is None else as_pgn(match, signature, number, referee, verdict)
        return GameResult(number, verdict.result, verdict.ending, offender, verdict.detail, pgn)

    return table.run(game)


class _Table:
    """Two seats on an event loop that runs in the job's own thread, so that a move costs no change of thread."""

    def __init__(self, players: tuple[Player, ...]) -> None:
        self.seats = [Seat(player) for player in players]
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._in_use = threading.Lock()
        self._task: asyncio.Task[Any] | None = None
        self._closed = False

    def run(self, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        with self._in_use:
            result = self._run_until_interrupted(work)
        if self._closed:
            # The engines were killed under this game, and did not forfeit it.
            raise CancelledError
        return result

    def close(self) -> None:
        """Any thread may call this, even during a game."""
        self._closed = True
        while not self._in_use.acquire(timeout=KILL_INTERVAL_SECONDS):
            self._kill()
        with interrupts_deferred(self._kill):
            try:
                self._runner.run(self._clear())
            finally:
                self._kill()
                self._runner.close()
                self._in_use.release()

    def _run_until_interrupted(self, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        """Ctrl-C waits its turn on the loop. asyncio's own handler would cancel a move while its answer is read."""
        with interrupts_deferred():
            loop = self._runner.get_loop()
        with interrupts_deferred(lambda: loop.call_soon_threadsafe(self._abandon)):
            self._task = task = loop.create_task(work())
            return loop.run_until_complete(task)

    def _abandon(self) -> None:
        for seat in self.seats:
            seat.abandon()
        if self._task is not None:
            self._task.cancel()

    def _kill(self) -> None:
        for seat in self.seats:
            seat.kill()

    async def _clear(self) -> None:
        await asyncio.gather(*(seat.leave() for seat in self.seats))


def _table_for(match: Match) -> _Table:
    players = tuple(side.player for side in match.sides)
    return kept((_Table, players), lambda: _Table(players))
