"""The client's end of UCI, for matches, suites and teachers.

python-chess's client parses every `info` line while the engine's clock runs, cannot say when an answer reached the
pipe, and sends one request at a time. This one uses its types and errors, and raises TimeoutError.
"""

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Iterator, Mapping
from typing import IO, NamedTuple, Self

import chess
import psutil
from chess.engine import ConfigValue, Cp, EngineError, EngineTerminatedError, Limit, Mate, Option, Score

QUIT_SECONDS = 2.0
# What an engine that never stops talking can make us hold.
LONGEST_LINE = 1 << 16
MOST_INFO_LINES = 10_000

_ANSWER = re.compile(rb"\s*(id|option|uciok|readyok|bestmove)\b")
_INFO = re.compile(rb"\s*info\b.*?\s(?:score|nodes)\s")
_SCORE = re.compile(rb"\sscore\s+(cp|mate)\s+([-+]?\d{1,10})")
_OPTION_FIELD = re.compile(r"\s(name|type|default|min|max|var)(?=\s|$)")


class Info(bytes):
    """An `info` line with a score or a count of nodes, parsed only as far as is asked."""

    @property
    def score(self) -> Score | None:
        found = _SCORE.search(self)
        return (Cp if found[1] == b"cp" else Mate)(int(found[2])) if found else None

    def number(self, name: bytes) -> int | None:
        found = re.search(rb"\s%b\s+(\d{1,19})" % name, self)
        return int(found[1]) if found else None


class Message(NamedTuple):
    """An answer, and when it reached the pipe. A `bestmove` has the `info` of its search."""

    word: bytes
    line: bytes
    received_at: float
    infos: tuple[Info, ...] = ()

    def moves(self, board: chess.Board) -> Iterator[chess.Move]:
        """The best move, or an error if there is no legal one; then the reply that it expects, if that is legal."""
        _, best, *rest = [*self.line.decode(errors="replace").split(), ""]
        try:
            move = None if best in ("", "(none)", "NULL") else board.parse_uci(best)
        except ValueError as error:
            raise EngineError(str(error)) from None
        if not move:
            raise EngineError(f"no move in {board.fen()}")
        yield move
        after = board.copy(stack=False)
        after.push(move)
        with contextlib.suppress(ValueError):
            if rest[:1] == ["ponder"] and (reply := after.parse_uci(rest[1])):
                yield reply


