"""Setting an engine tactical problems, and marking each answer by its problem's own rule."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.engine

from zermelo.client.players import START_SECONDS, Player
from zermelo.client.uci import Info, UciClient
from zermelo.formats.epd.tactics import Problem
from zermelo.jobs import discard, kept

BUILT_IN = Path(__file__).with_name("tactics.epd")
# How long past its time an engine may stay silent before it is taken to have hung.
GRACE_SECONDS = 30.0


@dataclass
class Attempt:
    """An engine's try at one problem. Mates are in moves, and negative when the side to move is mated."""

    problem: Problem
    played: list[str] = field(default_factory=list)
    """In SAN. In a line, the moves of both sides up to the engine's first wrong one."""
    solved: bool = False
    error: str | None = None
    mate: int | None = None
    """The mate that the engine announced last in the problem's own position."""
    false_mate: int | None = None
    """A mate claimed at any time in that search which is shorter than the known one, or for the wrong side."""
    points: int = 0
    nodes: int = 0

    @property
    def found_mate(self) -> bool:
        """Whether the engine ended up announcing a mate for the right side, at any distance."""
        return (self.mate or 0) * (self.problem.mate or 0) > 0

    @property
    def expected(self) -> str:
        problem, board = self.problem, self.problem.board.copy(stack=False)
        parts = [
            " ".join(map(board.san_and_push, problem.line)),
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
            "nodes": self.nodes,
        }

    def as_json(self) -> dict[str, object]:
        problem = self.problem
        where = {**vars(problem.place), "id": problem.name, "fen": problem.board.fen()}
        marks = {name: getattr(self, name) for name in ("solved", "played", "expected", "mate", "false_mate", "error")}
        return where | marks | {"points": self.points if problem.points else None}


def attempt_problem(player: Player, limit: chess.engine.Limit, problem: Problem) -> Attempt:
    """A job for an executor. An engine that fails loses this problem, and is started again for the next."""
    engine, attempt = kept(player, lambda: player.open(UCI_AnalyseMode=True)), Attempt(problem)
    try:
        attempt.solved = _play(engine, limit, attempt)
    except (chess.engine.EngineError, TimeoutError) as error:
        attempt.error = str(error) or "the engine did not answer"
        engine.kill()
        discard(player)
    return attempt


def _play(engine: UciClient, limit: chess.engine.Limit, attempt: Attempt) -> bool:
    """Fill in the attempt, and return whether it solves the problem."""
    problem, board, line = attempt.problem, attempt.problem.board.copy(), list(attempt.problem.line)
    # This clears the engine's tables, so no result depends on which problems a worker met before.
    engine.new_game(START_SECONDS, board.chess960)
    while True:
        engine.go(board, limit)
        answer = engine.expect(b"bestmove", math.inf if limit.time is None else limit.time + GRACE_SECONDS)
        move = next(answer.moves(board))
        attempt.nodes += max((info.number(b"nodes") or 0 for info in answer.infos), default=0)
        if not attempt.played:
            attempt.points = problem.points.get(move, 0)
            attempt.mate, attempt.false_mate = _mates(answer.infos, problem.mate)
        attempt.played.append(board.san_and_push(move))
        if not line:
            return _is_solution(problem, move, attempt.mate)
        is_right = move == line.pop(0)
        if board.is_checkmate() or not is_right or not line:
            return is_right or board.is_checkmate()  # As on Lichess, any checkmate ends the puzzle.
        attempt.played.append(board.san_and_push(line.pop(0)))


def _is_solution(problem: Problem, move: chess.Move, mate: int | None) -> bool:
    """A listed best move or a mate at the known distance solves; where only moves to avoid are given, any other."""
    if move in problem.avoid:
        return False
    if move in problem.best or (problem.mate is not None and mate == problem.mate):
        return True
    return not problem.best and problem.mate is None


def _mates(infos: tuple[Info, ...], known: int | None) -> tuple[int | None, int | None]:
    """The mate of the best line's last score, and the shortest of its mates that `known` proves false."""
    mate, false_mates = None, []
    for info in infos:
        if (score := info.score) is None or info.number(b"multipv") not in (None, 1):
            continue
        distance = score.mate()
        # "At most a mate in 3" promises nothing, and nor does "at least mated in 3".
        if distance is None or not info.count(b"upperbound" if distance > 0 else b"lowerbound"):
            mate = distance
        if mate is not None and known is not None and (mate * known <= 0 or abs(mate) < abs(known)):
            false_mates.append(mate)
    return mate, min(false_mates, key=abs, default=None)
