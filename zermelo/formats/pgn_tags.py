"""PGN's tags: reading one, sound or damaged, and the board that a game's tags set up."""

import re
from typing import NamedTuple

import chess
import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.fen import parse_fen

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

_CHESS = re.compile("|standard|chess|classical|normal|fromposition|orthodox")
_CHESS960 = re.compile(r"(?:chess)?960|d?frc|(?:double)?fischerr?andom(?:chess)?(?:960)?|freestyle(?:chess)?|wildfr")
# Games under other rules often hold only moves that are legal in chess, so their moves cannot be left to tell.
_OTHER_RULES = re.compile(
    "house|^zh$|atom|anti|suicide|giveaway|los(?:ers|ing)|horde|hill|koth|racing|race|check|duck|fog|dark|krieg|"
    "placement|setup|shatranj|makruk|asean|sittuyin|xiangqi|janggi|shogi|seirawan|schess|capa|gothic|janus|grand|"
    "berolina|cylinder|knightmate|spartan|torpedo|extinction|twokings|nocastl|player|wild|fairy"
)


class Tag(NamedTuple):
    """A tag, and where it ends in its line."""

    name: str
    value: str
    end: int


def sound_tag(text: str, start: int = 0) -> Tag | None:
    found = _STANDARD.match(text, start) or _UNESCAPED.match(text, start)
    return _tag(found[1], found[2], found.end()) if found else None


def damaged_tag(text: str, start: int) -> Tag | None:
    """A tag that lacks a quote or a bracket, as far as it shows what was meant."""
    found = _DAMAGED.match(text, start)
    return _tag(found[1], found[2].strip().strip("\"'\u201c\u201d"), found.end()) if found else None


def _tag(name: str, value: str, end: int) -> Tag:
    return Tag(_USUAL_NAMES.get(name.lower(), name), re.sub(r'\\(["\\])', r"\1", value), end)


def empty_game(tags: dict[str, str]) -> tuple[chess.pgn.Game, str]:
    """A game whose tags python-chess reads as we do, and the name of its variant if that means nothing to us."""
    game = chess.pgn.Game()
    game.headers.update(tags)
    variant = re.sub(r"[\W_]", "", tags.get("Variant", "").lower())
    chess960 = bool(_CHESS960.fullmatch(variant))
    known = chess960 or _CHESS.fullmatch(variant) or game.headers.is_wild()
    if not known and _OTHER_RULES.search(variant):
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
    if not _names_chess(game.headers):
        game.headers["Variant"] = "Standard"
    return game, "" if known else tags["Variant"]


def _names_chess(headers: chess.pgn.Headers) -> bool:
    try:
        return headers.variant() is chess.Board
    except ValueError:
        return False


def _reads_alike(fen: str, board: chess.Board) -> bool:
    try:
        theirs = chess.Board(fen, chess960=board.chess960)
    except ValueError:
        return False
    return theirs == board and theirs.castling_rights == board.castling_rights
