"""Setting an engine tactical problems, and marking each answer by its problem's own rule."""

import threading
from concurrent.futures import CancelledError
from dataclasses import dataclass

import chess
import chess.engine

from engine.interrupts import interrupts_deferred
from zermelo.formats.tactics import Problem
from zermelo.jobs import discard, kept
from zermelo.measure.players import Player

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


@dataclass
class Tally:
    """The totals of many attempts."""

    solved: int = 0
    total: int = 0
    skipped: int = 0
    errors: int = 0
    points: int = 0
    max_points: int = 0
    mates: int = 0
    mates_found: int = 0
    false_mates: int = 0
    nodes: int = 0

    def add(self, attempt: Attempt) -> None:
        self.total += 1
        self.solved += attempt.solved
        self.errors += attempt.error is not None
        self.points += attempt.points
        self.max_points += max(attempt.problem.points.values(), default=0)
        self.mates += attempt.problem.mate is not None
        self.mates_found += attempt.found_mate
        self.false_mates += attempt.false_mate is not None
        self.nodes += sum(answer.nodes for answer in attempt.answers)


def attempt_problem(player: Player, limit: chess.engine.Limit, problem: Problem) -> Attempt:
    """A job for an executor. An engine that fails loses this problem, and is started again for the next."""
    engine = kept(player, player.open)
    # A new game clears the engine's tables, so no result depends on which problems a worker met before.
    game = object()
    board = problem.board.copy()
    answers: list[Answer] = []
    try:
        while True:
            answers.append(_ask(engine, board, limit, game))
            if not problem.line:
                return Attempt(problem, tuple(answers), is_solution(problem, answers[0]))
            wanted, *rest = problem.line[2 * (len(answers) - 1) :]
            board.push(answers[-1].move)
            # As on Lichess, any checkmate ends the puzzle.
            if board.is_checkmate() or answers[-1].move != wanted or not rest:
                return Attempt(problem, tuple(answers), board.is_checkmate() or answers[-1].move == wanted)
            board.push(rest[0])
    except (chess.engine.EngineError, TimeoutError) as error:
        discard(player)
        return Attempt(problem, tuple(answers), solved=False, error=str(error) or NO_ANSWER)


def is_solution(problem: Problem, answer: Answer) -> bool:
    """A listed best move or a mate at the known distance solves; where only moves to avoid are given, any other."""
    if answer.move in problem.avoid:
        return False
    if answer.move in problem.best or (problem.mate is not None and answer.mate == problem.mate):
        return True
    return not problem.best and problem.mate is None


def _ask(engine: chess.engine.SimpleEngine, board: chess.Board, limit: chess.engine.Limit, game: object) -> Answer:
    """Search, and close the engine where python-chess would wait on it for ever."""
    faults: list[str] = []

    def give_up(fault: object) -> None:
        faults.append(str(fault))
        engine.close()

    # python-chess reports an illegal best move only to its event loop, and never ends that analysis.
    engine.protocol.loop.set_exception_handler(lambda _, context: give_up(context.get("exception", context["message"])))
    watchdog = threading.Timer((limit.time or 0) + GRACE_SECONDS, give_up, [NO_ANSWER])
    watchdog.daemon = True
    if limit.time is not None:
        watchdog.start()
    try:
        # Ctrl-C ends the search by closing the engine, so that it cannot break into a call between threads.
        with interrupts_deferred(lambda: engine.protocol.loop.call_soon_threadsafe(engine.close)):
            return _search(engine, board, limit, game)
    except (chess.engine.EngineTerminatedError, CancelledError):
        raise chess.engine.EngineError(faults[0] if faults else "the engine's process died") from None
    finally:
        watchdog.cancel()


def _search(engine: chess.engine.SimpleEngine, board: chess.Board, limit: chess.engine.Limit, game: object) -> Answer:
    mate, nodes = None, 0
    claimed: set[int] = set()
    wanted = chess.engine.INFO_BASIC | chess.engine.INFO_SCORE
    with engine.analysis(board, limit, game=game, info=wanted) as analysis:
        for info in analysis:
            nodes = info.get("nodes", nodes)
            if "score" not in info or info.get("multipv", 1) != 1:
                continue
            distance = info["score"].relative.mate()
            # "At most a mate in 3" promises nothing, and nor does "at least mated in 3".
            if distance is not None and info.get("upperbound" if distance > 0 else "lowerbound"):
                continue
            mate = distance
            if distance is not None:
                claimed.add(distance)
        move = analysis.wait().move
    if not move:
        raise chess.engine.EngineError("the engine gave no move")
    return Answer(move, mate, tuple(sorted(claimed)), nodes)
