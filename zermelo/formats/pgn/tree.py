"""Playing a game's tokens into a tree of moves.

Only what leaves the main line in doubt is an error. Anything else is a warning, and its text stays as a comment.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.limits import MAX_GAME_PLIES, MAX_VARIATION_DEPTH
from zermelo.formats.moves import NULL_MOVES, MoveError, looks_like_move, parse_move
from zermelo.formats.pgn.comments import comments_after, comments_of, packed, set_comments
from zermelo.formats.pgn.splitter import KEPT, ParseFault, Token, TokenType, tokenize
from zermelo.formats.pgn.tags import RESULTS, standard_result
from zermelo.formats.text import plain_symbols
from zermelo.words import side_name

# The standard's numeric annotation glyphs, by the symbols that stand for them in print.
_GLYPHS = {
    "!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13, "~": 13,
    "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16, "-/+": 17, "∓": 17,
    "+-": 18, "-+": 19, "N": 146,
}  # fmt: skip
_TRAILING_GLYPH = re.compile(r"(?<=[1-8+])(?:\+/?[-=]|[-=]/?\+|[=±∓⩲⩱∞])$")
_LONGEST_GLYPH = len("$255")
_DETACHED_MARKS = {"+", "++", "#", "mate"}
_PART_OF_A_MOVE = re.compile(r"[\w♔-♟]|--|@@|<>")
_MOVE_NUMBER = re.compile(r"([0-9]{1,7})\s*(\.*)")
_SQUARE_OR_CASTLING = re.compile("[a-h][1-8]|[O0]-[O0]")
# The queen, rook, knight and bishop of French, Spanish and Italian, in which R is the king.
_ROMANCE_MOVE = re.compile(r"[DTCFA][a-h]?[1-8]?[-x:]?[a-h][1-8]")
_UNOPENED_COMMENT = "a comment is closed with } but was never opened"
_COMMENTS = (TokenType.COMMENT, TokenType.LINE_COMMENT)
_NESTING = {TokenType.OPEN: 1, TokenType.CLOSE: -1}


@dataclass
class _Branch:
    """The main line, or a variation that is still open."""

    node: chess.pgn.GameNode
    replaced: chess.Move | None = None
    plies: int = 0
    early_comments: list[str] = field(default_factory=list)
    early_glyphs: set[int] = field(default_factory=set)
    last_variation: chess.pgn.GameNode | None = None
    """The first move of the variation that has just been closed."""


def _depths(tokens: list[Token]) -> list[int]:
    """How many variations are open before each token, and after the last."""
    return list(accumulate(tokens, lambda depth, token: max(0, depth + _NESTING.get(token.type, 0)), initial=0))


def _with_typed_result(tokens: list[Token], tag: str) -> list[Token]:
    """A last word such as `draw` is the result. So is one that could be a move, as `0-0`, if it repeats the tag."""
    last = [token for token in tokens if token.type not in _COMMENTS][-2:]
    if last and last[-1].type is TokenType.WORD and last[0].type is not TokenType.NUMBER:
        word = plain_symbols(last[-1].text)
        if word not in _GLYPHS and (standard_result(word) in RESULTS or word == plain_symbols(tag).replace(" ", "")):
            return [token._replace(type=TokenType.RESULT) if token is last[-1] else token for token in tokens]
    return tokens


class TreeBuilder:
    """Grows a game's tree token by token, on one board that is wound back when a variation ends."""

    def __init__(self, game: chess.pgn.Game, board: chess.Board, tokens: list[Token]) -> None:
        self.warnings: list[ParseFault] = []
        self._game = game
        self._board = board
        self._tokens = _with_typed_result(tokens, game.headers["Result"])
        self._at = 0
        self._numbered_ply: int | None = None
        self._branches = [_Branch(game)]
        # Handed over at the end, since python-chess 1.11 would copy a move's comments for each that is added.
        self._comments: defaultdict[chess.pgn.GameNode, list[str]] = defaultdict(list)
        self._bracket_fault = ""
        self._unclosed = _depths(self._tokens)[-1]
        if self._unclosed:
            self._recover_hidden_bracket()

    def _recover_hidden_bracket(self) -> None:
        """A stray ; or { in a variation makes a comment of its ) and of the moves after it."""
        for index, (token, depth) in enumerate(zip(self._tokens, _depths(self._tokens), strict=False)):
            hides = token.type is TokenType.LINE_COMMENT or (token.type is TokenType.COMMENT and "{" in token.text)
            if depth and hides and token.text.count(")") > token.text.count("("):
                hidden = tokenize(token.text + "}" * (token.type is TokenType.COMMENT))
                tokens = self._tokens.copy()
                tokens[index : index + 1] = (found._replace(line=token.line) for found in hidden.tokens)
                if not hidden.fault and not _depths(tokens)[-1]:
                    self._tokens, self._unclosed = tokens, 0
                    self.warnings.append(ParseFault(token.line, "a stray ; or { hides the end of a variation"))
                return

    @property
    def line(self) -> int:
        """Where the current token stands; after an error, the one that caused it."""
        return self._tokens[min(self._at, len(self._tokens) - 1)].line

    def build(self) -> chess.Board:
        """Play every token, and give the board at the end of the main line."""
        while self._at < len(self._tokens):
            self._take(self._tokens[self._at])
            self._at += 1
        if self._in_variation:
            raise InputError("a variation is opened with ( and never closed")
        for node, comments in self._comments.items():
            set_comments(node, [*comments_of(node), *comments])
        return self._board

    @property
    def _in_variation(self) -> bool:
        return len(self._branches) > 1

    def _take(self, token: Token) -> None:
        match token.type:
            case TokenType.WORD:
                self._word(token.text)
            case TokenType.GLYPH:
                self._glyph(token.text.removeprefix("\\"))  # Text that passed through source code has `\$14`.
            case TokenType.COMMENT | TokenType.LINE_COMMENT if token.text:
                if token.type is TokenType.COMMENT and "{" in token.text:
                    self._stray_bracket("a comment has another { inside it")
                self._comment(token.text)
            case TokenType.NUMBER:
                self._number(token.text)
            case TokenType.OPEN:
                self._open_variation()
            case TokenType.CLOSE if self._in_variation:
                self._close_variation()
            case TokenType.CLOSE:
                self._stray_bracket("a variation is closed with ) but was never opened")
            case TokenType.RESULT if not self._in_variation and self._game.headers["Result"] not in RESULTS:
                if (result := standard_result(token.text)) in RESULTS:
                    self._game.headers["Result"] = result

    def _warn(self, cause: str) -> None:
        self.warnings.append(ParseFault(self.line, cause))

    def _stray_bracket(self, cause: str) -> None:
        """It may have added moves to the main line, or hidden some. The next move number will tell."""
        self._warn(cause)
        if not self._in_variation:
            self._bracket_fault = cause

    def _comment(self, text: str) -> None:
        branch = self._branches[-1]
        (branch.early_comments if self._in_variation and not branch.plies else self._comments[branch.node]).append(text)
        if branch.last_variation:
            comments_after(branch.last_variation).append(text)

    def _keep_as_comment(self, cause: str, end: int) -> None:
        """Make a comment of the tokens from the current one up to `end`, with the move number that they follow."""
        self._warn(f"{cause}; {KEPT}")
        start = self._at
        while start and self._tokens[start - 1].type is TokenType.NUMBER:
            start -= 1
        self._comment(" ".join(token.text for token in self._tokens[start:end] if token.text))
        self._at = end - 1

    def _end_of_variation(self, start: int) -> int:
        """Where the `)` stands that closes the variation which is open at `start`."""
        depth = 1
        for index in range(start, len(self._tokens)):
            depth += _NESTING.get(self._tokens[index].type, 0)
            if not depth:
                return index
        raise InputError("a variation is opened with ( and never closed")

    def _end_of_unopened_comment(self) -> int | None:
        for index in range(self._at, len(self._tokens)):
            if self._tokens[index].type in _COMMENTS:
                break
            if self._tokens[index].text == "}":
                return index
        return None

    def _word(self, word: str) -> None:
        plain = plain_symbols(word)
        if plain in _GLYPHS:
            self._glyph(plain)
        elif word in _DETACHED_MARKS:
            pass
        elif word == "}":
            self._stray_bracket(_UNOPENED_COMMENT)
        elif not _PART_OF_A_MOVE.search(plain):
            self._keep_as_comment(f"{quoted(word)} is not a move", self._at + 1)
        elif glyph := _TRAILING_GLYPH.search(plain):
            if self._move(plain[: glyph.start()]):
                self._glyph(glyph[0])
        else:
            self._move(word)

    def _move(self, word: str) -> bool:
        board, branch = self._board, self._branches[-1]
        if len(board.move_stack) >= MAX_GAME_PLIES:
            raise InputError(f"the game is longer than {MAX_GAME_PLIES:,} plies")
        try:
            move = parse_move(board, word, allow_null=True)
            self._check_unambiguous(word)
        except MoveError as error:
            which = f"{side_name(board.turn)}'s move {board.fullmove_number}"
            if self._in_variation:
                self._keep_as_comment(f"{which} in a variation: {error}", self._end_of_variation(self._at))
            elif not _SQUARE_OR_CASTLING.search(word) and (brace := self._end_of_unopened_comment()):
                self._keep_as_comment(_UNOPENED_COMMENT, brace)
                self._at, self._bracket_fault = brace, _UNOPENED_COMMENT
            else:
                raise MoveError(f"{which}: {error}") from None
            return False
        branch.node = branch.node.add_variation(
            move, starting_comment=packed(branch.early_comments), nags=branch.early_glyphs
        )
        branch.early_comments, branch.early_glyphs, branch.last_variation = [], set(), None
        self._numbered_ply = None
        branch.plies += 1
        board.push(move)
        return True

    def _check_unambiguous(self, word: str) -> None:
        """Refuse a legal move when the rest of the game suggests that another was meant."""
        if word.startswith("R") and self._romance_move:
            raise MoveError(f"{word} is ambiguous: R is the king in the language of {quoted(self._romance_move)}")
        if self._numbered_ply == self._board.ply() + 1 and word not in NULL_MOVES:
            passed = self._board.copy(stack=False)
            passed.push(chess.Move.null())
            try:
                parse_move(passed, word)
            except MoveError:
                return  # Only the number is wrong.
            other = side_name(passed.turn)
            raise MoveError(f"{word} is numbered as {other}'s, who could play it too; a move may be missing before it")

    @cached_property
    def _romance_move(self) -> str | None:
        """A move with a French, Spanish or Italian piece letter, if no move has a letter that only English uses."""
        words = [token.text for token in self._tokens if token.type is TokenType.WORD]
        is_english = any(word[0] in "KQN" and looks_like_move(word) for word in words)
        return None if is_english else next(filter(_ROMANCE_MOVE.match, words), None)

    def _glyph(self, symbol: str) -> None:
        branch = self._branches[-1]
        glyphs = branch.early_glyphs if self._in_variation and not branch.plies else branch.node.nags
        if not symbol.startswith("$"):
            glyphs.add(_GLYPHS.get(symbol) or _GLYPHS[symbol[:2]])
        elif len(symbol) <= _LONGEST_GLYPH:
            glyphs.add(int(symbol[1:]))
        else:
            self._keep_as_comment(f"{quoted(symbol)} is not an annotation glyph", self._at + 1)

    def _number(self, text: str) -> None:
        """Numbers are often sloppy, so they count only as evidence of a missing move or a misplaced bracket."""
        number = _MOVE_NUMBER.fullmatch(plain_symbols(text))
        if not number or self._next_is(TokenType.NUMBER):
            return
        ply, plies = 2 * (int(number[1]) - 1) + (len(number[2]) > 1), self._branches[-1].plies
        self._numbered_ply = ply
        after_replaced_move = ply == self._board.ply() - plies + 1
        if not self._in_variation:
            if self._bracket_fault and ply != self._board.ply():
                raise InputError(f"{self._bracket_fault}, and the main line does not go on with {quoted(text)}")
            self._bracket_fault = ""
        elif after_replaced_move and not plies:
            # Its first move may be legal for the other side too, as O-O often is.
            self._keep_as_comment(
                "a variation goes on from a move and does not replace it", self._end_of_variation(self._at)
            )
        elif after_replaced_move and plies > 1 and self._unclosed:
            self._warn(f"a variation is not closed with ) before {quoted(text)}")
            self._unclosed -= 1
            self._close_variation()

    def _next_is(self, token_type: TokenType) -> bool:
        return self._at + 1 < len(self._tokens) and self._tokens[self._at + 1].type is token_type

    def _open_variation(self) -> None:
        branch = self._branches[-1]
        if len(self._branches) > MAX_VARIATION_DEPTH:
            raise InputError(f"variations are nested more than {MAX_VARIATION_DEPTH} deep")
        if self._unclosed and self._next_is(TokenType.OPEN):
            self._warn("a variation is opened with ( twice")
            self._unclosed -= 1
        elif branch.plies and branch.node.parent is not None:
            self._branches.append(_Branch(branch.node.parent, replaced=self._board.pop()))
        else:
            end = self._end_of_variation(self._at + 1) + 1
            self._keep_as_comment("a variation is opened before any move that it could replace", end)

    def _close_variation(self) -> None:
        branch = self._branches.pop()
        outer = self._branches[-1]
        assert branch.replaced is not None and outer.node.parent is not None
        for _ in range(branch.plies):
            self._board.pop()
        self._board.push(branch.replaced)
        self._numbered_ply = None
        if branch.plies:
            outer.last_variation = outer.node.parent.variations[-1]
        outer.node.nags |= branch.early_glyphs
        for comment in branch.early_comments:
            self._comment(comment)
