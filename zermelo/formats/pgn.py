"""Games from PGN, with their tags, comments and variations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.fen import parse_fen
from zermelo.formats.kinds import Kind, TextFile, open_text
from zermelo.formats.limits import MAX_GAME_PLIES, MAX_VARIATION_DEPTH
from zermelo.formats.moves import MoveError, parse_move
from zermelo.formats.pgn_tokens import GameText, Token, TokenType, split_games, tokenize
from zermelo.formats.records import Place, Skipped, at_least_one
from zermelo.formats.text import FilePath, plain_symbols

DRAW = "1/2-1/2"
RESULTS = ("1-0", "0-1", DRAW)

_STANDARD_NAMES = {"", "standard", "chess", "classical", "normal", "fromposition", "orthodox"}
_CHESS960_NAMES = re.compile(
    r"(?:chess)?960|d?frc|(?:double)?fischerr?andom(?:chess)?(?:960)?|freestyle(?:chess)?|wildfr"
)
# The standard's numeric annotation glyphs, by the symbols that stand for them in print.
_GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16, "-/+": 17, "∓": 17,
    "+-": 18, "-+": 19, "N": 146,
}  # fmt: skip
_TRAILING_GLYPH = re.compile(r"(?<=[1-8+])(?:\+/?[-=]|[-=]/?\+|[=±∓⩲⩱∞])$")
_LONGEST_GLYPH = len("$255")
_DETACHED_MARKS = {"+", "++", "#", "mate"}


@dataclass(frozen=True)
class GameRecord:
    """A game whose every move is legal or a null move, and its number in the file, counted from 1."""

    place: Place
    number: int
    game: chess.pgn.Game


def read_games(path: FilePath) -> Iterator[GameRecord | Skipped]:
    """Stream the games of a PGN file."""
    return games_in(_open(path))


def read_game_texts(path: FilePath) -> Iterator[GameText]:
    """Stream a file's games unparsed, to be sent to workers that call `parse_game`."""
    return _texts(_open(path))


def games_in(file: TextFile) -> Iterator[GameRecord | Skipped]:
    """The games of a file that is already open."""
    return at_least_one(map(parse_game, _texts(file)), file.name, "games")


def parse_game(text: GameText) -> GameRecord | Skipped:
    """Replay one game, or name the line and the cause that stop it."""
    line = text.place.line
    try:
        game = _empty_game(text.tags)
        if text.fault:
            line = text.fault.place.line
            raise InputError(text.fault.cause)
        builder = _Builder(game, game.board())
        for token in text.tokens:
            line = token.line
            builder.take(token)
        builder.finish()
    except InputError as error:
        return Skipped(Place(text.place.file, line), f"game {text.number}: {error}")
    return GameRecord(text.place, text.number, game)


def replay(board: chess.Board, movetext: str) -> chess.Board:
    """The board after the main line of some movetext."""
    text = tokenize(movetext)
    if text.fault:
        raise InputError(text.fault.cause)
    if movetext.strip() and not any(token.type is TokenType.WORD for token in text.tokens):
        raise InputError(f"{quoted(movetext.strip())} is not a move or a FEN")
    builder = _Builder(chess.pgn.Game(), board.copy())
    for token in text.tokens:
        builder.take(token)
    return builder.finish()


def _open(path: FilePath) -> TextFile:
    # Bare moves without tags or numbers have no sign to be known by, so plain text gets its chance.
    return open_text(path, {Kind.PGN, Kind.OTHER}, Kind.PGN.value)


def _texts(file: TextFile) -> Iterator[GameText]:
    text = None
    for text in split_games(file.lines, file.name):
        yield text
    if text is None and file.kind is Kind.OTHER:
        raise InputError(f"{file.name} is {file.kind.value}; expected {Kind.PGN.value}")


def _empty_game(tags: dict[str, str]) -> chess.pgn.Game:
    """A game with these tags, spelled so that python-chess sets up the same board from them."""
    variant = re.sub(r"[\W_]", "", tags.get("Variant", "").lower())
    chess960 = bool(_CHESS960_NAMES.fullmatch(variant))
    game = chess.pgn.Game()
    game.headers.update(tags)
    if not chess960 and variant not in _STANDARD_NAMES and not game.headers.is_wild():
        raise InputError(f"the variant {quoted(tags['Variant'])} is not standard chess or Chess960")
    if tags.get("FEN", "").strip():
        board = parse_fen(tags["FEN"], chess960=chess960)
        chess960 = board.chess960
        if not _reads_alike(tags["FEN"], board):
            game.headers["FEN"] = board.fen()
    else:
        game.headers.pop("FEN", None)
    if chess960 and not game.headers.is_chess960():
        game.headers["Variant"] = "Chess960"
    try:
        game.headers.variant()
    except ValueError:
        game.headers["Variant"] = "Standard"
    return game


