"""Setting an engine tactical problems, and marking each answer by its problem's own rule."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine

from zermelo.client.players import START_SECONDS, Player
from zermelo.client.uci import UciClient
from zermelo.formats.epd.tactics import Problem
from zermelo.jobs import discard, kept

BUILT_IN = Path(__file__).with_name("tactics.epd")
# How long past its time an engine may stay silent before it is taken to have hung.
GRACE_SECONDS = 30.0
NO_ANSWER = "the engine did not answer"


@dataclass(frozen=True)
class Answer:
    """What one search said. Mates are in moves, and negative when the engine expects to be mated."""

    move: chess.Move
    mate: int | None = None
    mates_claimed: tuple[int, ...] = ()
    nodes: int = 0


@dataclass(frozen=True)
class Attempt:
    """An engine's answers to one problem: one, or one for each of its moves in a line, up to the first wrong one."""

    problem: Problem
    answers: tuple[Answer, ...]
    solved: bool
    error: str | None = None

    @property
    def mate(self) -> int | None:
        """The mate that the engine announced last in the problem's own position."""
        return self.answers[0].mate if self.answers else None

    @property
    def points(self) -> int:
        return self.problem.points.get(self.answers[0].move, 0) if self.answers else 0

    @property
    def found_mate(self) -> bool:
        """Whether the engine ended up announcing a mate for the right side, at any distance."""
        return (self.mate or 0) * (self.problem.mate or 0) > 0

    @property
    def false_mate(self) -> int | None:
        """A mate claimed at any time in the search that is shorter than the known one, or for the wrong side."""
        known = self.problem.mate
        if known is None or not self.answers:
            return None
        claims = self.answers[0].mates_claimed
        return min((mate for mate in claims if mate * known <= 0 or abs(mate) < abs(known)), key=abs, default=None)

    @property
    def played(self) -> list[str]:
        """In SAN. Every answer but the last was the line's own move."""
        followed = self.problem.line[: 2 * len(self.answers[1:])]
        return self._sans([*followed, *(answer.move for answer in self.answers[-1:])])

    @property
    def expected(self) -> str:
        problem = self.problem
        parts = [
            " ".join(self._sans(problem.line)),
            " or ".join(map(problem.board.san, problem.best)),
            "" if problem.mate is None else f"#{problem.mate}",
            "not " + " or ".join(map(problem.board.san, problem.avoid)) if problem.avoid else "",
        ]
        return ", ".join(filter(None, parts))

    def totals(self) -> dict[str, int]:
        return {
            "solved": int(self.solved),
            "total": 1,
            "errors": int(self.error is not None),
            "points": self.points,
            "max_points": max(self.problem.points.values(), default=0),
            "mates": int(self.problem.mate is not None),
            "mates_found": int(self.found_mate),
            "false_mates": int(self.false_mate is not None),
            "nodes": sum(answer.nodes for answer in self.answers),
        }

    def as_json(self) -> dict[str, object]:
        problem = self.problem
        where = {"file": problem.place.file, "line": problem.place.line, "id": problem.name, "fen": problem.board.fen()}
        names = ("solved", "played", "expected", "mate", "false_mate", "error")
        return (
            where | {name: getattr(self, name) for name in names} | {"points": self.points if problem.points else None}
        )

    def _sans(self, moves: Iterable[chess.Move]) -> list[str]:
        board = self.problem.board.copy(stack=False)
        return [board.san_and_push(move) for move in moves]


def attempt_problem(player: Player, limit: chess.engine.Limit, problem: Problem) -> Attempt:
    """A job for an executor. An engine that fails loses this problem, and is started again for the next."""
    engine = kept(player, lambda: player.open(UCI_AnalyseMode=True))
    board = problem.board.copy()
    answers: list[Answer] = []
    try:
        # This clears the engine's tables, so no result depends on which problems a worker met before.
        engine.new_game(START_SECONDS, board.chess960)
        while True:
            answers.append(_ask(engine, board, limit))
            if not problem.line:
                return Attempt(problem, tuple(answers), is_solution(problem, answers[0]))
            wanted, *rest = problem.line[2 * (len(answers) - 1) :]
            board.push(answers[-1].move)
            # As on Lichess, any checkmate ends the puzzle.
            if board.is_checkmate() or answers[-1].move != wanted or not rest:
                return Attempt(problem, tuple(answers), board.is_checkmate() or answers[-1].move == wanted)
            board.push(rest[0])
    except (chess.engine.EngineError, TimeoutError) as error:
        engine.kill()
        discard(player)
        return Attempt(problem, tuple(answers), solved=False, error=str(error) or NO_ANSWER)


def is_solution(problem: Problem, answer: Answer) -> bool:
    """A listed best move or a mate at the known distance solves; where only moves to avoid are given, any other."""
    if answer.move in problem.avoid:
        return False
    if answer.move in problem.best or (problem.mate is not None and answer.mate == problem.mate):
        return True
    return not problem.best and problem.mate is None


def _ask(engine: UciClient, board: chess.Board, limit: chess.engine.Limit) -> Answer:
    engine.go(board, limit)
    answer = engine.expect(b"bestmove", math.inf if limit.time is None else limit.time + GRACE_SECONDS)
    mate, nodes = None, 0
    claimed: set[int] = set()
    for info in answer.infos:
        nodes = info.number(b"nodes") or nodes
        if (score := info.score) is None:
            continue
        distance = score.mate()
        # "At most a mate in 3" promises nothing, and nor does "at least mated in 3".
        is_bound = distance is not None and info.count(b"upperbound" if distance > 0 else b"lowerbound")
        if info.number(b"multipv") in (None, 1) and not is_bound:
            mate = distance
            if distance is not None:
                claimed.add(distance)
    return Answer(next(answer.moves(board)), mate, tuple(sorted(claimed)), nodes)