class UciClient:
    """An engine's process. It ends with `close`, which any thread may call, or at the latest with this object."""

    def __init__(
        self, arguments: list[str], environment: Mapping[str, str] | None = None, stderr: IO[bytes] | None = None
    ) -> None:
        self.id: dict[str, str] = {}
        self.options: dict[str, Option] = {}
        self._chess960 = False
        self._answers: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        # Set apart, an engine does not die of a Ctrl-C that is meant for us. Ctrl-Break reaches all of a console.
        if sys.platform == "win32":
            group, flags = None, subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        else:
            group, flags = 0, 0
        process = self._process = subprocess.Popen(
            arguments,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr or subprocess.DEVNULL,
            env=environment,
            process_group=group,
            creationflags=flags,
        )
        self.pid = process.pid
        self.kill = weakref.finalize(self, _kill, process)
        self._reader = threading.Thread(target=_read, args=(process.stdout, self._answers), daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_alive(self) -> bool:
        return self.kill.alive and self._reader.is_alive()

    def close(self) -> None:
        if self.is_alive:
            self.send(b"quit\n")
            self._reader.join(QUIT_SECONDS)
        self.kill()

    def send(self, commands: bytes) -> float:
        """Write whole lines, and return the time just before. If the engine has ended, reading says so."""
        assert self._process.stdin is not None
        sent_at = time.perf_counter()
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(commands)
            self._process.stdin.flush()
        return sent_at

    def expect(self, word: bytes, seconds: float) -> Message:
        """The next answer that begins with this word."""
        deadline = time.perf_counter() + seconds
        while True:
            try:
                # In short waits, since on Windows Ctrl-C cannot end one.
                message = self._answers.get(timeout=min(max(0, deadline - time.perf_counter()), 0.2))
            except queue.Empty:
                message = Message(b"", b"", time.perf_counter())
            if message is None:
                self._answers.put(None)
                self.kill()
                raise EngineTerminatedError(f"the engine's process died (exit code: {self._process.returncode})")
            if message.word == word:
                return message
            if message.received_at > deadline:
                raise TimeoutError
            if message.word in (b"id", b"option"):
                self._read_declaration(message.line.decode(errors="replace"))

    def configure(self, values: Mapping[str, ConfigValue]) -> None:
        for name, value in values.items():
            text = "" if value is None else f" value {str(value).lower() if isinstance(value, bool) else value}"
            self.send(f"setoption name {name}{text}\n".encode(errors="surrogateescape"))

    def new_game(self, seconds: float, chess960: bool = False) -> None:
        if chess960 != self._chess960:
            if "UCI_Chess960" not in self.options:
                raise EngineError("it does not play Chess960")
            self.configure({"UCI_Chess960": chess960})
            self._chess960 = chess960
        self.send(b"ucinewgame\nisready\n")
        self.expect(b"readyok", seconds)

    def go(self, board: chess.Board, limit: Limit, ponder: bool = False) -> float:
        """Start a search, and return when it was asked for. Written together, the lines wake the engine once."""
        if not all(board.move_stack):  # UCI has no null moves.
            board = board.copy(stack=False)
        fen = board.root().fen(shredder=board.chess960, en_passant="fen")
        position = ["startpos" if fen == chess.STARTING_FEN else f"fen {fen}", *["moves"] * bool(board.move_stack)]
        times = {"wtime": limit.white_clock, "btime": limit.black_clock, "winc": limit.white_inc}
        times |= {"binc": limit.black_inc, "movetime": limit.time}
        numbers = {name: max(1, round(seconds * 1000)) for name, seconds in times.items() if seconds is not None}
        counts = {"movestogo": limit.remaining_moves, "depth": limit.depth, "nodes": limit.nodes}
        go = "".join(f" {name} {number}" for name, number in (numbers | counts).items() if number)
        position += [move.uci() for move in board.move_stack]
        return self.send(f"position {' '.join(position)}\ngo{' ponder' * ponder}{go}\n".encode())

    def _read_declaration(self, line: str) -> None:
        if line.split()[0] == "id":
            _, key, *words = [*line.split(), ""]
            self.id[key] = " ".join(words).strip()
            return
        parts = [" ".join(part.split()) for part in _OPTION_FIELD.split(line)]
        pairs = list(zip(parts[1::2], parts[2::2], strict=True))
        fields, choices = dict(pairs), [value for key, value in pairs if key == "var"]
        bounds = fields.get("min", ""), fields.get("max", "")
        low, high = (int(text) if re.fullmatch(r"-?[0-9]{1,19}", text) else None for text in bounds)
        if name := fields.get("name"):
            self.options[name] = Option(name, fields.get("type", ""), fields.get("default"), low, high, choices)


def _read(output: IO[bytes], answers: queue.SimpleQueue[Message | None]) -> None:
    """Keep the engine's pipe empty, and wake the caller only for answers. None marks the end."""
    infos: deque[Info] = deque(maxlen=MOST_INFO_LINES)
    with output:
        while line := output.readline(LONGEST_LINE):
            if answer := _ANSWER.match(line):
                answers.put(Message(answer[1], line, time.perf_counter(), tuple(infos)))
                if answer[1] == b"bestmove":
                    infos.clear()
            elif _INFO.match(line.partition(b" string ")[0]):
                infos.append(Info(line))
    answers.put(None)


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End the process, and those that it started, as a wrapper script does."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        process.kill()
    process.wait()
    with contextlib.suppress(OSError):
        assert process.stdin is not None
        process.stdin.close()