def _reads_alike(fen: str, board: chess.Board) -> bool:
    try:
        theirs = chess.Board(fen, chess960=board.chess960)
    except ValueError:
        return False
    return theirs == board and theirs.castling_rights == board.castling_rights


@dataclass
class _Branch:
    """The main line, or a variation that is still open."""

    node: chess.pgn.GameNode
    replaced: chess.Move | None = None
    plies: int = 0
    early_comments: list[str] = field(default_factory=list)


class _Builder:
    """Grows a game's tree token by token, on one board that is wound back when a variation ends."""

    def __init__(self, game: chess.pgn.Game, board: chess.Board) -> None:
        self._game = game
        self._board = board
        self._branches = [_Branch(game)]

    def take(self, token: Token) -> None:
        match token.type:
            case TokenType.WORD:
                self._word(token.text)
            case TokenType.GLYPH:
                self._glyph(token.text.removeprefix("\\"))  # Text that passed through source code has `\$14`.
            case TokenType.COMMENT if token.text:
                branch = self._branches[-1]
                opens_variation = branch.replaced is not None and not branch.plies
                (branch.early_comments if opens_variation else branch.node.comments).append(token.text)
            case TokenType.OPEN:
                self._open_variation()
            case TokenType.CLOSE:
                self._close_variation()
            case TokenType.RESULT if len(self._branches) == 1 and token.text != "*":
                self._result(plain_symbols(token.text).replace(" ", "").replace(":", "-"))

    def finish(self) -> chess.Board:
        if len(self._branches) > 1:
            raise InputError("a variation is opened with ( and never closed")
        return self._board

    def _result(self, result: str) -> None:
        """The tag holds where it gives a result in the standard's spelling."""
        if self._game.headers["Result"] not in RESULTS:
            self._game.headers["Result"] = result if result in RESULTS else DRAW

    def _word(self, word: str) -> None:
        plain = plain_symbols(word)
        if plain in _GLYPHS:
            self._glyph(plain)
        elif glyph := _TRAILING_GLYPH.search(plain):
            self._move(plain[: glyph.start()])
            self._glyph(glyph[0])
        elif word not in _DETACHED_MARKS:
            self._move(word)

    def _move(self, word: str) -> None:
        board, branch = self._board, self._branches[-1]
        if len(board.move_stack) >= MAX_GAME_PLIES:
            raise InputError(f"the game is longer than {MAX_GAME_PLIES:,} plies")
        try:
            move = parse_move(board, word, allow_null=True)
        except MoveError as error:
            where = " in a variation" if len(self._branches) > 1 else ""
            side = chess.COLOR_NAMES[board.turn].capitalize()
            raise MoveError(f"{side}'s move {board.fullmove_number}{where}: {error}") from None
        branch.node = branch.node.add_variation(move, starting_comment=branch.early_comments)
        branch.early_comments = []
        branch.plies += 1
        board.push(move)

    def _glyph(self, symbol: str) -> None:
        if not symbol.startswith("$"):
            self._branches[-1].node.nags.add(_GLYPHS.get(symbol) or _GLYPHS[symbol[:2]])
        elif len(symbol) <= _LONGEST_GLYPH:
            self._branches[-1].node.nags.add(int(symbol[1:]))
        else:
            raise InputError(f"{quoted(symbol)} is not an annotation glyph")

    def _open_variation(self) -> None:
        branch = self._branches[-1]
        if not branch.plies or branch.node.parent is None:
            raise InputError("a variation is opened before any move that it could replace")
        if len(self._branches) > MAX_VARIATION_DEPTH:
            raise InputError(f"variations are nested more than {MAX_VARIATION_DEPTH} deep")
        self._branches.append(_Branch(branch.node.parent, replaced=self._board.pop()))

    def _close_variation(self) -> None:
        branch = self._branches[-1]
        if branch.replaced is None:
            raise InputError("a variation is closed with ) but was never opened")
        self._branches.pop()
        for _ in range(branch.plies):
            self._board.pop()
        self._board.push(branch.replaced)
        self._branches[-1].node.comments.extend(branch.early_comments)
