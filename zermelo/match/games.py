"""The jobs of a match. A worker keeps its two engines from one game to the next."""

import functools

import chess

from zermelo.client.identity import identify
from zermelo.jobs import kept
from zermelo.jobs.dependencies import digest_of
from zermelo.match.competitor import Competitor
from zermelo.match.openings import Start
from zermelo.match.pgn import as_pgn
from zermelo.match.referee import Referee
from zermelo.match.results import GameResult
from zermelo.match.settings import Match, side_of


def check_engines(with_identity: bool, match: Match) -> tuple[list[str], dict[str, str]]:
    """Refuse an engine that cannot play this match. Returns the engines' own names, and what identifies them."""
    competitors = _competitors(match)
    identity: dict[str, str] = {}
    for competitor, side, label in zip(competitors, match.sides, "AB", strict=True):
        if side.limits.nodes:
            competitor.check_node_limit()
        if match.chess960:
            competitor.prepare(chess960=True)
        if with_identity:
            identity |= identify(side.player, label)
    return [competitor.name for competitor in competitors], identity


def play_game(match: Match, tags: dict[str, str] | None, numbered: tuple[int, Start]) -> GameResult:
    """With the match's tags, the game comes back as PGN too."""
    number, start = numbered
    both = _competitors(match)
    for competitor in both:
        competitor.prepare(start.chess960)
    competitors = {colour: both[side_of(colour, number)] for colour in chess.COLORS}
    limits = {colour: match.sides[side_of(colour, number)].limits for colour in chess.COLORS}
    referee = Referee(start.board(), competitors, limits, match.rules)
    verdict = referee.play()
    for competitor in both:
        competitor.stop_pondering()
    board = referee.board.root()
    digest = digest_of([board.board_fen(), [board.san_and_push(move) for move in referee.board.move_stack]])
    return GameResult(number, verdict, digest, "" if tags is None else as_pgn(match, tags, number, referee, verdict))


def _competitors(match: Match) -> list[Competitor]:
    setups = [(side.player, match.rules.ponder) for side in match.sides]
    return [kept((index, setup), functools.partial(Competitor, *setup)) for index, setup in enumerate(setups)]
