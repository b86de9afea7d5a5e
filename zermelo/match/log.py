"""The tags by which a match finds its games again in a PGN file. They hold no command and no path.

Version 1 had only a digest of the settings. Version 2 added the command's arguments. Neither says which builds played.
"""

import dataclasses
import itertools
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import chess

from engine.errors import InputError, quoted
from zermelo.formats.pgn import GameText, TokenType, read_game_texts
from zermelo.formats.pgn.tags import RESULTS
from zermelo.jobs.dependencies import digest_of
from zermelo.match.openings import Start
from zermelo.match.results import FORFEITS, Ending, GameResult, Verdict
from zermelo.match.settings import Match

MATCH_TAG, FLAGS_TAG, DEPENDENCIES_TAG = "ZermeloMatch", "ZermeloSettings", "ZermeloDependsOn"
VERSIONS = ("1", "2", "3")
# The standard allows a tag's value 255 characters, and some readers take no more.
LONGEST_TAG = 200
# The flags that a log may hold. None names a program, a file or an address.
_HARMLESS_FLAG = re.compile(
    r"--(?:games|seed|sprt|sprt-model|threads|hash|resign|draw|time-margin|move-timeout)=.*"
    r"|--(?:tc|nodes|depth|time|name)(?:-[ab])?=.*|--(?:chess960|ponder|no-adjudication)"
    r"|--option(?:-[ab])?=[^=]+=(?:[-+]?\d+|(?i:true|false|on|off|yes|no))",
    re.DOTALL,
)


@dataclass
class LoggedMatch:
    """A match in a log. `version` is that of its first game, and `dependencies` are those of its last."""

    digest: str
    version: str = VERSIONS[-1]
    dependencies: object = None
    games: list[GameResult] = field(default_factory=list)

    def tags(self, flags: Iterable[str]) -> dict[str, str]:
        """The tags that each further game of this match gets."""
        tags = {MATCH_TAG: f"{VERSIONS[-1]} {self.digest}"}
        record = json.dumps(self.dependencies, separators=(",", ":"))
        for name, words in (FLAGS_TAG, filter(_HARMLESS_FLAG.fullmatch, flags)), (DEPENDENCIES_TAG, [record]):
            text = "&".join(quote(os.fsencode(word), safe="/+=,:'") for word in words)
            for index, start in enumerate(range(0, len(text), LONGEST_TAG), 1):
                tags[f"{name}{index}"] = text[start : start + LONGEST_TAG]
        return tags


def old_digest(match: Match, first: Start) -> str:
    """What versions 1 and 2 knew a match by."""
    sides = [
        {
            "player": {"command": side.player.command, "options": side.player.options},
            "allowance": dataclasses.asdict(side.limits),
            "name": side.name,
        }
        for side in match.sides
    ]
    return digest_of([dataclasses.asdict(match) | {"sides": sides}, dataclasses.asdict(first)])


def flags_to_restore(path: Path, typed: list[str]) -> list[str]:
    """The harmless flags of the file's last match that `typed` lacks. There are none if `typed` is a whole command."""
    if any(_HARMLESS_FLAG.fullmatch(flag) and not flag.startswith(("--games", "--sprt", "--option")) for flag in typed):
        return []

    def subject(flag: str) -> list[str]:
        return flag.lower().split("=")[: 2 if flag.startswith("--option") else 1]

    last = deque((text for text in _whole_games(path) if MATCH_TAG in text.tags), maxlen=1)
    logged = itertools.takewhile(lambda word: word != "--", _words(last[0], FLAGS_TAG) if last else ())
    return [flag for flag in logged if _HARMLESS_FLAG.fullmatch(flag) and subject(flag) not in map(subject, typed)]


def logged_matches(path: Path) -> list[LoggedMatch]:
    """The file's matches, the latest first. A game that was cut short is left out, to be played again."""
    matches: dict[str, LoggedMatch] = {}
    for text in _whole_games(path):
        version, _, digest = text.tags.get(MATCH_TAG, VERSIONS[-1]).partition(" ")
        if version not in VERSIONS:
            raise InputError(f"{path} has format version {quoted(version)}; this Zermelo reads up to {VERSIONS[-1]}")
        match = matches[digest] = matches.pop(digest, LoggedMatch(digest, version))
        if not digest:  # A game from elsewhere.
            continue
        game, match.dependencies = _read_game(text, version)
        if not 1 <= game.number <= len(match.games) + 1:
            raise InputError(f"{text.place}: cannot resume, since round {game.number} follows round {len(match.games)}")
        match.version = version if game.number == 1 else match.version
        # A round that was played again replaces the earlier one, and all that followed it.
        match.games[game.number - 1 :] = [game]
    return list(reversed(matches.values()))


def _whole_games(path: Path) -> Iterator[GameText]:
    for text in read_game_texts(path) if path.is_file() and path.stat().st_size else ():
        if text.fault is None and any(token.type is TokenType.RESULT for token in text.tokens):
            yield text


def _words(text: GameText, tag: str) -> list[str]:
    joined = "".join(text.tags.get(f"{tag}{index}", "") for index in range(1, len(text.tags)))
    return [os.fsdecode(unquote_to_bytes(word)) for word in joined.split("&")]


def _read_game(text: GameText, version: str) -> tuple[GameResult, object]:
    try:
        number, result, ending = int(text.tags["Round"]), text.tags["Result"], Ending(text.tags["Ending"])
        offender = {"white": chess.WHITE, "black": chess.BLACK}[text.tags["Forfeit"]] if ending in FORFEITS else None
        if result not in RESULTS:
            raise ValueError(result)
        dependencies = dict(json.loads(_words(text, DEPENDENCIES_TAG)[0])) if version == "3" else None
    except (KeyError, ValueError, TypeError, RecursionError):
        raise InputError(f"{text.place}: cannot resume, since the game's tags have been changed") from None
    moves = [token.text for token in text.tokens if token.type is TokenType.WORD]
    placement = text.tags.get("FEN", chess.STARTING_FEN).partition(" ")[0]
    return GameResult(number, Verdict(result, ending, offender), digest_of([placement, moves])), dependencies
