"""A client that talks to a real Zermelo process, and holds every answer to the rules that always apply."""

import os
import queue
import re
import subprocess
import tempfile
import threading
from typing import NamedTuple

import chess

from tests.processes import PATIENCE_SECONDS, ZERMELO

INFO = re.compile(
    r"info depth (?P<depth>\d+) seldepth \d+ multipv (?P<rank>\d+) score (?P<score>(?:cp|mate) -?\d+)"
    r"(?: (?P<bound>lower|upper)bound)?(?: wdl (?P<wdl>\d+ \d+ \d+))? nodes (?P<nodes>\d+) nps \d+"
    r" hashfull (?P<hashfull>\d+) tbhits (?P<tbhits>\d+) time (?P<time>\d+) pv (?P<pv>\w+(?: \w+)*)"
)
OTHER_INFO = re.compile(r"info (string .+|depth 0 score (cp|mate) 0|depth \d+ currmove \w+ currmovenumber \d+)")


class Answer(NamedTuple):
    """All that was said up to a `bestmove`."""

    lines: list

    @property
    def move(self):
        return self.lines[-1].split()[1]

    @property
    def infos(self):
        return [match for line in self.lines if (match := INFO.fullmatch(line))]

    @property
    def best(self):
        return [info for info in self.infos if info["rank"] == "1"][-1]

    @property
    def notices(self):
        return notices(self.lines)

    def check(self, board):
        for line in self.lines[:-1]:
            assert line == "readyok" or INFO.fullmatch(line) or OTHER_INFO.fullmatch(line), line
        for info in self.infos:
            check_line(board, info)
        if self.move != "(none)":
            assert self.lines[-1] == "bestmove " + " ponder ".join(self.best["pv"].split()[:2])
        return self


def notices(lines):
    return "\n".join(re.sub("^info string (ERROR: )?", "", line) for line in lines if line.startswith("info string "))


def check_line(start, info):
    """By python-chess: the line is legal, goes no further than the game, and is whole if it claims a mate."""
    board = start.copy()
    moves = info["pv"].split()
    for index, text in enumerate(moves):
        assert not index or not (board.is_repetition(3) or board.halfmove_clock >= 100), info[0]
        move = board.parse_uci(text)
        assert board.uci(move) == text, info[0]
        board.push(move)
    kind, amount = info["score"].split()
    if kind == "mate":
        assert board.is_checkmate(), info[0]
        assert len(moves) == (2 * int(amount) - 1 if int(amount) > 0 else -2 * int(amount)), info[0]


def position_command(board):
    moves = " ".join(move.uci() for move in board.move_stack)
    return f"position fen {board.root().fen(shredder=board.chess960)} moves {moves}"


class Client:
    def __init__(self, command=ZERMELO, **environment):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors, env=os.environ | environment
        )
        self._heard = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()
        (self.greeting,) = self.until("Zermelo ")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None and not self.process.stdin.closed:
                self.send("quit")
            status = self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()
            self.process.stdin.close()
        with self._errors as errors:
            errors.seek(0)
            assert (status, errors.read().decode()) == (0, "")

    def _listen(self):
        for line in self.process.stdout:
            self._heard.put(line.decode().rstrip("\r\n"))
        self._heard.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, *commands):
        """In one write."""
        self.write("".join(f"{command}\n" for command in commands).encode())

    def until(self, text):
        """The lines up to the first that begins with, or if it has spaces around it holds, this text."""
        lines = []
        while not lines or not (text in lines[-1] if text[0] == " " else lines[-1].startswith(text)):
            lines.append(self._heard.get(timeout=PATIENCE_SECONDS))
            assert lines[-1] is not None, f"it ended before {text!r}: {lines[-20:]}"
        return lines

    def rest(self):
        """The lines up to the end of the process."""
        return list(iter(lambda: self._heard.get(timeout=PATIENCE_SECONDS), None))

    def ask(self, *commands):
        """What is said to these commands, up to the `readyok` that follows them."""
        self.send(*commands, "isready")
        return self.until("readyok")[:-1]

    def set(self, name, value):
        return notices(self.ask(f"setoption name {name} value {value}"))

    def answer(self, board=None):
        return Answer(self.until("bestmove")).check(board or chess.Board())

    def search(self, limits, board=None):
        """`board` may be a FEN."""
        board = board if isinstance(board, chess.Board) else chess.Board(board or chess.STARTING_FEN)
        self.send(position_command(board), f"go {limits}")
        return self.answer(board)


def played(moves, fen=chess.STARTING_FEN, chess960=False):
    board = chess.Board(fen, chess960=chess960)
    for move in moves.split():
        board.push_uci(move)
    return board
