"""The engine's best lines as they deepen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import chess
from chess.engine import InfoDict, Limit, Mate, Score
from rich.text import Text

from zermelo.api import Engine
from zermelo.api.history import searchable
from zermelo.display.chances import win_chance
from zermelo.display.notation import numbered_line, san_line, score_json, score_text

SHOWN_PLIES = 10
HEADING = " Score  White  Depth  Line"


@dataclass(frozen=True)
class BestLine:
    board: chess.Board
    moves: Sequence[chess.Move]
    score: Score  # from White's side
    depth: int

    @classmethod
    def of(cls, board: chess.Board, info: InfoDict) -> "BestLine":
        return cls(board, info["pv"], info["score"].white(), info.get("depth", 0))

    def score_after_first_move(self) -> Score:
        """A mate that the mover gives is then one move nearer."""
        mate, step = self.score.mate(), 1 if self.board.turn == chess.WHITE else -1
        return Mate(mate - step) if mate and mate * step > 0 else self.score

    def as_json(self) -> dict[str, object]:
        return {
            "san": san_line(self.board, self.moves),
            "uci": [move.uci() for move in self.moves],
            "score": score_json(self.score),
            "win_chance": win_chance(self.score),
            "depth": self.depth,
        }


@dataclass(frozen=True)
class Analysis:
    lines: Sequence[BestLine] = ()
    nodes: int = 0
    seconds: float = 0.0

    def as_json(self) -> dict[str, object]:
        return {"lines": [line.as_json() for line in self.lines], "nodes": self.nodes, "seconds": self.seconds}

    def text(self) -> Iterator[Text]:
        if not self.lines:
            return
        yield Text(HEADING, "dim")
        for line in self.lines:
            yield Text.assemble(
                (f"{score_text(line.score):>6}", "bold"),
                f"  {win_chance(line.score):>4.0f}%  {line.depth:>5}  ",
                numbered_line(line.board, line.moves[:SHOWN_PLIES]),
            )
        yield Text(f"{self.nodes:,} nodes in {self.seconds:.1f} s. Scores and winning chances are White's.", "dim")


def analyse(
    engine: Engine,
    board: chess.Board,
    limit: Limit | None,
    count: int,
    on_update: Callable[[Analysis], None],
    root_moves: Sequence[chess.Move] | None = None,
) -> Analysis:
    """The `count` best lines, perhaps only of those that begin with `root_moves`.

    Ctrl-C ends the search early and keeps what it has found.
    """
    finished: list[BestLine] = []
    coming: list[BestLine] = []
    totals: InfoDict = {}

    def so_far() -> Analysis:
        # A move that has risen in the new iteration must not be listed again at its old place.
        seen = {line.moves[0] for line in coming}
        lines = [*coming, *(line for line in finished if line.moves[0] not in seen)][:count]
        return Analysis(lines, totals.get("nodes", 0), totals.get("time", 0.0))

    with (
        suppress(KeyboardInterrupt),
        engine.analysis(searchable(board), limit, multipv=count, root_moves=root_moves) as search,
    ):
        for info in search:
            totals.update(info)
            if not _is_exact_line(info):
                continue
            if info.get("multipv", 1) == 1:
                finished, coming = list(so_far().lines), []
            line = BestLine.of(board, info)
            coming = [*(other for other in coming if other.moves[0] != line.moves[0]), line]
            on_update(so_far())
    return so_far()


def _is_exact_line(info: InfoDict) -> bool:
    return bool(info.get("pv")) and "score" in info and not (info.get("lowerbound") or info.get("upperbound"))
