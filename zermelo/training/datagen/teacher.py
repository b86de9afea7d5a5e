"""A UCI engine that labels positions. Requests are written ahead in a stream, when the engine can bear that."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from chess.engine import EngineError

from zermelo.client.players import START_SECONDS, Player

# The longest silence that is still taken for thinking.
ANSWER_SECONDS = 600.0
PROBE_SECONDS = 5.0
_OUTCOME = re.compile(rb"score \w+ -?\d+| pv [^\r\n]*|bestmove \w+")


class Teacher:
    """A running engine. `streams` says whether it gives the same answers when requests queue up behind a search."""

    def __init__(self, player: Player, lines: int, trial: Sequence[bytes]) -> None:
        self._player = player
        self._engine = player.open(MultiPV=lines)
        self.name = self._engine.id.get("name", player.command)
        self.lines = lines if "MultiPV" in self._engine.options else 1
        self.streams = False
        self.streams = self._bears_a_stream(trial)

    def new_game(self) -> None:
        """Make the engine forget all that it has seen, so that a shard depends on its seed alone."""
        with self._player.explaining_failure():
            self._engine.new_game(START_SECONDS)

    def answer(self, requests: Sequence[bytes]) -> bytes:
        """The `info` lines and best moves that answer these requests, each of which ends with a `go`."""
        batches = [requests] if self.streams else [[request] for request in requests]
        try:
            return b"".join(line for batch in batches for line in self._exchange(batch, ANSWER_SECONDS))
        except (TimeoutError, EngineError) as error:
            raise self._player.error(str(error) or f"it gave no answer for {ANSWER_SECONDS:g} seconds") from None

    def close(self) -> None:
        self._engine.kill()

    def _bears_a_stream(self, trial: Sequence[bytes]) -> bool:
        """UCI does not promise it: some engines let a queued `position` change the board under a running search."""
        self.new_game()
        expected = _OUTCOME.findall(self.answer(trial))
        self.new_game()
        with contextlib.suppress(TimeoutError, EngineError):
            if _OUTCOME.findall(b"".join(self._exchange(trial, PROBE_SECONDS))) == expected:
                return True
        self.close()
        self._engine = self._player.open(MultiPV=self.lines)
        return False

    def _exchange(self, requests: Sequence[bytes], seconds: float) -> Iterator[bytes]:
        self._engine.send(b"".join(requests))
        for _ in requests:
            answer = self._engine.expect(b"bestmove", seconds)
            yield from (*answer.infos, answer.line)
