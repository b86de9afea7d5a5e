"""What a review found, as plain data that travels between processes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import chess
from chess.engine import Mate, PovScore, Score

from zermelo.display.chances import chance_lost, move_weights, player_accuracy, win_chance
from zermelo.display.notation import side_name
from zermelo.formats.pgn_tokens import GameText
from zermelo.review.openings import Opening
from zermelo.review.reasons import Reason, find_reason
from zermelo.review.verdicts import Verdict, judge

LONGEST_LINE = 10  # plies


@dataclass(frozen=True)
class Opinion:
    """Best play from a position, and its score for the side to move."""

    score: Score
    moves: tuple[chess.Move, ...] = ()

    def preceded_by(self, move: chess.Move) -> "Opinion":
        """The same opinion, seen from the position before `move`."""
        mate = self.score.mate()
        score = Mate(1 - mate) if mate is not None and mate <= 0 else -self.score
        return Opinion(score, (move, *self.moves)[:LONGEST_LINE])


@dataclass(frozen=True)
class Findings:
    """All that a game's searches found: an opinion on each position. The rest of a review follows from it."""

    opinions: tuple[Opinion, ...]
    nodes: int


@dataclass(frozen=True)
class MoveReport:
    move: chess.Move
    colour: chess.Color
    verdict: Verdict
    before: PovScore
    after: PovScore
    better: tuple[chess.Move, ...]  # the line to prefer; empty if there is none
    reply: tuple[chess.Move, ...]  # best play after the move
    reason: Reason | None = None  # of a fault, if one can be told

    @classmethod
    def of(cls, board: chess.Board, move: chess.Move, opinion: Opinion, following: Opinion) -> "MoveReport":
        """From the opinions on the positions before and after the move."""
        before, after = opinion.score, -following.score
        better: tuple[chess.Move, ...] = ()
        if not move:
            verdict = Verdict.NULL
        elif board.legal_moves.count() == 1:
            verdict = Verdict.FORCED
        elif opinion.moves[:1] in ((), (move,)):
            verdict = Verdict.BEST
        else:
            verdict, better = judge(before, after), opinion.moves
        reason = find_reason(board, move, before, after, better, following.moves) if verdict.is_fault else None
        scores = PovScore(before, board.turn), PovScore(after, board.turn)
        return cls(move, board.turn, verdict, *scores, better, following.moves, reason)

    @property
    def loss(self) -> float:
        """The points of win chance that the move gave away."""
        if not self.better:
            return 0.0
        return max(0.0, chance_lost(self.before.pov(self.colour), self.after.pov(self.colour)))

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
    start_score: PovScore
    moves: tuple[MoveReport, ...]
    findings: Findings

    @classmethod
    def of(cls, start: chess.Board, moves: Sequence[chess.Move], findings: Findings) -> "GameReport":
        board, reports = start.copy(stack=1), []
        for move, opinions in zip(moves, pairwise(findings.opinions), strict=True):
            reports.append(MoveReport.of(board, move, *opinions))
            board.push(move)
        return cls(start.copy(stack=False), PovScore(findings.opinions[0].score, start.turn), tuple(reports), findings)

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
    """A game's report, with what its file said of it."""

    source: GameText
    tags: dict[str, str]
    clocks: tuple[float | None, ...]  # the mover's seconds after each move
    slips: tuple[str, ...]
    opening: Opening | None
    report: GameReport
    annotated_pgn: str

    @property
    def number(self) -> int:
        """In the file, from 1."""
        return self.source.number

    def tag(self, name: str) -> str:
        """Empty where the file has no such tag, or only PGN's question marks."""
        value = self.tags.get(name, "")
        return value.replace(".??", "") if value.strip("?.*- ") else ""

    def player(self, colour: chess.Color) -> str:
        return self.tag(side_name(colour)) or side_name(colour)

    @property
    def title(self) -> str:
        return f"{self.player(chess.WHITE)} - {self.player(chess.BLACK)}"

    @property
    def occasion(self) -> str:
        return ", ".join(filter(None, map(self.tag, ("Event", "Site", "Date"))))
