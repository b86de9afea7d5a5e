"""Writing PGN in which users' text stays text, and a log that grows by whole games."""

import contextlib
import os
import re
from collections.abc import Iterable

import chess.pgn

from engine.errors import InputError
from zermelo.formats.kinds import Kind, open_text
from zermelo.formats.output import check_output, write_errors
from zermelo.formats.pgn.comments import CHESS_2, comments_after, comments_of, starting_comments_of
from zermelo.formats.pgn.tags import RESULTS
from zermelo.formats.text import FilePath, archive_module, tidy

_BRACES_TO_PARENTHESES = str.maketrans("{}", "()")
# The standard keeps a line under 80 characters. python-chess counts the space after a token among these.
_COLUMNS = 80
# A piece that a line may begin with. Readers pass over a line that begins with %, take one that begins with [ for a
# tag, and know a command such as [%clk 0:03:00] only in one piece.
_COMMENT_PIECE = re.compile(r"(?:\{ )?(?:\[%[^\[\]]{1,70}\]|\S| (?=%|\[[^%]|\}))++ *")
_GAME_SEPARATOR = b"\n\n"


def tag_value(text: str) -> str:
    """Any text made fit for `game.headers`: one line, without control characters."""
    return tidy(text).replace("\t", " ")


def game_text(game: chess.pgn.Game) -> str:
    """The game as PGN, with the blank line that separates it from the next."""
    exporter = _Exporter(columns=_COLUMNS)
    for name, value in game.headers.items():
        # python-chess 1.11 leaves the escaping to its caller.
        exporter.visit_header(name, tag_value(value) if CHESS_2 else re.sub(r'["\\]', r"\\\g<0>", tag_value(value)))
    exporter.end_headers()
    exporter.write_comments(comments_of(game))
    exporter.write_line_from(game.next(), game.board())
    exporter.visit_result(game.headers["Result"] if game.headers.get("Result") in RESULTS else "*")
    return exporter.result() + "\n\n"


class _Exporter(chess.pgn.StringExporter):
    """python-chess would move a comment that follows a variation, and does not wrap a long one."""

    def write_line_from(self, node: chess.pgn.ChildNode | None, board: chess.Board) -> None:
        while node:
            self.write_comments(starting_comments_of(node))
            self.visit_move(board, node.move)
            for glyph in sorted(node.nags):
                self.visit_nag(glyph)
            variations = node.parent.variations[1:] if node.is_main_variation() else []
            comments = comments_of(node)
            later = [_take(comments_after(variation), comments) for variation in variations]
            self.write_comments(comments)
            for variation, after in zip(variations, later, strict=True):
                self.begin_variation()
                self.write_line_from(variation, board.copy(stack=False))
                self.end_variation()
                self.write_comments(after)
            board.push(node.move)
            node = node.next()

    def write_comments(self, comments: Iterable[str]) -> None:
        for text in comments:
            if safe := tag_value(text).translate(_BRACES_TO_PARENTHESES):  # PGN has no way to escape a brace.
                whole = f"{{ {safe} }} "
                for piece in [whole] if len(whole) <= _COLUMNS else _COMMENT_PIECE.findall(whole):
                    self.write_token(piece)
                self.force_movenumber = True


def _take(wanted: list[str], comments: list[str]) -> list[str]:
    """Remove the wanted comments from a move's. One may have been edited or deleted since it was read."""
    return [comments.pop(comments.index(text)) for text in wanted if text in comments]


class GameLog:
    """A PGN file that games are added to, after those that it already holds. It never ends in part of a game."""

    def __init__(self, path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
        check_output(path, inputs)
        self._path = path
        self._separator = b""
        if os.path.isfile(path) and os.path.getsize(path):
            self._separator = _separator_after(path)

    def append(self, game: chess.pgn.Game | str) -> None:
        """Add a game, or the text that `game_text` made of one."""
        text = game if isinstance(game, str) else game_text(game)
        data = self._separator + text.rstrip().encode("utf-8", "replace") + _GAME_SEPARATOR
        with write_errors(self._path), open(self._path, "ab", buffering=0) as log:
            size = os.fstat(log.fileno()).st_size
            try:
                while data:
                    data = data[log.write(data) :]
            finally:
                if data:
                    with contextlib.suppress(OSError):
                        log.truncate(size)
        self._separator = b""


def _separator_after(path: FilePath) -> bytes:
    """What must come between the file's last game and a new one."""
    open_text(path, {Kind.PGN}, "a PGN file to add games to")
    with write_errors(path), open(path, "rb") as log:
        if archive_module(log.peek()):
            raise InputError(f"cannot add games to {os.fspath(path)}: it is compressed")
        log.seek(max(0, os.path.getsize(path) - len(_GAME_SEPARATOR)))
        ending = log.read()
    if b"\0" in ending:
        raise InputError(f"cannot add games to {os.fspath(path)}: it is not UTF-8 text")
    return b"" if ending == _GAME_SEPARATOR else _GAME_SEPARATOR
