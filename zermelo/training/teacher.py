"""A UCI engine that labels positions. Requests are written ahead in a stream, when the engine can bear that."""

import contextlib
import queue
import re
import subprocess
import threading
from collections.abc import Sequence

from zermelo.measure.players import START_SECONDS, Player

# The longest silence that is still taken for thinking.
ANSWER_SECONDS = 600.0
PROBE_SECONDS = 5.0
READ_BYTES = 1 << 16
LAST_WORD = b"bestmove"
_OUTCOME = re.compile(rb"score \w+ -?\d+| pv [^\r\n]*|bestmove \w+")


class Teacher:
    """A running engine. `streams` says whether it gives the same answers when requests queue up behind a search."""

    def __init__(self, player: Player, lines: int, trial: Sequence[bytes]) -> None:
        self._player = player
        with player.open() as engine:
            self.name = engine.id.get("name", player.command)
            self._settings = player.configuration(engine.options)
            self.lines = lines if "MultiPV" in engine.options else 1
        if self.lines > 1:
            self._settings["MultiPV"] = self.lines
        self._start()
        try:
            self.streams = self._bears_a_stream(trial)
        except BaseException:
            self.close()
            raise

    def new_game(self) -> None:
        """Make the engine forget all that it has seen, so that a shard depends on its seed alone."""
        self._exchange(b"ucinewgame\nisready\n", b"readyok", 1, START_SECONDS)

    def answer(self, requests: Sequence[bytes]) -> bytes:
        """All that the engine says to these requests, each of which ends with a `go`."""
        try:
            if self.streams:
                return self._exchange(b"".join(requests), LAST_WORD, len(requests), ANSWER_SECONDS)
            return self._one_by_one(requests)
        except (TimeoutError, EOFError) as error:
            raise self._player.error(str(error)) from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join(PROBE_SECONDS)
        with contextlib.suppress(OSError):
            self._input.close()

    def _start(self) -> None:
        arguments, keywords = self._player.launch()
        self._process = subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=keywords.get("env")
        )
        assert self._process.stdin is not None
        self._input = self._process.stdin
        self._heard: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._reader = threading.Thread(target=_drain, args=(self._process, self._heard), daemon=True)
        self._reader.start()
        self._exchange(b"uci\n", b"uciok", 1, START_SECONDS)
        for name, value in self._settings.items():
            text = str(value).lower() if isinstance(value, bool) else value
            self._input.write(f"setoption name {name} value {text}\n".encode())

    def _one_by_one(self, requests: Sequence[bytes]) -> bytes:
        return b"".join(self._exchange(request, LAST_WORD, 1, ANSWER_SECONDS) for request in requests)

    def _bears_a_stream(self, trial: Sequence[bytes]) -> bool:
        """UCI does not promise it: some engines let a queued `position` change the board under a running search."""
        try:
            self.new_game()
            expected = _OUTCOME.findall(self._one_by_one(trial))
        except (TimeoutError, EOFError) as error:
            raise self._player.error(str(error)) from None
        with contextlib.suppress(TimeoutError, EOFError):
            self.new_game()
            if _OUTCOME.findall(self._exchange(b"".join(trial), LAST_WORD, len(trial), PROBE_SECONDS)) == expected:
                return True
        self.close()
        self._start()
        return False

    def _exchange(self, commands: bytes, last_word: bytes, times: int, seconds: float) -> bytes:
        """Send commands, and read until `last_word` has come so many times and its line is whole."""
        with contextlib.suppress(OSError):  # If the engine has ended, reading says so.
            self._input.write(commands)
            self._input.flush()
        said = bytearray()
        while times > 0 or not said.endswith(b"\n"):
            try:
                chunk = self._heard.get(timeout=seconds)
            except queue.Empty:
                raise TimeoutError(f"it said nothing for {seconds:g} seconds") from None
            if not chunk:
                raise EOFError("it ended before it had answered")
            unread = max(0, len(said) - len(last_word) + 1)
            said += chunk
            times -= said.count(last_word, unread)
        return bytes(said)


def _drain(process: subprocess.Popen[bytes], heard: queue.SimpleQueue[bytes]) -> None:
    """Keep the engine's pipe empty, or both ends would wait for each other. An empty chunk marks the end."""
    assert process.stdout is not None
    with process.stdout as output:
        while chunk := output.read1(READ_BYTES):  # type: ignore[attr-defined]
            heard.put(chunk)
    heard.put(b"")
