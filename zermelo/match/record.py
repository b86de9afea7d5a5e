"""Games as PGN, with tags from which a match can be taken up again."""

import dataclasses
import datetime
import hashlib
import json
import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

import chess.pgn

from engine.errors import InputError, quoted
from zermelo.formats.comments import add_comment
from zermelo.formats.pgn import read_game_texts
from zermelo.formats.pgn_output import game_text, tag_value
from zermelo.formats.pgn_tokens import GameText, TokenType
from zermelo.match.competitor import Reply
from zermelo.match.openings import Start
from zermelo.match.referee import Referee, Verdict
from zermelo.match.results import FORFEITS, WHITE_HALF_POINTS, Ending, GameResult
from zermelo.match.settings import Match, white_side

MATCH_TAG = "ZermeloMatch"
SETTINGS_TAG = "ZermeloSettings"
# Version 1 had no settings, and shuffled a file's openings after leaving out every one that was unusable.
FORMAT_VERSION = "2"
VERSIONS = (FORMAT_VERSION, "1")
# The standard allows a tag's value 255 characters, and some readers take no more.
LONGEST_TAG = 200
DIGEST_BYTES = 8
CENTIPAWNS_PER_PAWN = 100
# The PGN standard's words for the Termination tag.
TERMINATIONS = {
    Ending.ADJUDICATED_WIN: "adjudication",
    Ending.ADJUDICATED_DRAW: "adjudication",
    Ending.TIME: "time forfeit",
    Ending.ILLEGAL_MOVE: "rules infraction",
    Ending.CRASH: "abandoned",
    Ending.HANG: "abandoned",
}


def signature_of(match: Match, first_start: Start, version: str) -> str:
    """What tells this match's games from others in a file. Its length, and where it is played, may change."""
    settings = json.dumps([dataclasses.asdict(match), dataclasses.asdict(first_start)], sort_keys=True)
    return f"{version} {hashlib.blake2b(settings.encode(), digest_size=DIGEST_BYTES).hexdigest()}"


def match_tags(signature: str, arguments: Iterable[str]) -> dict[str, str]:
    """The tags that all games of a match share. The command's arguments are quoted as in a URL."""
    text = "&".join(quote(os.fsencode(argument), safe="/+=,:") for argument in arguments)
    parts = [text[start : start + LONGEST_TAG] for start in range(0, len(text), LONGEST_TAG)]
    return {MATCH_TAG: signature} | {f"{SETTINGS_TAG}{index}": part for index, part in enumerate(parts, 1)}


def as_pgn(match: Match, shared_tags: dict[str, str], number: int, referee: Referee, verdict: Verdict) -> str:
    white, black = match.sides[white_side(number)], match.sides[1 - white_side(number)]
    game = chess.pgn.Game()
    game.setup(referee.board.root())
    tags = {
        "Event": " v ".join(side.name for side in match.sides),
        "Date": datetime.date.today().strftime("%Y.%m.%d"),
        "Round": str(number),
        "White": white.name,
        "Black": black.name,
        "Result": verdict.result,
    }
    if white.allowance.control == black.allowance.control:
        tags["TimeControl"] = str(white.allowance.control or "-")
    if white.allowance != black.allowance or tags["TimeControl"] != str(white.allowance):
        tags |= {"WhiteLimit": str(white.allowance), "BlackLimit": str(black.allowance)}
    tags |= {"Termination": TERMINATIONS.get(verdict.ending, "normal"), "Ending": verdict.ending} | shared_tags
    if verdict.offender is not None:
        tags["Forfeit"] = chess.COLOR_NAMES[verdict.offender]
    game.headers.update({name: tag_value(value) for name, value in tags.items()})

    moves = referee.board.move_stack
    comments = ["book"] * (len(moves) - len(referee.replies)) + [_comment(reply) for reply in referee.replies]
    node: chess.pgn.GameNode = game
    for move, comment in zip(moves, comments, strict=True):
        node = node.add_variation(move, comment=comment)
    if verdict.offender is not None:
        add_comment(node, f"{tags['Forfeit'].title()} forfeits, {verdict.ending.words}: {verdict.detail}")
    return game_text(game)


def _comment(reply: Reply) -> str:
    """`+0.25/12 0.104s`, from the mover's point of view, as match runners customarily write it."""
    time = f"{reply.seconds:.3f}s"
    if reply.score is None:
        return time
    mate = reply.score.mate()
    if mate is None:
        score = f"{reply.score.score(mate_score=0) / CENTIPAWNS_PER_PAWN:+.2f}"
    else:
        score = f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score}/{reply.depth or 0} {time}"


def saved_arguments(path: Path) -> list[str]:
    """The arguments of the match that played the file's last game."""
    last = deque((text for text in _whole_games(path) if MATCH_TAG in text.tags), maxlen=1)
    if not last:
        raise InputError(f"{path} holds no game of a match; to start one, name its two engines")
    tags = last[0].tags
    if (version := tags[MATCH_TAG].partition(" ")[0]) not in VERSIONS:
        raise InputError(f"{path} has format version {quoted(version)}, and this Zermelo reads up to {FORMAT_VERSION}")
    parts = (tags.get(f"{SETTINGS_TAG}{index}", "") for index in range(1, len(tags)))
    if not (text := "".join(parts)):
        raise InputError(f"{path} does not hold its match's settings; give the whole command again, with --resume")
    return [os.fsdecode(unquote_to_bytes(argument)) for argument in text.split("&")]


def versions_in(path: Path) -> list[str]:
    """The format versions to try on a file, newest first. There are none without games, and else at least one."""
    found = {text.tags.get(MATCH_TAG, "").partition(" ")[0] for text in _whole_games(path)}
    return [version for version in VERSIONS if version in found] or [FORMAT_VERSION] * bool(found)


def games_so_far(path: Path, signature: str) -> list[GameResult]:
    """The games of the latest run of this match in a file. A game that was cut short is left to be played again."""
    games: list[GameResult] = []
    for text in _whole_games(path):
        if text.tags.get(MATCH_TAG) != signature:
            continue
        game = _result_of(text)
        if game.number == 1:
            games = []
        if game.number != len(games) + 1:
            raise InputError(f"{text.place}: cannot resume, since round {game.number} follows round {len(games)}")
        games.append(game)
    return games


def _whole_games(path: Path) -> Iterator[GameText]:
    for text in read_game_texts(path) if path.is_file() and path.stat().st_size else ():
        if text.fault is None and any(token.type is TokenType.RESULT for token in text.tokens):
            yield text


def _result_of(text: GameText) -> GameResult:
    try:
        number, result, ending = int(text.tags["Round"]), text.tags["Result"], Ending(text.tags["Ending"])
        if result not in WHITE_HALF_POINTS:
            raise ValueError(result)
        offender = None
        if ending in FORFEITS:
            offender = {"white": white_side(number), "black": 1 - white_side(number)}[text.tags["Forfeit"]]
    except (KeyError, ValueError):
        raise InputError(f"{text.place}: cannot resume, since the game's tags have been changed") from None
    return GameResult(number, result, ending, offender)
