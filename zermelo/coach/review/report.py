"""What a review found, as plain data that travels between processes."""

from collections.abc import Iterator
from dataclasses import dataclass

import chess
from chess.engine import PovScore

from zermelo.coach.chances import chance_lost, player_accuracy
from zermelo.coach.notation import side_name
from zermelo.coach.review.verdicts import Verdict, allows_mate, misses_mate


@dataclass(frozen=True)
class MoveReport:
    move: chess.Move
    colour: chess.Color
    verdict: Verdict
    before: PovScore
    after: PovScore
    better: tuple[chess.Move, ...]  # the line to prefer; empty if there is none
    reply: tuple[chess.Move, ...]  # best play after the move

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
        before, after = self.before.pov(self.colour), self.after.pov(self.colour)
        better = board.san(self.better[0])
        if allows_mate(before, after):
            return f"Allows mate in {(-after).mate()}. {better} was better."
        if misses_mate(before, after):
            return f"Misses mate in {before.mate()} with {better}."
        return f"{better} was better."


@dataclass(frozen=True)
class GameReport:
    start: chess.Board
    start_score: PovScore
    moves: tuple[MoveReport, ...]
    nodes: int

    def replay(self) -> Iterator[tuple[chess.Board, MoveReport]]:
        """Each move with the position before it. The board is reused, so copy it to keep it."""
        board = self.start.copy(stack=False)
        for report in self.moves:
            yield board, report
            board.push(report.move)

    def accuracy(self, colour: chess.Color) -> float | None:
        """None for a player who never had a choice."""
        return player_accuracy(
            [move.loss for move in self.moves if move.colour == colour and move.verdict.was_a_choice]
        )

    def count(self, colour: chess.Color, verdict: Verdict) -> int:
        return sum(move.colour == colour and move.verdict == verdict for move in self.moves)


@dataclass(frozen=True)
class ReviewedGame:
    """A game's report, with what its file said of it."""

    number: int  # in the file, from 1
    tags: dict[str, str]
    comments: tuple[str, ...]  # the file's own words: on the start, and then on each move
    report: GameReport
    annotated_pgn: str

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
