"""Perft suites: EPD lines with `;D1 20 ;D2 400`, or blocks of `id`, `epd` and `perft` lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import chess

from engine.errors import InputError, quoted
from zermelo.formats.epd.lines import looks_like_position, parse_epd
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.session import until_cut
from zermelo.formats.text import FilePath, NumberedLine, is_blank_or_comment

_KEYWORD = re.compile(r"(id|epd|fen|perft)\b[\s:]*(.*)", re.IGNORECASE)
_DEPTH_OPCODE = re.compile(r"d\d+|perft\d*")
# Digits may be grouped in threes, as tables of counts print them.
_COUNT = re.compile(
    r"[\s,]*(?:d|perft\s*)([0-9]{1,3})[\s:=]+([0-9]{1,3}(?:[,_' ][0-9]{3}){1,9}|[0-9]{1,30})(?=[\s,]|$)[\s,]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PerftCase:
    """A position and its expected counts by depth. The name is empty where the file gives none."""

    place: Place
    name: str
    board: chess.Board
    counts: dict[int, int]


def read_perft_suite(
    path: FilePath, *, chess960: bool = False, need_counts: bool = True, encoding: str | None = None
) -> Iterator[PerftCase | Skipped]:
    """Stream a suite's positions. Without `need_counts`, a file of bare positions will do."""
    file = open_text(path, {Kind.PERFT, Kind.EPD}, "a perft suite", encoding)
    cases = (_case(file.name, name, lines, chess960, need_counts) for name, lines in _blocks(file))
    return at_least_one(cases, file.name, "positions")


def _blocks(file: TextFile) -> Iterator[tuple[str, list[NumberedLine]]]:
    """Each position's line, with the `id` before it and the `perft` lines after it."""
    name, next_name = "", ""
    block: list[NumberedLine] = []
    for line in until_cut(file.lines):
        if is_blank_or_comment(line.text):
            continue
        keyword = _KEYWORD.match(line.text)
        word = keyword[1].lower() if keyword else ""
        if keyword and word == "id":
            next_name = keyword[2].strip('";')
        elif keyword and word == "perft" and block and keyword[2][:1].isdigit():
            block.append(line)
        elif word == "epd" or looks_like_position(line.text):
            if block:
                yield name, block
            name, next_name, block = next_name, "", [line]
    if block:
        yield name, block


def _case(file: str, name: str, lines: list[NumberedLine], chess960: bool, need_counts: bool) -> PerftCase | Skipped:
    place = Place(file, lines[0].number)
    counts: dict[int, int] = {}
    try:
        epd = parse_epd(lines[0].text, place, chess960=chess960)
        for opcode, operand in epd.operations:
            if _DEPTH_OPCODE.fullmatch(opcode):
                _add_counts(counts, f"{opcode} {operand}")
        for line in lines[1:]:
            place = Place(file, line.number)
            _add_counts(counts, line.text.partition("#")[0].rstrip("; \t"))
    except InputError as error:
        return Skipped(place, str(error))
    if need_counts and not counts:
        return Skipped(place, "the position has no perft counts, such as `;D1 20`; give --depth to count it anyway")
    return PerftCase(epd.place, name or epd.operand("id"), epd.board, dict(sorted(counts.items())))


def _add_counts(counts: dict[int, int], text: str) -> None:
    position = 0
    while position < len(text):
        count = _COUNT.match(text, position)
        if not count:
            raise InputError(f"{quoted(text[position:])} is not a depth and a whole number of nodes")
        depth, nodes = int(count[1]), int(re.sub(r"\D", "", count[2]))
        if counts.setdefault(depth, nodes) != nodes:
            raise InputError(f"depth {depth} has two counts, {counts[depth]} and {nodes}")
        position = count.end()
