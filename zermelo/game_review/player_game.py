"""What one side of one game adds to a player's report, as plain data that a library can store."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

import chess

from engine.errors import InputError
from zermelo.clock import LONGEST_SETTING, TimeControl
from zermelo.display.chances import CERTAIN, WHITE_POINTS, player_accuracy, win_chance
from zermelo.display.notation import numbered_san
from zermelo.game_review.report import MoveReport, ReviewedGame
from zermelo.game_review.verdicts import Verdict

WON_CHANCE = 90.0
DIGITS = 4  # of points
NO_OPENING = "No named opening"

PHASES = ("Opening", "Middlegame", "Endgame")
# Of both sides' knights, bishops, rooks and queens, 14 at the start.
MIDDLEGAME_PIECES = 10
ENDGAME_PIECES = 6
DEVELOPED_RANK = 3  # pieces left on a side's first rank
LAST_OPENING_MOVE = 15
# By the least seconds that belong to each.
TIME_LEFT = {300: "5 min or more", 120: "2 to 5 min", 60: "1 to 2 min", 30: "30 to 60 s", 0: "Under 30 s"}
_BY_DAYS = re.compile(r"day|daily|corr|unlimited|untimed|\d\s*d\s*(?:$|[+:/])", re.IGNORECASE)


class Moment(TypedDict):
    ply: int  # the moves played, with this one
    move: str


class Fault(TypedDict):
    at: Moment
    themes: list[str]
    missed: bool
    points_lost: float  # of the game's one point
    avoidable_points: float


class Part(TypedDict):
    """Some of a player's moves in one game."""

    counts: dict[str, float]  # moves, inaccuracies, mistakes, blunders, points_lost and avoidable_points
    accuracy: float | None
    worst: Moment


class GameSummary(TypedDict):
    colour: str
    points: float | None  # None without a result
    opening: str
    eco: str | None
    whole: Part
    parts: dict[str, Part]  # by phase, and by time left
    faults: list[Fault]  # those that have a theme
    last_won: Moment | None  # the last move made from a won position


class OwnMove(NamedTuple):
    report: MoveReport
    weight: float
    at: Moment
    phase: str
    time_left: str | None
    points_lost: float  # 0 unless it is a fault
    avoidable_points: float


def summary_of(game: ReviewedGame, colour: chess.Color) -> GameSummary:
    white_points, moves = WHITE_POINTS.get(game.tag("Result")), list(own_moves(game, colour))
    spans = (*PHASES, *TIME_LEFT.values())
    parts = {name: [move for move in moves if name in (move.phase, move.time_left)] for name in spans}
    won = [move.at for move in moves if win_chance(move.report.before.pov(colour)) >= WON_CHANCE]
    return GameSummary(
        colour=chess.COLOR_NAMES[colour],
        points=white_points if white_points is None or colour == chess.WHITE else 1 - white_points,
        opening=game.opening.family if game.opening else NO_OPENING,
        eco=game.opening.eco if game.opening else None,
        whole=_part(moves),
        parts={name: _part(part) for name, part in parts.items() if part},
        faults=[
            Fault(
                at=move.at,
                themes=list(reason.themes),
                missed=reason.missed,
                points_lost=move.points_lost,
                avoidable_points=move.avoidable_points,
            )
            for move in moves
            if (reason := move.report.reason) and reason.themes
        ],
        last_won=won[-1] if won else None,
    )


def own_moves(game: ReviewedGame, colour: chess.Color) -> Iterator[OwnMove]:
    phase = 0  # never goes back, though a pawn promotes
    is_timed = has_game_clock(game.game.headers.get("TimeControl", "?"))
    moves = zip(game.report.replay(), game.report.weights, game.game.mainline(), strict=True)
    for ply, ((board, move), weight, node) in enumerate(moves):
        phase = max(phase, phase_of(board))
        if move.colour == colour:
            at = Moment(ply=ply + 1, move=numbered_san(board, move.move))
            seconds = node.clock() if is_timed else None
            spans = (name for least, name in TIME_LEFT.items() if seconds is not None and seconds >= least)
            lost = round(move.loss / CERTAIN, DIGITS) if move.verdict.is_fault else 0.0
            avoidable = round(lost * _share_who_avoid(game, ply), DIGITS)
            yield OwnMove(move, weight, at, PHASES[phase], next(spans, None), lost, avoidable)


def _share_who_avoid(game: ReviewedGame, ply: int) -> float:
    """Of the player's peers. Where one move alone is good they must find it; elsewhere any other move will count."""
    if (peers := game.peers.get(ply)) is None:
        return 1.0
    return peers.best if game.report.moves[ply].solution else 1 - peers.played


def _part(moves: Sequence[OwnMove]) -> Part:
    verdicts = Counter(move.report.verdict for move in moves)
    chosen = [move for move in moves if move.report.verdict.was_a_choice]
    worst = max(moves, key=lambda move: move.report.loss, default=None)
    return Part(
        counts={
            "moves": len(moves),
            "inaccuracies": verdicts[Verdict.INACCURACY],
            "mistakes": verdicts[Verdict.MISTAKE],
            "blunders": verdicts[Verdict.BLUNDER],
            "points_lost": round(sum(move.points_lost for move in moves), DIGITS),
            "avoidable_points": round(sum(move.avoidable_points for move in moves), DIGITS),
        },
        accuracy=player_accuracy([move.report.loss for move in chosen], [move.weight for move in chosen]),
        worst=worst.at if worst else Moment(ply=0, move=""),
    )


def phase_of(board: chess.Board) -> int:
    """An index into `PHASES`."""
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    if pieces <= ENDGAME_PIECES:
        return 2
    at_home = board.occupied_co[chess.WHITE] & chess.BB_RANK_1, board.occupied_co[chess.BLACK] & chess.BB_RANK_8
    is_developed = min(rank.bit_count() for rank in at_home) <= DEVELOPED_RANK
    return int(pieces <= MIDDLEGAME_PIECES or is_developed or board.fullmove_number > LAST_OPENING_MOVE)


def has_game_clock(time_control: str) -> bool:
    """Whether `[%clk]` is the time left in a game played at one sitting, by the `TimeControl` tag.

    It is not without a clock, with a time for each move, or with days to think. An unknown control may be either.
    """
    if time_control.strip() == "-" or _BY_DAYS.search(time_control):
        return False
    try:
        first_period = TimeControl.parse(time_control.partition(":")[0])
    except InputError:
        return True
    return first_period.moves != 1 and max(first_period.base, first_period.increment) < LONGEST_SETTING
