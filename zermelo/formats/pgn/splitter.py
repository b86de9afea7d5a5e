"""Cutting a stream of PGN into games, and each game into tags and tokens. No chess is played here.

python-chess's own reader passes over whatever it does not understand, and so reads `Sf3` as the pawn move f3. Here
every character of the movetext ends up in a token.
"""

import enum
import io
import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import quoted
from zermelo.formats.limits import MAX_GAME_CHARACTERS, MAX_GAME_TOKENS
from zermelo.formats.moves import looks_like_move
from zermelo.formats.pgn.tags import TAG_START, damaged_tag, well_formed_tag
from zermelo.formats.records import CutShortError, Place, Skipped
from zermelo.formats.text import NumberedLine, plain_symbols, tidy


class TokenType(enum.Enum):
    COMMENT = enum.auto()
    LINE_COMMENT = enum.auto()  # A comment from a semicolon to the end of its line.
    OPEN = enum.auto()
    CLOSE = enum.auto()
    RESULT = enum.auto()
    NUMBER = enum.auto()
    GLYPH = enum.auto()
    WORD = enum.auto()
    MOVES = enum.auto()  # A run of moves in SAN, with their numbers and glyphs.


class Token(NamedTuple):
    type: TokenType
    text: str
    line: int


class ParseFault(NamedTuple):
    line: int
    message: str


@dataclass
class GameText:
    """One game, not yet replayed. It is flat, so it can be sent to another process however long the game is."""

    place: Place
    number: int
    tags: dict[str, str] = field(default_factory=dict)
    pieces: list[Token] = field(default_factory=list)
    """The movetext, with each run of plain moves still in one piece, since making tokens is most of the cost."""
    fault: ParseFault | None = None
    warnings: list[ParseFault] = field(default_factory=list)
    """The faults that leave the main line whole."""
    variant_line: int = 0

    @property
    def tokens(self) -> list[Token]:
        return [token for piece in self.pieces for token in _tokens_of(piece)]

    def skipped(self, cause: object, line: int | None = None) -> Skipped:
        return Skipped(Place(self.place.file, line or self.place.line), f"game {self.number}: {cause}")


KEPT = "the text is kept as a comment"
_VERSUS = r"\s?[-:\u2010-\u2014\u2212]\s?"
_OTHER_RESULTS = r"0:0|0\s[-:]\s0|1/2|\*"  # A plain 0-0 may be castling, which only the tree can tell.
_HALF = "(?:1/2|\u00bd|0[.,]5)"
_WORD_END = r"(?![^\s(){};,\[])"
_TOKEN = re.compile(
    rf"""[\s,]*+(?:
        (?P<COMMENT>[{{;]|\(\s*=\s*\))  # (=) is a draw offer
      | (?P<OPEN>\((?!e\.?p\.?\))) | (?P<CLOSE>\))
      | (?P<RESULT>(?:1{_VERSUS}0|0{_VERSUS}(?:{_HALF}|1)|{_HALF}{_VERSUS}(?:{_HALF}|0)|{_OTHER_RESULTS}){_WORD_END})
      | (?P<NUMBER>[0-9]+\s*[.\u2026]+|[1-9][0-9]*{_WORD_END}|[.\u2026]+|\(?e\.?p\.?\)?[+\#]?{_WORD_END})
      | (?P<GLYPH>\\?\$[0-9]+|[!?]+)
      | (?P<WORD>[^\s(){{}};,$!?*]+(?:\([QRBN]\)[+\#]?)?|\S)
    )""",
    re.VERBOSE,
)
_MOVE = r"[NBRQKOa-h][NBRQOa-h1-8x=+#-]++[!?]*+"
_MOVES = re.compile(rf"{_MOVE}(?: ++(?:[0-9]++\.++ *+)?(?:{_MOVE}|\$[0-9]++)(?!\S))++")
_COMMENT_LINE_STARTS = ("#", "%", "//")
_FIRST_MOVE = re.compile(r"1\s*\.(?!\s*[.\u2026])")
_BRACE = re.compile("[{}]")
# A line that is a tag but for its start: the bracket is missing, or has a stray mark before it.
_UNOPENED_TAG = re.compile(r'(?:[^\s;]?\[)?\w++\s*+"[^"]*+"\s*+\]$')
_AFTER_STRAY_TEXT = re.compile(rf"{TAG_START.pattern}|\{{[^{{}}]*+\}}|(?<![\w(])1\.|$")


def split_games(lines: Iterable[NumberedLine], file: str) -> Iterator[GameText]:
    """Each game of the stream in turn. A fault in one game does not reach into the next."""
    return _Splitter(file).split(lines)


