"""The games of a tuning run. Each worker keeps two searchers of its own, and starts no engine's process."""

import functools
import itertools
import time
from collections.abc import Generator, Iterable
from concurrent.futures import Executor

import chess
from chess.engine import Cp, Limit, Mate

from engine.searcher import Searcher
from zermelo.api.translation import board_by_fen, search_request
from zermelo.jobs import kept, stream
from zermelo.match.adjudication import DrawRule, ResignRule
from zermelo.match.competitor import Reply
from zermelo.match.openings import Start, made_up
from zermelo.match.referee import Referee
from zermelo.match.settings import Rules
from zermelo.tune.run import Run, Settings
from zermelo.tune.spsa import Trial, propose

# Sooner than a match's, since a wrong verdict now and then is only a little more noise.
RULES = Rules(ResignRule(400, 3), DrawRule(10, 8, 30))


def results(executor: Executor, run: Run, starts: Iterable[Start] | None) -> Generator[tuple[Trial, int], None, None]:
    """The rest of the run's trials, each with its lead. Each is proposed as a worker comes to need it."""
    pairs = range(run.played // 2, (run.games + 1) // 2)
    openings = itertools.repeat(None) if starts is None else itertools.islice(starts, pairs.start, None)
    fixtures = ((propose(run, pair), start) for pair, start in zip(pairs, openings, strict=False))
    return stream(executor, functools.partial(_play_pair, run.settings), fixtures)


def _play_pair(settings: Settings, fixture: tuple[Trial, Start | None]) -> tuple[Trial, int]:
    trial, start = fixture
    start = start or next(made_up(f"{settings.seed} {trial.pair}", chess960=False))
    make = functools.partial(_Contender, settings.options)
    plus, minus = both = [kept((_Contender, index, *settings.options.items()), make) for index in range(2)]
    for contender, values in zip(both, trial.sides, strict=True):
        contender.searcher.pool.tune(values)
    lead = 0
    for colour in chess.COLORS:
        board = start.board()
        for contender in both:
            contender.new_game(board)
        allowances = dict.fromkeys(chess.COLORS, settings.allowance)
        winner = Referee(board, {colour: plus, not colour: minus}, allowances, RULES).play().winner
        lead += 0 if winner is None else 1 if winner == colour else -1
    return trial, lead


class _Contender:
    """A searcher, as the referee wants it."""

    def __init__(self, options: dict[str, str]) -> None:
        self.searcher = Searcher()
        for name, value in options.items():
            self.searcher.set_option(name, value)

    def new_game(self, board: chess.Board) -> None:
        self.searcher.new_game()
        self._board, self._plies = board_by_fen(board.root()), 0

    def move(self, board: chess.Board, limit: Limit, patience: float) -> Reply:
        for move in board.move_stack[self._plies :]:
            self._board.push(self._board.parse_move(move.uci()))
        self._plies = len(board.move_stack)
        started = time.perf_counter()
        request = search_request(self._board, limit, None, self.searcher.move_overhead, 1, False)
        line = self.searcher.search(request)[0]
        seconds = time.perf_counter() - started
        score = Cp(line.centipawns) if line.mate is None else Mate(line.mate)
        return Reply(chess.Move.from_uci(self._board.move_text(line.moves[0])), seconds, score, line.depth)

    def ponder(self, board: chess.Board, expected: chess.Move, limit: Limit) -> None:
        """It expects no reply, and so is never asked."""

    def rest(self) -> bool:
        return True

    def close(self) -> None:
        """It holds only memory."""
