"""PGN's tags: reading one, well formed or damaged, and the board that a game's tags set up."""

import re
from typing import NamedTuple

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.fen import parse_fen
from zermelo.formats.pgn.comments import add_comment
from zermelo.formats.text import plain_symbols

_NAME = r"[A-Za-z0-9][A-Za-z0-9_+#=:-]*+"
_QUOTE = '["\u201c\u201d]'
TAG_START = re.compile(rf"\[\s*+{_NAME}\s*+{_QUOTE}")
_STANDARD = re.compile(rf'\[\s*+({_NAME})\s*+"((?:\\.|[^\\"])*+)"\s*+\]\s*')
# Many programs do not escape the quotes and backslashes inside a value, so it ends at the quote before a bracket.
_UNESCAPED = re.compile(rf"\[\s*+({_NAME})\s*+{_QUOTE}((?:(?!{TAG_START.pattern}).)*?){_QUOTE}\s*+\]\s*")
_DAMAGED = re.compile(rf"(?:\w\[)?\W*+(?<!{_QUOTE})({_NAME})(?=\s|{_QUOTE})((?:[^\[\]]++|\[[^\[\]]*+\])*+)(?:\]\s*|$)")
_USUAL_NAMES = {
    name.lower(): name
    for name in ("Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN", "SetUp", "Variant")
}

DRAW = "1/2-1/2"
RESULT_BY_WINNER = {chess.WHITE: "1-0", chess.BLACK: "0-1", None: DRAW}
RESULTS = tuple(RESULT_BY_WINNER.values())
# Crosstables write a game that was won by forfeit as +/- or +:-.
_TYPED_RESULTS = {
    "1-0": r"1f?[-:/][0o]f?|\+[-:/]?-",
    "0-1": r"[0o]f?[-:/]1f?|-[-:/]?\+",
    DRAW: r"(?:1/2|0?[.,]5|=)(?:[-:/](?:1/2|0?[.,]5|=))?|drawn?|remis|tablas|patta|nulle",
}

_STANDARD_CHESS = re.compile("(?:standard|classical|normal|fromposition|orthodox|odds|handicap)(?:chess|game)?|chess")
_CHESS960 = re.compile(r"(?:chess)?960|d?frc|(?:double)?fischerr?andom(?:chess)?(?:960)?|freestyle(?:chess)?|wildfr")
# Games under other rules often hold only moves that are legal in chess, so only the name can tell.
# A name that is also part of ordinary words counts only at the start.
_OTHER_RULES = re.compile(
    r"(?:crazy|bug)house|atomic|suicide|giveaway|los(?:ers|ing)|horde|thehill|koth|racing|(?:three|five|\d)check|duck|"
    "krieg|placement|shatranj|makruk|asean|sittuyin|xiangqi|janggi|shogi|seirawan|gothic|janus|berolina|cylinder|"
    "knightmate|spartan|torpedo|extinction|twokings|nocastl|player|fairy|"
    "^(?:zh$|atom|anti|race|ncheck|checkless|fog|dark|setup|schess|capa|grand(?:chess|house)?$|wild)"
)


class Tag(NamedTuple):
    """A tag, and where it ends in its line."""

    name: str
    value: str
    end: int


def well_formed_tag(text: str, start: int = 0) -> Tag | None:
    found = _STANDARD.match(text, start) or _UNESCAPED.match(text, start)
    return _tag(found[1], found[2], found.end()) if found else None


def damaged_tag(text: str, start: int) -> Tag | None:
    """A tag that lacks a quote or a bracket, as far as it shows what was meant."""
    found = _DAMAGED.match(text, start)
    return _tag(found[1], found[2].strip().strip("\"'\u201c\u201d"), found.end()) if found else None


def _tag(name: str, value: str, end: int) -> Tag:
    name = _USUAL_NAMES.get(name.lower(), name)
    value = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
    return Tag(name, standard_result(value) if name == "Result" else value, end)


def standard_result(typed: str) -> str:
    """A win or a draw in the standard's spelling. Anything else, such as the double forfeit `0-0`, stays as it is."""
    if typed in RESULTS:
        return typed
    bare = plain_symbols(typed).replace(" ", "").lower()
    return next((result for result, forms in _TYPED_RESULTS.items() if re.fullmatch(forms, bare)), typed)


class Start(NamedTuple):
    """A game without moves, whose tags python-chess reads as we do."""

    game: chess.pgn.Game
    is_variant_known: bool
    dropped_chess960_rights: bool
    """The tags say standard chess, but the FEN had castling rights that only Chess960 allows."""


def start_of(tags: dict[str, str]) -> Start:
    game = chess.pgn.Game()
    game.headers.update(tags)
    variant = re.sub(r"[\W_]", "", tags.get("Variant", "").lower())
    chess960, standard = bool(_CHESS960.fullmatch(variant)), bool(_STANDARD_CHESS.fullmatch(variant))
    known, dropped = chess960 or standard or not variant or game.headers.is_wild(), False
    if not known and _OTHER_RULES.search(variant):
        raise InputError(f"the variant {quoted(tags['Variant'])} is not standard chess or Chess960")
    if tags.get("FEN", "").strip():
        board = parse_fen(tags["FEN"], chess960=chess960)
        if dropped := standard and board.chess960:
            board.chess960 = False
            board.castling_rights = board.clean_castling_rights()
        chess960 = board.chess960
        if not _python_chess_agrees(tags["FEN"], board):
            game.headers["FEN"] = board.fen()
    else:
        game.headers.pop("FEN", None)
    if chess960 and not game.headers.is_chess960():
        game.headers["Variant"] = "Chess960"
    if not _variant_is_chess(game.headers):
        game.headers["Variant"] = "Standard"
        if tags["Variant"].strip():
            add_comment(game, f"Variant: {tags['Variant']}")
    return Start(game, known, dropped)


def _variant_is_chess(headers: chess.pgn.Headers) -> bool:
    try:
        return headers.variant() is chess.Board
    except ValueError:
        return False


def _python_chess_agrees(fen: str, board: chess.Board) -> bool:
    try:
        theirs = chess.Board(fen, chess960=board.chess960)
    except ValueError:
        return False
    return theirs == board and theirs.castling_rights == board.castling_rights
