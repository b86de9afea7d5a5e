"""The jobs of a match. A worker keeps its two engines from one game to the next."""

import functools

import chess

from zermelo.client.identity import digest_of, identify
from zermelo.jobs import kept
from zermelo.match.competitor import Competitor
from zermelo.match.openings import Start
from zermelo.match.pgn import as_pgn
from zermelo.match.referee import Referee
from zermelo.match.results import GameResult
from zermelo.match.settings import Match, white_side


def identify_engines(match: Match) -> dict[str, str]:
    first, second = match.sides
    return identify(first.player, "A") | identify(second.player, "B")


def check_engines(match: Match) -> list[str]:
    """Refuse an engine that cannot play this match. Returns the names that the engines give themselves."""
    competitors = _competitors(match)
    for competitor, side in zip(competitors, match.sides, strict=True):
        if side.limits.nodes:
            competitor.check_node_limit()
        if match.chess960:
            competitor.prepare(chess960=True)
    return [competitor.name for competitor in competitors]


def play_game(match: Match, tags: dict[str, str] | None, numbered: tuple[int, Start]) -> GameResult:
    """With the match's tags, the game comes back as PGN too."""
    number, start = numbered
    both = _competitors(match)
    for competitor in both:
        competitor.prepare(start.chess960)
    sides = {chess.WHITE: white_side(number), chess.BLACK: 1 - white_side(number)}
    competitors = {color: both[side] for color, side in sides.items()}
    limits = {color: match.sides[side].limits for color, side in sides.items()}
    referee = Referee(start.board(), competitors, limits, match.rules)
    verdict = referee.play()
    for competitor in both:
        competitor.stop_pondering()
    offender = None if verdict.offender is None else sides[verdict.offender]
    board = referee.board.root()
    digest = digest_of([board.board_fen(), [board.san_and_push(move) for move in referee.board.move_stack]])
    pgn = "" if tags is None else as_pgn(match, tags, number, referee, verdict)
    return GameResult(number, verdict.result, verdict.ending, digest, offender, verdict.detail, pgn)


def _competitors(match: Match) -> list[Competitor]:
    setups = [(side.player, match.rules.ponder) for side in match.sides]
    return [kept((index, setup), functools.partial(Competitor, *setup)) for index, setup in enumerate(setups)]
