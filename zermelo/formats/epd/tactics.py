"""Tactical suites: EPD with `bm`, `am`, `dm` or points, the Lichess puzzle CSV, and PGN puzzles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import chess

from engine.errors import InputError, quoted
from zermelo.formats.epd.lines import Epd, parse_epd
from zermelo.formats.fen import parse_fen
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.limits import MAX_GAME_PLIES
from zermelo.formats.moves import MoveError, parse_move
from zermelo.formats.pgn.games import GameRecord, read_game
from zermelo.formats.pgn.splitter import split_games
from zermelo.formats.position_lists import PositionText, positions_in
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.session import until_cut
from zermelo.formats.text import FilePath

_EXPECTED = "a tactical suite (EPD with solutions, the Lichess puzzle CSV, or PGN with FEN tags)"
_MATE = re.compile(r"(?<!\S)[#M]\s?([-+]?[0-9]{1,4})", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,]+")
_NOT_A_MOVE = re.compile(r"\d+\.+|\.+|e\.?p\.?|or|[!?+]+")
_POINTS = re.compile(r"([^\s,]+?)\s*=\s*([0-9]{1,6})(?:[\s,]+|$)")
_POINTS_LIST = re.compile(r"(?:[^\s,=]*(?:[a-h][1-8]|-[O0])(?:=?[QRBN])?[+#]?\s*=\s*[0-9]{1,6}(?:[\s,]+|$))++")
_GAMES_TO_LOOK_AT = 50


@dataclass(frozen=True)
class Problem:
    """A position, and whichever kinds of solution its file gives."""

    place: Place
    name: str
    board: chess.Board
    best: tuple[chess.Move, ...] = ()
    avoid: tuple[chess.Move, ...] = ()
    mate: int | None = None
    """The shortest mate, in moves; negative when the side to move is the one mated."""
    points: dict[chess.Move, int] = field(default_factory=dict)
    line: tuple[chess.Move, ...] = ()
    """The moves of both sides, of which the solver must find every one of its own."""


def read_problems(
    path: FilePath, *, chess960: bool = False, encoding: str | None = None
) -> Iterator[Problem | Skipped]:
    """Stream the problems of a suite in any of the three forms."""
    file = open_text(path, {Kind.EPD, Kind.PUZZLE_TABLE, Kind.PGN}, _EXPECTED, encoding)
    if file.kind is Kind.PGN:
        return at_least_one(_from_games(file), file.name, "games")
    problems = (_problem(text, chess960) for text in until_cut(positions_in(file)))
    return at_least_one(problems, file.name, "positions" if file.kind is Kind.EPD else "puzzles")


def _problem(text: PositionText, chess960: bool) -> Problem | Skipped:
    try:
        return _from_row(text) if text.columns else _from_epd(parse_epd(text.line, text.place, chess960=chess960))
    except InputError as error:
        return Skipped(text.place, str(error))


def _from_epd(epd: Epd) -> Problem:
    if not any(epd.board.legal_moves):
        ending = "checkmate" if epd.board.is_check() else "stalemate"
        raise InputError(f"there is no move to find: the position is {ending}")
    mates = _MATE.findall(epd.operand("bm"))
    best = _moves(epd.board, "bm", _MATE.sub("", epd.operand("bm")))
    avoid = _moves(epd.board, "am", epd.operand("am"))
    mate = _mate(epd.operand("dm") or "".join(mates[:1]))
    points = _points(epd)
    if points and not best:
        best = tuple(move for move, worth in points.items() if worth == max(points.values()))
    if not (best or avoid or mate):
        raise InputError("the position has no solution; expected bm, am or dm")
    if both := set(best) & set(avoid):
        raise InputError(f"{epd.board.san(both.pop())} is given both as bm and as am")
    return Problem(epd.place, epd.operand("id"), epd.board, best, avoid, mate, points)


def _moves(board: chess.Board, opcode: str, operand: str) -> tuple[chess.Move, ...]:
    words = (word for word in _SEPARATORS.split(operand) if word and not _NOT_A_MOVE.fullmatch(word))
    try:
        return tuple(parse_move(board, re.sub(r"^\d+\.+", "", word)) for word in words)
    except MoveError as error:
        raise InputError(f"in {opcode}, {error}") from None


def _mate(text: str) -> int | None:
    if not text:
        return None
    if not re.fullmatch(r"#?[-+]?[0-9]{1,4}", text) or not (moves := int(text.removeprefix("#"))):
        raise InputError(f"{quoted(text)} is not a number of moves to mate")
    return moves


def _points(epd: Epd) -> dict[chess.Move, int]:
    """The Strategic Test Suite's `c0 "f5=10, Bf2=3"`. In other files `c0` is a free comment."""
    comment = epd.operand("c0")
    if not _POINTS_LIST.fullmatch(comment):
        return {}
    return {move: int(worth) for word, worth in _POINTS.findall(comment) for move in _moves(epd.board, "c0", word)}


def _from_games(file: TextFile) -> Iterator[Problem | Skipped]:
    games = map(read_game, until_cut(split_games(file.lines, file.name)))
    first = list(islice(games, _GAMES_TO_LOOK_AT))
    whole = [_is_whole_game(record) for record in first if isinstance(record, GameRecord)]
    if whole and all(whole):
        raise InputError(f"{file.name} is a PGN file of whole games, not puzzles; expected {_EXPECTED}")
    for record in chain(first, games):
        yield record if isinstance(record, Skipped) else _from_game(record)


def _is_whole_game(record: GameRecord) -> bool:
    """Told by the pawns, since a Chess960 game has a FEN tag too."""
    return record.game.board().pawns == chess.BB_RANK_2 | chess.BB_RANK_7


def _from_game(record: GameRecord) -> Problem | Skipped:
    """Only the first move is asked for, since an author's later moves are seldom the only good ones."""
    game, board = record.game, record.game.board()
    moves = list(game.mainline_moves())
    if _is_whole_game(record):
        cause = "this is a game from the start position, not a puzzle"
    elif not moves or not moves[0]:
        cause = "the puzzle has no solution"
    else:
        end = game.end().board()
        # A printed mate need not be the shortest, so it is a distance only where a tag says so.
        stated = re.search(r"mate in ([1-9][0-9]{0,3})\b", game.headers.get("Termination", ""), re.IGNORECASE)
        mate = int(stated[1]) if stated and (end.turn != board.turn or not end.is_checkmate()) else None
        return Problem(record.place, f"game {record.number}", board, best=(moves[0],), mate=mate)
    return Skipped(record.place, f"game {record.number}: {cause}")


def _from_row(text: PositionText) -> Problem:
    """Lichess gives the position before the opponent's move, and that move first."""
    board = parse_fen(text.cell("fen"))
    words = text.cell("moves").split()
    if len(words) > MAX_GAME_PLIES:
        raise InputError(f"the puzzle is longer than {MAX_GAME_PLIES:,} plies")
    if not words or len(words) % 2:
        raise InputError(
            f"a Lichess puzzle lists the opponent's move and then the reply, in pairs, but this has {len(words)} moves"
        )
    for word in words:
        board.push(parse_move(board, word))
    line = tuple(board.move_stack[1:])
    for _ in line:
        board.pop()
    return Problem(text.place, text.name, board, line=line)
