"""Opening positions for matches, from EPD, FENs or PGN."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import chess

from zermelo.formats.epd import looks_like_position, read_epd
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.pgn import RESULTS, GameRecord, parse_game, report_slips
from zermelo.formats.pgn_tokens import split_games
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.session import until_cut
from zermelo.formats.text import FilePath, NumberedLine, is_remark

_ENDS = (*RESULTS, "*")
_FIRST_MOVE = re.compile(r"1\s*\.(?!\s*\.)")
_MOVE = re.compile(r"[a-h][1-8]|^(?:\*|1-0|0-1|1/2-1/2)$")


@dataclass(frozen=True)
class Opening:
    """A position to play on from. The moves of a PGN opening are on the board's stack."""

    place: Place
    board: chess.Board


Unparsed = Callable[[], Iterator[Opening | Skipped]]
"""The text of one record. Calling it parses it."""


def read_openings(
    path: FilePath, *, chess960: bool = False, encoding: str | None = None
) -> Iterator[Opening | Skipped]:
    """Stream the openings of a file. `chess960` marks even those whose castling rights look standard."""
    return cast(Iterator[Opening | Skipped], skim_openings(path, math.inf, chess960=chess960, encoding=encoding))


def skim_openings(
    path: FilePath, parsed: float, *, chess960: bool = False, encoding: str | None = None
) -> Iterator[Opening | Skipped | Unparsed]:
    """The same, with only the first `parsed` records parsed, since that takes far longer than reading them."""
    file = open_text(path, {Kind.EPD, Kind.PERFT, Kind.PGN}, "openings as EPD, FENs or PGN", encoding)

    def parse(number: int, lines: Iterable[NumberedLine]) -> Iterator[Opening | Skipped]:
        if file.kind is not Kind.PGN:
            part = TextFile(file.name, file.kind, iter(lines))
            return read_epd(part, lambda epd: _playable(epd.place, epd.board), chess960=chess960)
        texts = (replace(text, number=number + text.number - 1) for text in split_games(lines, file.name))
        return (game if isinstance(game, Skipped) else _after(game, chess960) for game in map(parse_game, texts))

    def records() -> Iterator[Opening | Skipped | Unparsed]:
        # Counting the ranks is much quicker than the test after it. Parsing passes over what proves to be a remark.
        positions = ((line,) for line in file.lines if line.text.count("/") == 7 or looks_like_position(line.text))
        count = 0
        for lines in _games(file.lines) if file.kind is Kind.PGN else positions:
            for record in parse(count + 1, lines) if count < parsed else [partial(parse, count + 1, lines)]:
                count += 1
                yield record

    return at_least_one(until_cut(records()), file.name, "openings")


def _games(lines: Iterable[NumberedLine]) -> Iterator[list[NumberedLine]]:
    """Cuts PGN where a glance shows that a game begins. Now and then a piece holds several."""
    piece: list[NumberedLine] = []
    last, has_moves, in_comment, brackets = "", False, False, 0
    for line in lines:
        if text := line.text:
            is_tag = text[0] == "[" and text[-1] == "]" and '"' in text
            after_blank = not (piece and piece[-1].text)
            begins = is_tag or ((after_blank or last.endswith(_ENDS)) and _FIRST_MOVE.match(text) and not brackets)
            if has_moves and begins and (not in_comment or (is_tag and after_blank)):
                yield piece
                piece, has_moves, in_comment, brackets = [], False, False, 0
            if not is_tag and (in_comment or not is_remark(text)):
                last, has_moves = text, has_moves or bool(_MOVE.search(text))
                brackets += text.count("(") - text.count(")")
                in_comment = text.rfind("{") > text.rfind("}") or (in_comment and "}" not in text)
        if text or (piece and piece[-1].text):
            piece.append(line)
    yield piece


def _after(record: GameRecord, chess960: bool) -> Opening | Skipped:
    report_slips(record)
    board = record.game.board()
    board.chess960 |= chess960
    for move in record.game.mainline_moves():
        if not move:
            return Skipped(record.place, f"game {record.number}: an opening cannot hold a null move")
        board.push(move)
    return _playable(record.place, board)


def _playable(place: Place, board: chess.Board) -> Opening | Skipped:
    if outcome := board.outcome():
        return Skipped(place, f"the game is already over ({outcome.termination.name.lower().replace('_', ' ')})")
    return Opening(place, board)
