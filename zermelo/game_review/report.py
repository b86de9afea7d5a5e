"""A review's results: the verdicts on a move, on a line of moves, and on a game with its tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import chess
import chess.pgn
from chess.engine import PovScore

from zermelo.api.history import searchable
from zermelo.display.chances import chance_lost, move_weights, player_accuracy, win_chance
from zermelo.game_review.evaluation import Evaluation, GameAnalysis, positions_of
from zermelo.game_review.findings import Finding, Line, Reason
from zermelo.game_review.openings import Opening, is_in_book, opening_of
from zermelo.game_review.peers import Peers
from zermelo.game_review.reasons import find_reason
from zermelo.game_review.verdicts import BOOK_LOSS, Verdict, judge, with_theory
from zermelo.ratings import tagged_rating
from zermelo.words import side_name


@dataclass(frozen=True)
class MoveReport:
    move: chess.Move
    colour: chess.Color
    verdict: Verdict
    before: PovScore
    after: PovScore
    loss: float  # the points of win chance that the move gave away
    better: tuple[chess.Move, ...]  # the line to prefer; empty if there is none
    reply: tuple[chess.Move, ...]  # best play after the move
    reason: Reason | None  # of a fault, if one can be told
    solution: Line = ()  # of a fault, if only one move was good: the better line, as far as its point
    is_only_move: bool = False  # it was best, and any other would have been a mistake
    is_book: bool = False

    @classmethod
    def of(
        cls,
        board: chess.Board,
        next_board: chess.Board,
        move: chess.Move,
        best: Evaluation,
        reply: Evaluation,
        finding: Finding | None,
    ) -> "MoveReport":
        """From the positions before and after the move, and their evaluations.

        Without a finding, a fault gets the reason that these two lines show.
        """
        mover, reply = board.turn, reply.on_arrival(next_board)
        loss = 0.0
        better: tuple[chess.Move, ...] = ()
        if not move:
            verdict = Verdict.NULL
        elif board.legal_moves.count() == 1:
            verdict = Verdict.FORCED
        elif best.pv[:1] in ((), (move,)):
            verdict = Verdict.BEST
        else:
            scores = with_theory(best.score, board).pov(mover), with_theory(reply.score, next_board).pov(mover)
            verdict, loss, better = judge(*scores), max(0.0, chance_lost(*scores)), best.pv
        is_book = bool(move) and is_in_book(next_board)
        if is_book and verdict.is_fault:
            is_book = loss < BOOK_LOSS and is_in_book(board)
            if is_book:
                verdict, loss = Verdict.GOOD, 0.0
        finding = finding or Finding(find_reason(board, move, best, reply) if verdict.is_fault else None)
        found = finding.reason, finding.solution, finding.is_only_move
        return cls(move, mover, verdict, best.score, reply.score, loss, better, reply.pv, *found, is_book)

    def advice(self, board: chess.Board) -> str:
        """A sentence or two on a fault, and nothing on any other move. `board` is the position before it."""
        if not self.verdict.is_fault:
            return ""
        if self.reason and self.reason.missed:
            return self.reason.text
        return f"{self.reason.text + ' ' if self.reason else ''}{board.san(self.better[0])} was better."


@dataclass(frozen=True)
class GameReport:
    start: chess.Board
    moves: tuple[MoveReport, ...]
    analysis: GameAnalysis

    @classmethod
    def of(cls, start: chess.Board, moves: Sequence[chess.Move], analysis: GameAnalysis) -> "GameReport":
        plies = zip(pairwise(positions_of(start, moves)), moves, pairwise(analysis.evaluations), strict=True)
        reports = tuple(
            MoveReport.of(*boards, move, *evaluations, analysis.findings.get(ply))
            for ply, (boards, move, evaluations) in enumerate(plies)
        )
        return cls(start.copy(stack=False), reports, analysis)

    @property
    def start_score(self) -> PovScore:
        return self.analysis.evaluations[0].score

    @cached_property
    def weights(self) -> list[float]:
        """How much each move counts towards accuracy."""
        scores = [self.start_score, *(move.after for move in self.moves)]
        return move_weights([win_chance(score.white()) for score in scores])

    def replay(self) -> Iterator[tuple[chess.Board, MoveReport]]:
        """Each move with the position before it. The board is reused, so copy it to keep it."""
        board = self.start.copy(stack=False)
        for report in self.moves:
            yield board, report
            board.push(report.move)

    def accuracy(self, colour: chess.Color) -> float | None:
        """None for a player who never had a choice."""
        chosen = [ply for ply, move in enumerate(self.moves) if move.colour == colour and move.verdict.was_a_choice]
        return player_accuracy([self.moves[ply].loss for ply in chosen], [self.weights[ply] for ply in chosen])

    def count(self, colour: chess.Color, verdict: Verdict) -> int:
        return sum(move.colour == colour and move.verdict == verdict for move in self.moves)


@dataclass(frozen=True)
class ReviewedGame:
    """A game as it was given, and its report."""

    game: chess.pgn.Game
    report: GameReport
    number: int  # in its file, from 1
    rating: int | None = None  # of both players, in place of the tags'

    @classmethod
    def of(
        cls, game: chess.pgn.Game, analysis: GameAnalysis, number: int = 1, rating: int | None = None
    ) -> "ReviewedGame":
        return cls(game, GameReport.of(game.board(), list(game.mainline_moves()), analysis), number, rating)

    @cached_property
    def opening(self) -> Opening | None:
        return opening_of(self.report.start, self.game.mainline_moves())

    @cached_property
    def peers(self) -> dict[int, Peers]:
        """For each fault of a player whose rating is known, by the number of moves before it."""
        ratings = {colour: self.rating or tagged_rating(self.game.headers, colour) for colour in chess.COLORS}
        return {
            ply: Peers.of(searchable(board), move.move, move.better[0], rating)
            for ply, (board, move) in enumerate(self.report.replay())
            if move.verdict.is_fault and (rating := ratings[move.colour])
        }

    def peers_sentence(self, ply: int, board: chess.Board) -> str:
        """Empty for a move without peers. `board` is the position before it."""
        move, peers = self.report.moves[ply], self.peers.get(ply)
        return peers.sentence(board.san(move.move), board.san(move.better[0])) if peers else ""

    def tag(self, name: str) -> str:
        return known_tag(self.game.headers, name)

    def player(self, colour: chess.Color) -> str:
        return self.tag(side_name(colour)) or side_name(colour)

    @property
    def title(self) -> str:
        return f"{self.player(chess.WHITE)} - {self.player(chess.BLACK)}"

    @property
    def occasion(self) -> str:
        return ", ".join(filter(None, map(self.tag, ("Event", "Site", "Date"))))


def known_tag(tags: chess.pgn.Headers, name: str) -> str:
    """Empty where the file has no such tag, or only PGN's question marks. A date ends at its first unknown part."""
    value = tags.get(name, "")
    if name in ("Date", "UTCDate"):
        value = ".".join(takewhile(lambda part: "?" not in part, value.split(".")))
    return value if value.strip("?.*- ") else ""