def split_text(text: str, name: str) -> Iterator[GameText]:
    """The same for PGN that is not in a file. `name` stands for it in messages."""
    lines = enumerate(io.StringIO(text, newline=None), start=1)
    return split_games((NumberedLine(number, tidy(line)) for number, line in lines), name)


def tokenize(movetext: str) -> GameText:
    """Moves that are given on their own, and so are all one game with nothing to pass over."""
    return next(_Splitter("", alone=True).split([NumberedLine(1, movetext)]), GameText(Place("", 1), 1))


def _tokens_of(piece: Token) -> list[Token]:
    if piece.type is not TokenType.MOVES:
        return [piece]
    found = _TOKEN.finditer(piece.text)
    return [Token(TokenType[kind], match[kind], piece.line) for match in found if (kind := match.lastgroup)]


class _Splitter:
    """Adds each line to the current game, and finishes that game when the next one begins."""

    def __init__(self, file: str, *, alone: bool = False) -> None:
        self._file = file
        self._alone = alone
        self._after_blank = True
        self._begin(1)

    def _begin(self, number: int) -> None:
        self._game = GameText(Place(self._file, 0), number)  # Its first tag or token gives it its line.
        self._comment: list[str] | None = None
        self._comment_line = 0
        self._characters = 0
        self._count = 0
        self._depth = 0
        self._has_moves = False
        self._has_result = False

    def split(self, lines: Iterable[NumberedLine]) -> Iterator[GameText]:
        try:
            for line in lines:
                yield from self._read(line)
        except CutShortError:
            if self._has_result:  # Otherwise the cut runs through the current game.
                yield from self._finish()
            raise
        yield from self._finish()

    def _read(self, line: NumberedLine) -> Iterator[GameText]:
        if self._comment is not None and self._after_blank and well_formed_tag(line.text):
            yield from self._finish()
        if self._comment is not None:
            yield from self._scan(line, self._read_comment(line, 0))
        elif not line.text:
            if self._has_result:
                yield from self._finish()
        elif TAG_START.match(line.text) and not self._alone:  # As `_scan` would, but sooner.
            yield from self._scan(line, (yield from self._read_tag(line, 0)))
        elif self._alone or not self._is_clutter(line.text):
            if self._after_blank and self._has_moves and not self._depth and _FIRST_MOVE.match(line.text):
                yield from self._finish()
            yield from self._scan(line, 0)
        self._after_blank = not line.text

    def _finish(self) -> Iterator[GameText]:
        game = self._game
        if self._comment is not None:
            game.fault = game.fault or ParseFault(self._comment_line, "a comment is opened with { and never closed")
        is_game = bool(game.tags or game.fault or self._has_moves)
        if is_game:
            yield game
        self._begin(game.number + is_game)

    def _is_clutter(self, text: str) -> bool:
        """Comment lines are passed over anywhere; titles and other prose only between games."""
        if text.startswith(_COMMENT_LINE_STARTS):
            return True
        if not self._has_result and (self._game.tags or self._has_moves):
            return False
        if _UNOPENED_TAG.match(text):
            return False
        if text.startswith(("{", "[")):
            return text.startswith("[") and '"' not in plain_symbols(text)
        first = _TOKEN.match(text)
        if first is None or (first.lastgroup == "NUMBER" and "." in first["NUMBER"]):
            return first is None
        if first.lastgroup == "NUMBER":
            first = _TOKEN.match(text, first.end())
        return not (first and first["WORD"] and looks_like_move(first["WORD"]))

    def _scan(self, line: NumberedLine, position: int) -> Iterator[GameText]:
        text = line.text
        while match := _TOKEN.match(text, position):
            name = str(match.lastgroup)
            kind, word, (start, position) = TokenType[name], match[name], match.span(name)
            if not self._alone and self._is_tag(text, start):
                position = yield from self._read_tag(line, start)
            elif word == "{":
                self._comment, self._comment_line = [], line.number
                position = self._read_comment(line, position)
            elif word == ";":
                self._add(Token(TokenType.LINE_COMMENT, text[position:].strip(), line.number))
                return
            elif kind is TokenType.COMMENT:
                self._add(Token(kind, word, line.number))
            else:
                if self._has_result and not self._alone and kind is not TokenType.RESULT:
                    if self._is_clutter(text[start:]):
                        return
                    yield from self._finish()
                if kind is TokenType.WORD and (run := _MOVES.match(text, start)):
                    kind, word, position = TokenType.MOVES, run[0], run.end()
                self._add(Token(kind, word, line.number))

    def _is_tag(self, text: str, start: int) -> bool:
        """Whether a tag is meant here. Among the moves, it must at least begin as one."""
        if text.startswith("[", start) and (not self._has_moves or TAG_START.match(text, start)):
            return True
        return not start and (self._has_result or not self._has_moves) and bool(_UNOPENED_TAG.match(text))

    def _read_tag(self, line: NumberedLine, start: int) -> Generator[GameText, None, int]:
        """Take a tag and any stray text after it, and say where the line goes on."""
        text = line.text
        well_formed = well_formed_tag(text, start)
        tag = well_formed or damaged_tag(text, start)
        # Games without moves or a result are told apart by a tag that comes again.
        comes_again = tag and tag.name in self._game.tags and (self._after_blank or tag.name == "Event")
        if self._has_moves or self._has_result or comes_again:
            yield from self._finish()
        if tag is None:
            return self._keep_as_comment(line, start, 'is not a tag of the form [Name "value"]')
        if self._has_room(line.number, len(tag.name) + len(tag.value), 1):
            self._game.tags[tag.name] = tag.value
            if tag.name == "Variant":
                self._game.variant_line = line.number
        if not well_formed:
            written, meant = quoted(text[start : tag.end].strip()), quoted(tag.value)
            self._warn(
                line.number, f'the tag {written} is not of the form [Name "value"]; {tag.name} is read as {meant}'
            )
        if tag.end == len(text) or text.startswith(_COMMENT_LINE_STARTS, tag.end):
            return len(text)
        # Any other word would count as the game's first move, and so make the next tag begin another game.
        token = _TOKEN.match(text, tag.end)
        word = token and (token["WORD"] or token["OPEN"])
        if word and not word.startswith("[") and not looks_like_move(word):
            return self._keep_as_comment(line, tag.end, f"follows the tag {tag.name}")
        return tag.end

    def _keep_as_comment(self, line: NumberedLine, start: int, fault: str) -> int:
        """Make a comment of stray text among the tags, and say where it ends."""
        after = _AFTER_STRAY_TEXT.search(line.text, start + 1)
        assert after is not None
        stray = line.text[start : after.start()].strip()
        self._warn(line.number, f"{quoted(stray)} {fault}; {KEPT}")
        self._add(Token(TokenType.LINE_COMMENT, stray, line.number))
        return after.start()

    def _read_comment(self, line: NumberedLine, start: int) -> int:
        assert self._comment is not None
        end = line.text.find("}", start)
        # Comments do not nest, but people write as if they did: the inner } is followed by another.
        inner = line.text.count("{", start, max(start, end))
        while inner and (brace := _BRACE.search(line.text, end + 1)) and brace[0] == "}":
            inner, end = inner - 1, brace.start()
        part = line.text[start:] if end < 0 else line.text[start:end]
        if self._has_room(line.number, len(part) + 1):
            self._comment.append(part.strip())
        if end < 0:
            return len(line.text)
        comment, self._comment = " ".join(filter(None, self._comment)), None
        self._characters -= len(comment)
        self._add(Token(TokenType.COMMENT, comment, self._comment_line))
        return end + 1

    def _warn(self, line: int, cause: str) -> None:
        if self._has_room(line, len(cause)):
            self._game.warnings.append(ParseFault(line, cause))

    def _add(self, token: Token) -> None:
        if token.type is TokenType.OPEN:
            self._depth += 1
        elif token.type is TokenType.CLOSE:
            self._depth = max(0, self._depth - 1)
        elif token.type is TokenType.RESULT and not self._depth:
            self._has_result = True
        elif token.type in (TokenType.WORD, TokenType.MOVES):
            self._has_moves = True
        if self._has_room(token.line, len(token.text), 1 + token.text.count(" ") * (token.type is TokenType.MOVES)):
            self._game.pieces.append(token)

    def _has_room(self, line: int, characters: int, tokens: int = 0) -> bool:
        """Count some more text, and fail the game if it has grown too long."""
        game = self._game
        if not game.place.line:
            game.place = Place(self._file, line)
        self._characters += characters
        self._count += tokens
        if self._characters > MAX_GAME_CHARACTERS:
            cause = f"the game is longer than {MAX_GAME_CHARACTERS:,} characters"
        elif self._count > MAX_GAME_TOKENS:
            cause = f"the game has more than {MAX_GAME_TOKENS:,} moves, numbers, comments and tags"
        else:
            return True
        game.fault = game.fault or ParseFault(line, cause)
        return False
