"""Games from PGN, with their tags, comments and variations."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.comments import add_comment
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.pgn_tags import empty_game
from zermelo.formats.pgn_tokens import KEPT, GameText, Slip, TokenType, split_games, tokenize
from zermelo.formats.pgn_tree import DRAW as DRAW
from zermelo.formats.pgn_tree import RESULTS as RESULTS
from zermelo.formats.pgn_tree import TreeBuilder
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.session import until_cut
from zermelo.formats.text import FilePath

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GameRecord:
    """A game whose every move is legal or a null move, and its number in the file, counted from 1."""

    place: Place
    number: int
    game: chess.pgn.Game
    slips: tuple[str, ...] = ()
    """A message, with file and line, for each fault that left the main line whole."""


def read_games(path: FilePath, *, encoding: str | None = None) -> Iterator[GameRecord | Skipped]:
    """Stream the games of a PGN file."""
    return games_in(_open(path, encoding))


def read_game_texts(path: FilePath, *, encoding: str | None = None) -> Iterator[GameText]:
    """Stream a file's games unparsed, to be sent to workers that call `parse_game`."""
    return _texts(_open(path, encoding))


def games_in(file: TextFile) -> Iterator[GameRecord | Skipped]:
    """The games of a file that is already open. Their slips are logged as warnings."""
    for record in at_least_one(map(parse_game, _texts(file)), file.name, "games"):
        report_slips(record)
        yield record


def report_slips(record: GameRecord | Skipped) -> None:
    for slip in record.slips if isinstance(record, GameRecord) else ():
        _log.warning("%s", slip)


def parse_game(text: GameText) -> GameRecord | Skipped:
    """Replay one game, or name the line and the cause that stop it."""

    def at(line: int, cause: object) -> Skipped:
        return Skipped(Place(text.place.file, line), f"game {text.number}: {cause}")

    try:
        game, unknown_variant = empty_game(text.tags)
    except InputError as error:
        return at(text.place.line, error)
    if text.fault:
        return at(text.fault.place.line, text.fault.cause)
    slips, doubt = list(text.slips), ""
    if unknown_variant:
        doubt = f"the variant {quoted(unknown_variant)} is unknown, and was read as standard chess"
        slips.append(Slip(text.variant_line, doubt))
        add_comment(game, f"Variant: {unknown_variant}")
    builder = TreeBuilder(game, game.board(), text.tokens)
    try:
        builder.build()
    except InputError as error:
        return at(builder.line, f"{error} ({doubt})" if doubt else error)
    return GameRecord(text.place, text.number, game, tuple(str(at(*slip)) for slip in sorted(slips + builder.slips)))


def replay(board: chess.Board, movetext: str) -> chess.Board:
    """The board after the main line of some movetext. It was typed just now, so a slip is an error too."""
    text = tokenize(movetext)
    if text.fault:
        raise InputError(text.fault.cause)
    if movetext.strip() and not any(token.type is TokenType.WORD for token in text.tokens):
        raise InputError(f"{quoted(movetext.strip())} is not a move or a FEN")
    builder = TreeBuilder(chess.pgn.Game(), board.copy(), text.tokens)
    end = builder.build()
    if builder.slips:
        raise InputError(builder.slips[0].cause.removesuffix(f"; {KEPT}"))
    return end


def _open(path: FilePath, encoding: str | None) -> TextFile:
    # Bare moves without tags or numbers have no sign to be known by, so plain text gets its chance.
    return open_text(path, {Kind.PGN, Kind.OTHER}, Kind.PGN.value, encoding)


def _texts(file: TextFile) -> Iterator[GameText]:
    text = None
    for text in until_cut(split_games(file.lines, file.name)):
        yield text
    if text is None and file.kind is Kind.OTHER:
        raise InputError(f"{file.name} is {file.kind.value}; expected {Kind.PGN.value}")
