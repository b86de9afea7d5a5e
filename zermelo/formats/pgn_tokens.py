"""Cutting a stream of PGN into games, and each game into tags and tokens. No chess is played here.

python-chess's own reader passes over whatever it does not understand, and so reads `Sf3` as the pawn move f3. Here
every character of the movetext ends up in a token.
"""

import enum
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import quoted
from zermelo.formats.limits import MAX_GAME_CHARACTERS, MAX_GAME_TOKENS
from zermelo.formats.moves import looks_like_move
from zermelo.formats.records import Place, Skipped
from zermelo.formats.text import NumberedLine, plain_symbols


class TokenType(enum.Enum):
    COMMENT = enum.auto()
    OPEN = enum.auto()
    CLOSE = enum.auto()
    RESULT = enum.auto()
    NUMBER = enum.auto()
    GLYPH = enum.auto()
    WORD = enum.auto()


class Token(NamedTuple):
    type: TokenType
    text: str
    line: int


@dataclass
class GameText:
    """One game, not yet replayed. It is flat, so it can be sent to another process however long the game is."""

    place: Place
    number: int
    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[Token] = field(default_factory=list)
    fault: Skipped | None = None


_DASH = "[-\u2010-\u2014\u2212]"
_HALF = "(?:1/2|\u00bd|0[.]5)"
_QUOTE = '["\u201c\u201d]'
_WORD_END = r"(?![^\s(){};,\[])"
_TAG_START = re.compile(rf"\[\s*[A-Za-z0-9][\w+#=:-]*\s*{_QUOTE}", re.ASCII)
# A value ends at the quote before a bracket, because many programs do not escape the quotes inside it.
_TAG = re.compile(rf"\[\s*([A-Za-z0-9][\w+#=:-]*)\s*{_QUOTE}((?:\\.|[^\\])*?\\?){_QUOTE}\s*\]\s*", re.ASCII)
_ESCAPED_TAG = re.compile(r'\[\s*([A-Za-z0-9][\w+#=:-]*)\s*"((?:\\.|[^\\"])*+)"\s*\]\s*', re.ASCII)
_TOKEN = re.compile(
    rf"""[\s,]*+(?:
        (?P<COMMENT>[{{;]) | (?P<OPEN>\((?!e\.?p\.?\))) | (?P<CLOSE>\))
      | (?P<RESULT>(?:1\s?(?:{_DASH}|:)\s?0|0\s?(?:{_DASH}|:)\s?1|{_HALF}\s?(?:{_DASH}|:)\s?{_HALF}|1/2|\*){_WORD_END})
      | (?P<NUMBER>[0-9]+\s*[.\u2026]+|[1-9][0-9]*{_WORD_END}|[.\u2026]+|\(?e\.?p\.?\)?[+\#]?{_WORD_END})
      | (?P<GLYPH>\\?\$[0-9]+|[!?]+)
      | (?P<WORD>[^\s(){{}};,$!?*]+(?:\([QRBN]\)[+\#]?)?|\S)
    )""",
    re.VERBOSE,
)
_REMARK_STARTS = ("#", "%", "//")
_FIRST_MOVE = re.compile(r"1\s*\.(?!\s*[.\u2026])")
_KNOWN_TAGS = {
    name.lower(): name
    for name in ("Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant")
}


def split_games(lines: Iterable[NumberedLine], file: str) -> Iterator[GameText]:
    """Each game of the stream in turn. A fault in one game does not reach into the next."""
    splitter = _Splitter(file)
    for line in lines:
        yield from splitter.read(line)
    yield from splitter.finish()


def tokenize(movetext: str) -> GameText:
    """Moves that are given on their own, and so are all one game with nothing to pass over."""
    splitter = _Splitter("", alone=True)
    games = [*splitter.read(NumberedLine(1, movetext)), *splitter.finish()]
    return games[0] if games else GameText(Place("", 1), 1)


