"""Games from PGN, with their tags, comments and variations."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.pgn.splitter import KEPT, GameText, ParseFault, split_games, tokenize
from zermelo.formats.pgn.tags import start_of
from zermelo.formats.pgn.tree import TreeBuilder
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.session import until_cut
from zermelo.formats.text import FilePath, name_of

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GameRecord:
    """A game whose every move is legal or a null move, and its number in the file, counted from 1."""

    place: Place
    number: int
    game: chess.pgn.Game
    warnings: tuple[str, ...] = ()
    """A message, with file and line, for each fault that left the main line intact."""


def read_games(path: FilePath, *, encoding: str | None = None) -> Iterator[GameRecord | Skipped]:
    """Stream the games of a PGN file."""
    return at_least_one(map(read_game, read_game_texts(path, encoding=encoding)), name_of(path), "games")


def read_game_texts(path: FilePath, *, encoding: str | None = None) -> Iterator[GameText]:
    """Stream a file's games unparsed, to be sent to workers that call `parse_game`."""
    # Bare moves without tags or numbers are not recognised as PGN, so plain text is tried too.
    return _texts(open_text(path, {Kind.PGN, Kind.OTHER}, Kind.PGN.value, encoding))


def read_game(text: GameText) -> GameRecord | Skipped:
    """`parse_game`, with the warnings logged."""
    record = parse_game(text)
    log_warnings(record)
    return record


def log_warnings(record: GameRecord | Skipped) -> None:
    for warning in record.warnings if isinstance(record, GameRecord) else ():
        _log.warning("%s", warning)


def parse_game(text: GameText) -> GameRecord | Skipped:
    """Replay one game, or name the line and the cause that stop it."""
    try:
        start = start_of(text.tags)
    except InputError as error:
        return text.skipped(error)
    if text.fault:
        return text.skipped(text.fault.message, text.fault.line)
    builder, doubt = TreeBuilder(start.game, start.game.board(), text.tokens), ""
    if not start.is_variant_known:
        doubt = f"the variant {quoted(text.tags['Variant'])} is unknown, and was read as standard chess"
        builder.warnings.append(ParseFault(text.variant_line, doubt))
    try:
        builder.build()
    except InputError as error:
        if start.dropped_chess960_rights:  # A game that uses those rights is Chess960 after all.
            record = parse_game(replace(text, tags=text.tags | {"Variant": "Chess960"}))
            if isinstance(record, GameRecord):
                return record
        return text.skipped(f"{error} ({doubt})" if doubt else error, builder.line)
    warnings = (str(text.skipped(message, line)) for line, message in sorted(text.warnings + builder.warnings))
    return GameRecord(text.place, text.number, start.game, tuple(warnings))


def replay(board: chess.Board, movetext: str) -> chess.Board:
    """The board after the main line of some movetext. It was typed just now, so a warning is an error too."""
    text = tokenize(movetext)
    if text.fault:
        raise InputError(text.fault.message)
    builder = TreeBuilder(chess.pgn.Game(), board.copy(), text.tokens)
    end = builder.build()
    if builder.warnings:
        raise InputError(builder.warnings[0].message.removesuffix(f"; {KEPT}"))
    if movetext.strip() and end.ply() == board.ply():
        raise InputError(f"{quoted(movetext.strip())} is not a move or a FEN")
    return without_null_moves(end)


def without_null_moves(board: chess.Board) -> chess.Board:
    if not all(board.move_stack):
        raise InputError("a position cannot be reached through a null move; give its FEN instead")
    return board


def _texts(file: TextFile) -> Iterator[GameText]:
    text = None
    for text in until_cut(split_games(file.lines, file.name)):
        yield text
    if text is None and file.kind is Kind.OTHER:
        raise InputError(f"{file.name} is {file.kind.value}; expected {Kind.PGN.value}")
