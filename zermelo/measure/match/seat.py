"""One engine's process during a match: started when needed, timed, and replaced when it fails."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass

import chess
import chess.engine

from zermelo.measure.match.protocol import MatchProtocol
from zermelo.measure.match.results import Ending, Forfeit
from zermelo.measure.players import START_SECONDS, Player

# How long an engine that is late, or pondering, has to answer `stop` before it counts as hung.
STOP_SECONDS = 5.0
QUIT_SECONDS = 2.0
# Any engine that counts nodes at all is through these well within the time.
PROBE_NODES = 100
PROBE_SECONDS = 5.0
# Unless told otherwise, no engine gets more cores than its opponent, or openings of its own.
FAIR_OPTIONS: dict[str, chess.engine.ConfigValue] = {"Threads": 1, "OwnBook": False}


@dataclass(frozen=True)
class Reply:
    """A legal move, the time that the engine took, and its last score and depth, from its own point of view."""

    move: chess.Move
    seconds: float
    score: chess.engine.Score | None
    depth: int | None


class Seat:
    """Every method but `kill` runs on the event loop of the seat's table."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self._running: MatchProtocol | None = None

    @property
    def _engine(self) -> MatchProtocol:
        assert self._running is not None
        return self._running

    @property
    def name(self) -> str:
        return self._engine.id.get("name") or self.player.command

    async def prepare(self, chess960: bool) -> None:
        """Have a live engine that can play this kind of chess."""
        if self._running is None or self._running.returncode.done():
            await self._dismiss()
            await self._start()
        if chess960 and "UCI_Chess960" not in self._engine.options:
            raise self.player.error("it does not play Chess960")

    async def check_node_limit(self) -> None:
        """Refuse an engine that takes `go nodes` for a search without end, as Fruit's family does."""
        try:
            await self.move(chess.Board(), chess.engine.Limit(nodes=PROBE_NODES), object(), False, PROBE_SECONDS)
        except Forfeit as forfeit:
            # Any other failure is for the games to find and count.
            if forfeit.ending is Ending.TIME:
                raise self.player.error("it ignores node limits; give it a clock, a depth or a time") from None

    async def move(
        self, board: chess.Board, limit: chess.engine.Limit, game: object, ponder: bool, patience: float
    ) -> Reply:
        """The engine's move, or a `Forfeit` if no legal one comes within `patience` seconds of `go`."""
        engine = self._engine
        try:
            move = await self._play(board, limit, game, ponder and "Ponder" in engine.options, patience)
        except TimeoutError:
            if await self.rest():
                raise Forfeit(Ending.TIME, f"no move within {patience:.3f} s") from None
            raise Forfeit(Ending.HANG, "no move, and no answer to stop") from None
        except chess.engine.EngineTerminatedError as error:
            await self._dismiss()
            raise Forfeit(Ending.CRASH, str(error)) from None
        except chess.engine.EngineError as error:
            await self._dismiss()
            raise Forfeit(Ending.ILLEGAL_MOVE, str(error)) from None
        if not move:
            raise Forfeit(Ending.ILLEGAL_MOVE, f"no move in {board.fen()}")
        return Reply(move, engine.answered - engine.asked, *engine.score_and_depth())

    async def rest(self) -> bool:
        """Stop any search. An engine that will not stop is dismissed, and the answer is False."""
        if self._running is None:
            return False
        # Otherwise python-chess takes a game that ended with the expected reply for a ponder hit, and sends no `stop`.
        self._running.may_ponderhit = None
        try:
            async with asyncio.timeout(STOP_SECONDS):
                await self._running.ping()
        except (TimeoutError, chess.engine.EngineError):
            await self._dismiss()
            return False
        return True

    def abandon(self) -> None:
        """Await no answer to what the engine was last asked. After this it can only leave."""
        if self._running is not None:
            self._running.drop_commands()

    async def leave(self) -> None:
        if self._running is not None and not self._running.returncode.done():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(QUIT_SECONDS):
                    await self._running.quit()
        await self._dismiss()

    def kill(self) -> None:
        """End the process, and those that it started, as a wrapper script does. Any thread may call this."""
        engine = self._running
        if engine is None or engine.transport is None or engine.returncode.done():
            return
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                os.kill(engine.transport.get_pid(), signal.SIGTERM)
            else:
                os.killpg(engine.transport.get_pid(), signal.SIGKILL)

    async def _start(self) -> None:
        arguments, keywords = self.player.launch()
        with self.player.explaining_failure():
            async with asyncio.timeout(START_SECONDS):
                _, engine = await MatchProtocol.popen(arguments, stderr=subprocess.DEVNULL, **keywords)
                self._running = engine
                await engine.initialize()
                fair = {
                    engine.options[name].name: value for name, value in FAIR_OPTIONS.items() if name in engine.options
                }
                await engine.configure(fair | self.player.configuration(engine.options))
                await engine.ping()

    async def _play(
        self, board: chess.Board, limit: chess.engine.Limit, game: object, ponder: bool, patience: float
    ) -> chess.Move | None:
        engine = self._engine
        loop = asyncio.get_running_loop()
        asked_before = engine.asked
        # `go` may be held up by `ucinewgame` or the end of pondering, which are not on the clock.
        setup = START_SECONDS if engine.game != game else STOP_SECONDS

        watch: asyncio.TimerHandle

        def check(waited: float) -> None:
            nonlocal watch
            if engine.asked != asked_before:
                left = engine.asked + patience - time.perf_counter()
            else:
                left = min(patience, setup - waited)
            if left > 0:
                watch = loop.call_later(left, check, waited + left)
            else:
                deadline.reschedule(loop.time())

        async with asyncio.timeout(None) as deadline:
            first_look = min(patience, setup)
            watch = loop.call_later(first_look, check, first_look)
            try:
                return (await engine.play(board, limit, game=game, ponder=ponder)).move
            finally:
                watch.cancel()

    async def _dismiss(self) -> None:
        self.abandon()
        self.kill()
        engine, self._running = self._running, None
        if engine is not None and engine.transport is not None:
            await asyncio.wait([engine.returncode], timeout=QUIT_SECONDS)
            engine.transport.close()