class _Splitter:
    """Keeps the game in hand, and gives it up when the next one begins."""

    def __init__(self, file: str, *, alone: bool = False) -> None:
        self._file = file
        self._alone = alone
        self._count = 0
        self._after_blank = True
        self._reset()

    def _reset(self) -> None:
        self._game: GameText | None = None
        self._comment: list[str] | None = None
        self._comment_line = 0
        self._characters = 0
        self._depth = 0
        self._has_moves = False
        self._has_result = False

    def read(self, line: NumberedLine) -> Iterator[GameText]:
        if self._comment is not None and self._after_blank and _TAG.match(line.text):
            yield from self.finish()
        if self._comment is not None:
            yield from self._scan(line, self._read_comment(line, 0))
        elif not line.text:
            if self._has_result:
                yield from self.finish()
        elif self._alone or not self._is_clutter(line.text):
            if self._after_blank and self._has_moves and not self._depth and _FIRST_MOVE.match(line.text):
                yield from self.finish()
            yield from self._scan(line, 0)
        self._after_blank = not line.text

    def finish(self) -> Iterator[GameText]:
        if self._comment is not None:
            self._fail(self._comment_line, "a comment is opened with { and never closed")
        game = self._game
        if game and (game.tags or game.fault or self._has_moves):
            self._count += 1
            yield game
        self._reset()

    def _is_clutter(self, text: str) -> bool:
        """Remarks are passed over anywhere; titles and other prose only between games."""
        if text.startswith(_REMARK_STARTS):
            return True
        if self._game and not self._has_result and (self._game.tags or self._has_moves):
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
            assert match.lastgroup is not None
            kind, word, position = TokenType[match.lastgroup], match[match.lastgroup], match.end()
            start = match.start(match.lastgroup)
            if not self._alone and word.startswith("[") and (_TAG_START.match(text, start) or not self._has_moves):
                tag = _ESCAPED_TAG.match(text, start) or _TAG.match(text, start)
                name = _KNOWN_TAGS.get(tag[1].lower(), tag[1]) if tag else ""
                if self._has_moves or self._has_result or self._starts_another_game(name):
                    yield from self.finish()
                if not tag:
                    self._fail(line.number, f'the tag {quoted(text[start:])} is not of the form [Name "value"]')
                    return
                self._add_tag(line.number, name, tag[2])
                position = tag.end()
                if not self._may_follow_tag(text[position:]):
                    self._fail(line.number, f"the tag {name} is followed by {quoted(text[position:])}")
                    return
                if text.startswith(_REMARK_STARTS, position):
                    return
            elif word == "{":
                self._comment, self._comment_line = [], line.number
                position = self._read_comment(line, position)
            elif word == ";":
                self._add(Token(kind, text[position:].strip(), line.number))
                return
            else:
                if self._has_result and not self._alone and kind is not TokenType.RESULT:
                    if self._is_clutter(text[start:]):
                        return
                    yield from self.finish()
                self._add(Token(kind, word, line.number))

    @staticmethod
    def _may_follow_tag(rest: str) -> bool:
        """Any other word would count as the game's first move, and so make the next tag begin another game."""
        token = _TOKEN.match(rest)
        word = token and (token["WORD"] or token["OPEN"])
        return not word or word.startswith(("[", *_REMARK_STARTS)) or looks_like_move(word)

    def _starts_another_game(self, tag_name: str) -> bool:
        """Games without moves or a result are told apart by a tag that comes again."""
        return bool(self._game and tag_name in self._game.tags and (self._after_blank or tag_name == "Event"))

    def _read_comment(self, line: NumberedLine, start: int) -> int:
        assert self._comment is not None
        end = line.text.find("}", start)
        part = line.text[start:] if end < 0 else line.text[start:end]
        if self._has_room(line.number, len(part) + 1):
            self._comment.append(part.strip())
        if end < 0:
            return len(line.text)
        comment, self._comment = " ".join(filter(None, self._comment)), None
        self._characters -= len(comment)
        self._add(Token(TokenType.COMMENT, comment, line.number))
        return end + 1

    def _add_tag(self, line: int, name: str, value: str) -> None:
        if self._has_room(line, len(name) + len(value)):
            self._current(line).tags[name] = re.sub(r'\\(["\\])', r"\1", value)

    def _add(self, token: Token) -> None:
        if token.type is TokenType.OPEN:
            self._depth += 1
        elif token.type is TokenType.CLOSE:
            self._depth = max(0, self._depth - 1)
        elif token.type is TokenType.RESULT and not self._depth:
            self._has_result = True
        elif token.type is TokenType.WORD:
            self._has_moves = True
        if token.type is not TokenType.NUMBER and self._has_room(token.line, len(token.text)):
            self._current(token.line).tokens.append(token)

    def _has_room(self, line: int, characters: int) -> bool:
        game = self._current(line)
        self._characters += characters
        if self._characters > MAX_GAME_CHARACTERS:
            self._fail(line, f"the game is longer than {MAX_GAME_CHARACTERS:,} characters")
        elif len(game.tokens) + len(game.tags) >= MAX_GAME_TOKENS:
            self._fail(line, f"the game has more than {MAX_GAME_TOKENS:,} moves, comments and tags")
        else:
            return True
        return False

    def _current(self, line: int) -> GameText:
        if self._game is None:
            self._game = GameText(Place(self._file, line), self._count + 1)
        return self._game

    def _fail(self, line: int, cause: str) -> None:
        game = self._current(line)
        game.fault = game.fault or Skipped(Place(self._file, line), cause)
