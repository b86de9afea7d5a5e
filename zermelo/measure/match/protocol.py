"""python-chess's UCI client, made exact about time and cheap enough for games at a few thousand nodes a move."""

import re
import time

import chess
import chess.engine

LONGEST_LINE = 1 << 20

_SCORE = re.compile(rb"\sscore\s+(cp|mate)\s+([-+]?\d{1,10})")
_DEPTH = re.compile(rb"\sdepth\s+(\d{1,10})")
_REMARK = re.compile(rb"\sstring\s")


class MatchProtocol(chess.engine.UciProtocol):
    """Reads the clock at the pipe, so that python-chess's work before `go` and after `bestmove` is not charged.

    It also keeps `info` lines from python-chess, which would parse them all while the engine's clock runs.
    """

    def __init__(self) -> None:
        super().__init__()
        self.asked = self.answered = 0.0
        self._scored_line = self._latest_scored_line = self._partial_line = b""
        self._unsent = self._position_line = ""
        self._position_game: object = None
        self._position_moves: list[chess.Move] = []

    def score_and_depth(self) -> tuple[chess.engine.Score | None, int | None]:
        """From the last line with a score before the latest `bestmove`."""
        score, depth = _SCORE.search(self._scored_line), _DEPTH.search(self._scored_line)
        if score is None:
            return None, None
        kind = chess.engine.Cp if score[1] == b"cp" else chess.engine.Mate
        return kind(int(score[2])), int(depth[1]) if depth else None

    def drop_commands(self) -> None:
        """python-chess fails on a late `readyok`, or on the engine's end, while it holds a cancelled command."""
        self.command = self.next_command = None

    def send_line(self, line: str) -> None:
        if line.startswith("position "):
            # A `go` follows at once. Written together, they wake the engine only once.
            self._position_line = line
            self._unsent = line + "\n"
            return
        if line.startswith("go"):
            self._latest_scored_line = b""
        if line.startswith(("go", "ponderhit")) and not line.startswith("go ponder"):
            self.asked = time.perf_counter()
        super().send_line(self._unsent + line)
        self._unsent = ""

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        now = time.perf_counter()
        assert isinstance(data, bytes)
        *lines, rest = (self._partial_line + data).split(b"\n")
        self._partial_line = rest[:LONGEST_LINE]
        for line in map(bytes.lstrip, lines):
            if line.startswith(b"info"):
                if b"score" in line and not _REMARK.search(line.partition(b"score")[0]):
                    self._latest_scored_line = line
                continue
            if line.startswith(b"bestmove"):
                self.answered = now
                self._scored_line = self._latest_scored_line
            super().pipe_data_received(fd, line.decode(errors="replace").encode() + b"\n")

    # The two methods below only save time. If python-chess stops calling them, nothing else changes.

    def _position(self, board: chess.Board) -> None:
        """Add to the last `position` line, where python-chess would spell out the whole game again."""
        known = self._position_moves
        if known and self._position_game is self.game and board.move_stack[: len(known)] == known:
            self.send_line(" ".join([self._position_line, *(move.uci() for move in board.move_stack[len(known) :])]))
            self.board = board.copy(stack=False)
        else:
            super()._position(board)
        self._position_game, self._position_moves = self.game, board.move_stack.copy()

    def _configure(self, options: chess.engine.ConfigMapping) -> None:
        """Options stay as they were set, so there is no need to go through them all before each move."""
        if options:
            super()._configure(options)
