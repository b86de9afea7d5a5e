"""A reviewed game as plain data: what `zermelo.review` returns, and what `zermelo review --json` prints."""

from dataclasses import asdict, dataclass

import chess

from zermelo.display.chances import win_chance
from zermelo.display.notation import san_line, score_json
from zermelo.game_review.findings import Reason
from zermelo.game_review.openings import Opening
from zermelo.game_review.peers import Peers
from zermelo.game_review.report import GameReport, MoveReport, ReviewedGame
from zermelo.game_review.verdicts import FAULT_PLURALS, Verdict


@dataclass(frozen=True)
class WhiteScore:
    cp: int | None
    mate: int | None


@dataclass(frozen=True)
class ReviewedReason:
    text: str
    themes: list[str]
    missed: bool
    line: list[str]


@dataclass(frozen=True)
class ReviewedMove:
    number: int
    side: str
    san: str
    uci: str
    verdict: Verdict
    book: bool
    only_move: bool
    score: WhiteScore
    win_chance: float
    loss: float
    better: list[str]
    reason: ReviewedReason | None
    peers: Peers | None


@dataclass(frozen=True)
class ReviewedPlayer:
    accuracy: float | None
    inaccuracies: int
    mistakes: int
    blunders: int


@dataclass(frozen=True)
class Review:
    """A game's review. The attributes, here and in each part, are the keys of `zermelo review --json`."""

    number: int
    tags: dict[str, str]
    opening: Opening | None
    fen: str
    white: ReviewedPlayer
    black: ReviewedPlayer
    nodes: int
    moves: list[ReviewedMove]

    @classmethod
    def of(cls, game: ReviewedGame) -> "Review":
        report = game.report
        return cls(
            number=game.number,
            tags=dict(game.game.headers),
            opening=game.opening,
            fen=report.start.fen(),
            white=_player(report, chess.WHITE),
            black=_player(report, chess.BLACK),
            nodes=report.analysis.nodes,
            moves=[_move(board, move, game.peers.get(ply)) for ply, (board, move) in enumerate(report.replay())],
        )


def game_json(game: ReviewedGame) -> dict[str, object]:
    return asdict(Review.of(game))


def _player(report: GameReport, colour: chess.Color) -> ReviewedPlayer:
    return ReviewedPlayer(report.accuracy(colour), *(report.count(colour, verdict) for verdict in FAULT_PLURALS))


def _move(board: chess.Board, move: MoveReport, peers: Peers | None) -> ReviewedMove:
    return ReviewedMove(
        number=board.fullmove_number,
        side=chess.COLOR_NAMES[move.colour],
        san=board.san(move.move),
        uci=board.uci(move.move),
        verdict=move.verdict,
        book=move.is_book,
        only_move=move.is_only_move,
        score=WhiteScore(**score_json(move.after.white())),
        win_chance=win_chance(move.after.white()),
        loss=move.loss,
        better=san_line(board, move.better),
        reason=_reason(board, move.reason) if move.reason else None,
        peers=peers,
    )


def _reason(board: chess.Board, reason: Reason) -> ReviewedReason:
    return ReviewedReason(reason.text, list(reason.themes), reason.missed, san_line(board, reason.line))
