"""One engine during a match: started when needed, timed, and replaced when it fails."""

import itertools
import os
from dataclasses import dataclass

import chess
from chess.engine import EngineError, EngineTerminatedError, Limit, Score

from zermelo.client.players import START_SECONDS, Player
from zermelo.client.uci import Info, UciClient
from zermelo.match.results import Ending, Forfeit

# How long an engine that is late, or pondering, has to answer `stop` before it counts as hung.
STOP_SECONDS = 5.0
# Any engine that counts nodes at all is through these well within the time.
PROBE_NODES = 100
PROBE_SECONDS = 5.0


@dataclass(frozen=True)
class Reply:
    """A legal move, the time that the engine took, and its last score and depth, from its own point of view."""

    move: chess.Move
    seconds: float
    score: Score | None
    depth: int | None
    expected: chess.Move | None = None


class Competitor:
    def __init__(self, player: Player, ponder: bool) -> None:
        self._player = player
        self._may_ponder = ponder
        self._engine = self._start()
        self._pondering_on: list[chess.Move] | None = None
        self.name = self._engine.id.get("name") or os.path.basename(player.command)

    def close(self) -> None:
        self._engine.close()

    def prepare(self, chess960: bool) -> None:
        """Have a live engine that is ready for a new game of this kind."""
        if not self._engine.is_alive:
            self._engine, self._pondering_on = self._start(), None
        if chess960 and "UCI_Chess960" not in self._engine.options:
            raise self._player.error("it does not play Chess960")
        try:
            self._engine.new_game(START_SECONDS, chess960)
        except (TimeoutError, EngineError):
            self._engine.kill()  # It forfeits when its move is due.

    def check_node_limit(self) -> None:
        """Refuse an engine that takes `go nodes` for a search without end, as Fruit's family does."""
        try:
            self.move(chess.Board(), Limit(nodes=PROBE_NODES), PROBE_SECONDS)
        except Forfeit as forfeit:
            # Any other failure is for the games to find and count.
            if forfeit.ending is Ending.TIME:
                raise self._player.error("it ignores node limits; give it a clock, a depth or a time") from None

    def move(self, board: chess.Board, limit: Limit, timeout: float) -> Reply:
        """The engine's move, or a `Forfeit` if no legal one comes within `timeout` seconds of `go`."""
        if self._pondering_on == board.move_stack:
            self._pondering_on, asked_at = None, self._engine.send(b"ponderhit\n")
        else:
            if not self.stop_pondering():
                raise Forfeit(Ending.HANG, "no answer to stop")
            asked_at = self._engine.go(board, limit)
        try:
            answer = self._engine.expect(b"bestmove", timeout)
            move, *expected = itertools.islice(answer.moves(board), 1 + self._may_ponder)
        except TimeoutError:
            if self._stop():
                raise Forfeit(Ending.TIME, f"no move within {timeout:.3f} s") from None
            raise Forfeit(Ending.HANG, "no move, and no answer to stop") from None
        except EngineError as error:
            self._engine.kill()
            ending = Ending.CRASH if isinstance(error, EngineTerminatedError) else Ending.ILLEGAL_MOVE
            raise Forfeit(ending, str(error)) from None
        last = next((info for info in reversed(answer.infos) if info.score is not None), Info())
        seconds = max(0.0, answer.received_at - asked_at)
        return Reply(move, seconds, last.score, last.number(b"depth"), *expected)

    def ponder(self, board: chess.Board, expected: chess.Move, limit: Limit) -> None:
        if "Ponder" in self._engine.options:
            board = board.copy()
            board.push(expected)
            self._engine.go(board, limit, ponder=True)
            self._pondering_on = board.move_stack

    def stop_pondering(self) -> bool:
        """False if the engine hangs."""
        pondering, self._pondering_on = self._pondering_on is not None, None
        return not pondering or self._stop()

    def _stop(self) -> bool:
        self._engine.send(b"stop\n")
        try:
            self._engine.expect(b"bestmove", STOP_SECONDS)
        except (TimeoutError, EngineError) as error:
            self._engine.kill()
            return not isinstance(error, TimeoutError)
        return True

    def _start(self) -> UciClient:
        # Unless told otherwise, no engine gets more cores than its opponent or openings of its own, and no level waits.
        defaults = {"Threads": 1, "OwnBook": False, "Human Pace": False, "UCI_AnalyseMode": False}
        return self._player.open(None, Ponder=self._may_ponder, **defaults)
