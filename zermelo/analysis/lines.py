"""The engine's best lines as they deepen."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
import chess.pgn
from chess.engine import InfoDict, Limit, Mate, PovScore

from engine import __version__
from zermelo.api import Engine
from zermelo.display.chances import win_chance
from zermelo.display.notation import san_line, score_json
from zermelo.formats.pgn.comments import add_comment, eval_comment


@dataclass(frozen=True)
class BestLine:
    board: chess.Board
    moves: Sequence[chess.Move]
    score: PovScore
    depth: int

    @classmethod
    def of(cls, board: chess.Board, info: InfoDict) -> "BestLine":
        return cls(board, info["pv"], info["score"], info.get("depth", 0))

    def pgn_comment(self) -> str:
        """An [%eval] is that of the position after the move, where a mate by the mover is one move nearer."""
        mate = self.score.pov(self.board.turn).mate() or 0
        if mate == 1:  # Readers disagree about the sign of "#0".
            return ""
        return eval_comment(PovScore(Mate(mate - 1), self.board.turn) if mate > 0 else self.score, self.depth)

    def as_json(self) -> dict[str, object]:
        return {
            "san": san_line(self.board, self.moves),
            "uci": [move.uci() for move in self.moves],
            "score": score_json(self.score.white()),
            "win_chance": win_chance(self.score.white()),
            "depth": self.depth,
        }


@dataclass(frozen=True)
class Analysis:
    """The lines, best first. With `root_moves` they are the best only among those first moves."""

    board: chess.Board
    root_moves: Sequence[chess.Move] | None = None
    lines: Sequence[BestLine] = ()
    nodes: int = 0
    seconds: float = 0.0

    @property
    def searchmoves(self) -> list[str] | None:
        return None if self.root_moves is None else [self.board.san(move) for move in self.root_moves]

    def as_json(self) -> dict[str, object]:
        lines = [line.as_json() for line in self.lines]
        return {"searchmoves": self.searchmoves, "lines": lines, "nodes": self.nodes, "seconds": self.seconds}

    def as_game(self) -> chess.pgn.Game:
        """The moves that led to the position, and then the best line, with the others as variations."""
        game = chess.pgn.Game.from_board(self.board)
        game.headers.update(Event="Analysis", Annotator=f"Zermelo {__version__}")
        position = game.end()
        if self.searchmoves:
            add_comment(position, f"Searched only among these moves: {', '.join(self.searchmoves)}.")
        for line in self.lines:
            position.add_variation(line.moves[0], comment=line.pgn_comment()).add_line(line.moves[1:])
            game.headers["Result"] = "*"
        return game


def analyse(
    engine: Engine,
    board: chess.Board,
    limit: Limit | None,
    count: int,
    on_update: Callable[[Analysis], None],
    root_moves: Sequence[chess.Move] | None = None,
) -> Analysis:
    """The `count` best lines. Ctrl-C ends the search early and keeps what it has found."""
    lines: list[BestLine] = []
    totals: InfoDict = {}

    def so_far() -> Analysis:
        return Analysis(board, root_moves, lines[:count], totals.get("nodes", 0), totals.get("time", 0.0))

    with suppress(KeyboardInterrupt), engine.analysis(board, limit, multipv=count, root_moves=root_moves) as search:
        for info in search:
            totals.update(info)
            if info.get("pv") and not (info.get("lowerbound") or info.get("upperbound")):
                # A move that has risen in the new iteration must not be listed again at its old place.
                others, rank = [line for line in lines if line.moves[0] != info["pv"][0]], info["multipv"] - 1
                lines = [*others[:rank], BestLine.of(board, info), *others[rank:]]
                on_update(so_far())
    return so_far()
